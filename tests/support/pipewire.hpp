// A PipeWire of the test's own, and programs that watch the virtual camera in it.
#pragma once

#include <optional>
#include <ostream>
#include <string>

#include "core/image.hpp"
#include "tests/support/process.hpp"

namespace filterscope::test {

// Why tests that need PipeWire must skip; empty if they can run.
std::string why_no_pipewire();

// It has no session manager, which would take over the machine's sound cards and cameras.
class PrivatePipeWire {
 public:
  void start();
  void stop() { daemon_.reset(); }

  // The value of PIPEWIRE_REMOTE that leads a program here.
  std::string socket() const { return folder_ / "pipewire-0"; }
  Command connected(Command command) const;
  bool lists_camera() const;

 private:
  TempDir folder_;
  std::optional<Process> daemon_;
};

struct Yuv {
  int y = 0;
  int u = 0;
  int v = 0;

  bool is_near(const Yuv& other) const;
};
std::ostream& operator<<(std::ostream& out, const Yuv& colour);

// In BT.601, with limited range.
inline constexpr Yuv kYuvBlack{16, 128, 128};
inline constexpr Yuv kYuvCard{44, 128, 128};  // The background of the virtual camera's card.

// GStreamer's pipewiresrc, which takes only YUYV of this size.
class CameraWatcher {
 public:
  static constexpr const char* kName = "gst-launch-1.0";

  CameraWatcher(const PrivatePipeWire& pipewire, Size size);

  // Does a session manager's job. False if either end never appears.
  bool link() const;
  // Links it, and waits for the first frame.
  bool connect() const;
  std::size_t frames() const;
  Yuv pixel_of(std::size_t frame, int x, int y) const;
  // In the newest frame.
  Yuv pixel(int x, int y) const { return pixel_of(frames() - 1, x, y); }
  // Waits until the pixel has this colour.
  bool sees(const Yuv& colour, int x = 0, int y = 0) const;

 private:
  std::size_t frame_bytes() const { return 2UL * size_.width * size_.height; }

  const PrivatePipeWire& pipewire_;
  Size size_;
  TempDir folder_;
  std::string node_name_;
  Process process_;
};

}  // namespace filterscope::test
