#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "backend/backend.hpp"
#include "core/frame.hpp"
#include "core/note.hpp"
#include "media/input_files.hpp"
#include "media/source.hpp"

namespace filterscope {

// --encoder: one of FFmpeg's video encoders, with its options.
struct EncoderChoice {
  std::string name;
  std::map<std::string, std::string> options;
};

// Reads NAME[:KEY=VALUE]..., and checks it against the installed FFmpeg. Throws UsageError.
EncoderChoice parse_encoder(std::string_view text);

struct SinkRequest {
  std::string target;  // As -o spells it.
  bool overwrite = false;
  std::optional<int> quality;            // 0 to 100.
  std::optional<EncoderChoice> encoder;  // In place of the format's own.
  std::string source_name;               // As in SourceRequest.
  media::InputFiles inputs;              // These are never replaced.
  SourceInfo source;
  std::optional<std::int64_t> frame_limit;  // --frames, which lets a video go to one image.
  Note note;                                // May be empty.
};

// The pixel formats that a sink takes. Every sink takes 8-bit sRGB.
struct SinkFormats {
  int most_bits = 8;
  bool holds_video_tags = false;   // Primaries and a transfer function, HDR's too.
  bool holds_icc_profile = false;  // One can be made for any primaries, but not for HDR.
  bool holds_deep_alpha = true;
  bool may_vary = false;  // Or else every frame must have the format of the first.

  PixelFormat nearest_to(const Frame& frame) const;
};

// Where frames go. It belongs to one thread at a time. Every function throws Error on failure.
//
// A file grows as NAME.partial.EXT and takes its name in finish(). A sink that is destroyed before
// that closes the partial file so that it plays, and leaves it.
class Sink {
 public:
  virtual ~Sink() = default;

  // False for `null`, whose frames need not be brought to the host.
  virtual bool needs_pixels() const { return true; }
  virtual SinkFormats formats() const { return {}; }
  // Writes a frame of the back end, in one of those formats, in two steps, so that one frame can be
  // converted and downloaded while another is encoded. Unlike the other functions, this one may be
  // called on a second thread. Call its results in order.
  virtual std::function<void()> prepare(Frame frame, Backend& backend, Queue& queue) = 0;
  virtual void write_audio(const AudioPackets& /*packets*/) {}
  virtual void finish() = 0;
};

// A sink that has nothing to do on the back end.
class HostSink : public Sink {
 public:
  std::function<void()> prepare(Frame frame, Backend& /*backend*/, Queue& queue) final {
    if (needs_pixels()) frame.image = queue.to_host(std::move(frame.image));
    return [this, frame = std::move(frame)] { write(frame); };
  }

 private:
  // The image is on the host, if the sink needs its pixels.
  virtual void write(const Frame& frame) = 0;
};

// Throws UsageError if no source could go to this target, with this encoder and quality.
void check_target(const SinkRequest& request);

// Checks all that can be checked before the first frame. Throws UsageError or Error.
std::unique_ptr<Sink> open_sink(const SinkRequest& request);

// The target that names exactly this file.
std::string literal_target(std::string_view path);

// Throws UsageError unless save_image knows the extension.
void check_image_name(const std::string& path);

// What the kind of image that the extension names can hold.
SinkFormats image_formats(const std::string& path);

// Writes one host image, which is in one of those formats. `path` is literal.
void save_image(const Image& image, Alpha alpha, const std::string& path, bool overwrite);

}  // namespace filterscope
