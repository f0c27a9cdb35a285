// A camera that other programs can open, and that shows what we give it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "core/frame.hpp"
#include "core/note.hpp"
#include "media/source.hpp"

namespace filterscope {

// What other programs call it.
inline constexpr const char* kVirtualCameraName = "filterscope";

// The target that stands for PipeWire and a free v4l2loopback device, whichever there are.
inline constexpr const char* kAnyVirtualCamera = "camera";

// For the user, when there is no v4l2loopback device.
inline constexpr const char* kPipeWireBrowserHint =
    "if a browser does not list it, turn on the PipeWire camera setting in chrome://flags or "
    "about:config";

struct VirtualCameraStatus {
  Size size;
  bool on_pipewire = false;
  std::string device;                 // The v4l2loopback device; empty for none.
  std::vector<std::string> watchers;  // The names of the programs that have it open, sorted.
  bool shows_card = false;

  bool operator==(const VirtualCameraStatus&) const = default;
};

struct VirtualCameraRequest {
  std::string target = kAnyVirtualCamera;  // Or /dev/videoN, for that device alone.
  // Neither can change once a program is watching, so other pictures are scaled to fit.
  Size size{1280, 720};
  Rational rate{30, 1};
  std::string source_name;  // As in SourceRequest. It may not be the target.
  Note note;                // May be empty.
  // Called on the camera's own thread, at its start and after each change. May be empty.
  std::function<void(const VirtualCameraStatus&)> on_status;
};

// It repeats the last picture while no new one comes, since programs give up on a silent camera.
// Any thread may call it, but only one at a time may call convert().
class VirtualCamera {
 public:
  // What happens to a picture that no other follows.
  enum class Expiry : std::uint8_t {
    never,  // It stays, as a paused clip should.
    soon,   // The card replaces it, since the real camera must be away.
  };

  // On the host, in the camera's own size and format.
  struct Picture {
    std::span<const std::uint8_t> bytes;
    std::shared_ptr<const void> owner;
  };

  virtual ~VirtualCamera() = default;

  // The frame is the back end's, in 8-bit sRGB.
  virtual Picture convert(const Frame& frame, Backend& backend, Queue& queue) = 0;
  // Throws Error if the device has failed.
  virtual void show(const Picture& picture, Expiry expiry) = 0;
  // Shows a plain card, which says that the camera is off, until the next picture.
  virtual void show_card() = 0;
};

// A request for a camera of this source's size and rate.
VirtualCameraRequest virtual_camera_for(const SourceInfo& source,
                                        std::string target = kAnyVirtualCamera);

// Other programs can list it at once. Throws Error, with the remedy, if there is nothing to feed.
std::unique_ptr<VirtualCamera> open_virtual_camera(const VirtualCameraRequest& request);

// Whether a target of -o is `camera` or /dev/videoN.
bool is_virtual_camera(const std::string& target);

// "PipeWire and /dev/video10"
std::string describe_outputs(const VirtualCameraStatus& status);

// "Firefox and OBS are watching"
std::string describe_watchers(const VirtualCameraStatus& status);

// An `on_status` that tells the user of each change in the outputs and the watchers.
std::function<void(const VirtualCameraStatus&)> announce_changes(Note note);

}  // namespace filterscope
