#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "core/frame.hpp"
#include "kernels/planes.hpp"

namespace filterscope {

// Opaque outside this layer: a source's sound on its way to a sink.
struct Audio;

enum class SourceKind : std::uint8_t {
  still,  // One picture.
  clip,   // Waits for its reader: a video, a folder, a pipe, the demo.
  live,   // Goes on whether or not it is read: a camera, a stream.
};

struct Chapter {
  double start_seconds = 0;  // On the frames' clock.
  double end_seconds = 0;
  std::string title;
};

struct VideoTags;

struct CameraAddress {
  std::string identity;  // Stays the same when the camera is plugged in again.
  std::string path;      // Where it was last seen.

  bool operator==(const CameraAddress&) const = default;
};

struct SourceInfo {
  std::string name;  // For people.
  SourceKind kind = SourceKind::clip;
  Size size;                                // Upright, with square pixels. Later frames may differ.
  Rational rate;                            // Nominal frames a second.
  std::optional<std::int64_t> frame_count;  // A container's estimate, where it is not exact.
  bool seekable = false;
  std::shared_ptr<const Audio> audio;       // Null without sound.
  bool nvdec = false;                       // Decoded on the GPU.
  bool has_file_names = false;              // Each frame is an image file.
  std::map<std::string, std::string> tags;  // Those that an export keeps.
  double start_seconds = 0;                 // The time of the whole clip's first frame.
  std::optional<double>
      origin_seconds;              // The time that is zero in an export, if not the first frame's.
  bool has_alpha_channel = false;  // Any frame may be translucent.
  bool is_buffered = false;        // A live source that loses nothing if it is read a little late.
  std::vector<Chapter> chapters;
  std::shared_ptr<const VideoTags> video_tags;  // May be null.
  std::vector<std::string> left_out;  // What no export keeps, such as "a second picture track".
  std::optional<CameraAddress> camera;
  // Of a part of a clip: its first frame, and where it is known, one that it does not reach.
  std::int64_t first_index = 0;
  std::optional<std::int64_t> end_index;
};

// A decoded picture, upright and with square pixels, before the back end converts it.
struct SourceFrame {
  Size size() const;
  Alpha alpha() const;

  std::variant<YuvPlanes, RgbaPlane, DeepPlane> planes;
  std::shared_ptr<const void> owner;  // Keeps the planes alive.
  PixelFormat format;                 // Of the image that the planes become.
  // It was predicted from a frame that was lost, so things may show where they were before.
  bool lacks_reference = false;
  std::optional<StoredPicture> stored;  // Absent if the source has no file behind it.
  FrameTime time;
  std::string file_name;    // Of an image; empty for video.
  Annotations annotations;  // The demo knows its own boxes.
  AudioPackets audio;       // Those read since the frame before.
};

// Why a read gave no frame. The reader may simply read again.
struct ReadError {
  enum class Kind : std::uint8_t {
    dropped,       // One frame was damaged or lost.
    disconnected,  // Unplugged, busy or unreachable. Each read waits a moment and tries again.
    notice,        // The user should know, though no frame is lost.
  };
  Kind kind;
  std::string message;
};

// Also what a read returns once a stop is requested.
struct SourceEnd {
  AudioPackets audio;  // Those after the last frame.
};

using SourceRead = std::variant<SourceFrame, ReadError, SourceEnd>;

// Where frames come from. It belongs to one thread at a time.
class Source {
 public:
  virtual ~Source() = default;

  virtual const SourceInfo& info() const = 0;
  // Waits for the next frame, and returns soon after a stop is requested. Throws Error.
  virtual SourceRead read(const std::stop_token& stop) = 0;
  // Makes the next read give exactly this frame, or the last if there are fewer. Needs `seekable`.
  // Damaged frames that it has not yet tried to decode are counted.
  virtual void seek(std::int64_t index, const std::stop_token& stop) = 0;
  // The index to seek to for the first frame at or after this time, on the frames' clock. Empty if
  // only reading from the start can tell.
  virtual std::optional<std::int64_t> index_at(double /*seconds*/,
                                               const std::stop_token& /*stop*/) {
    return std::nullopt;
  }
};

struct CameraMode {
  Size size;
  std::optional<double> fps;
  std::string format;  // "mjpeg", "yuyv", ...; empty for the best.

  bool operator==(const CameraMode&) const = default;
};

struct SourceRequest {
  std::string name = "demo";  // As on the command line.
  std::optional<CameraMode> camera_mode;
  bool device_frames = false;  // The reader takes planes in CUDA memory, which allows NVDEC.
  bool with_audio = false;     // The reader passes the sound on to a sink.
};

// `camera`, /dev/videoN or a link to one. A missing /dev/v... is taken for one that is unplugged.
bool is_camera(const SourceRequest& request);

// Throws Error with the cause and the remedy.
std::unique_ptr<Source> open_source(const SourceRequest& request, const std::stop_token& stop = {});

}  // namespace filterscope
