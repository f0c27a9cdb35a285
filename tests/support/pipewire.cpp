#include "tests/support/pipewire.hpp"

#include <array>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace filterscope::test {

std::string why_no_pipewire() {
  if (!FILTERSCOPE_WITH_PIPEWIRE) return "this build has no PipeWire";
  static const bool has_programs = run({{"pipewire", "--version"}}).status == 0 &&
                                   run({{"gst-inspect-1.0", "pipewiresrc"}}).status == 0;
  return has_programs ? "" : "pipewire or GStreamer's pipewiresrc is not installed";
}

void PrivatePipeWire::start() {
  const std::string folder = folder_.path();
  daemon_.emplace(Command{{"pipewire"},
                          {"PIPEWIRE_RUNTIME_DIR=" + folder, "XDG_RUNTIME_DIR=" + folder,
                           "XDG_CONFIG_HOME=" + folder, "DBUS_SESSION_BUS_ADDRESS", "DISPLAY"}});
  if (!eventually([&] {
        return run(connected({{"pw-cli", "info", "0"}})).out.find("cookie") != std::string::npos;
      })) {
    throw std::runtime_error("pipewire did not start: " + daemon_->err_so_far());
  }
}

Command PrivatePipeWire::connected(Command command) const {
  command.environment.push_back("PIPEWIRE_REMOTE=" + socket());
  return command;
}

bool PrivatePipeWire::lists_camera() const {
  const std::string nodes = run(connected({{"pw-cli", "list-objects", "Node"}})).out;
  // A browser looks for all of these.
  for (const char* property : {R"(node.description = "filterscope")",
                               R"(media.class = "Video/Source")", R"(media.role = "Camera")"}) {
    if (nodes.find(property) == std::string::npos) return false;
  }
  return true;
}

bool Yuv::is_near(const Yuv& other) const {
  return std::abs(y - other.y) <= 2 && std::abs(u - other.u) <= 2 && std::abs(v - other.v) <= 2;
}

std::ostream& operator<<(std::ostream& out, const Yuv& colour) {
  return out << "Y " << colour.y << ", U " << colour.u << ", V " << colour.v;
}

CameraWatcher::CameraWatcher(const PrivatePipeWire& pipewire, Size size)
    : pipewire_(pipewire),
      size_(size),
      node_name_("watcher-" + folder_.path().filename().string()),
      process_(pipewire.connected(
          {{kName, "pipewiresrc", "stream-properties=properties,node.name=" + node_name_, "!",
            "video/x-raw,format=YUY2,width=" + std::to_string(size.width) +
                ",height=" + std::to_string(size.height),
            "!", "filesink", "buffer-mode=unbuffered", "location=" + folder_ / "frames"}})) {}

bool CameraWatcher::link() const {
  const auto is_listed = [&](const char* ports, const std::string& node) {
    return run(pipewire_.connected({{"pw-link", ports}})).out.find(node + ":") != std::string::npos;
  };
  if (!eventually([&] { return is_listed("-o", "filterscope") && is_listed("-i", node_name_); })) {
    return false;
  }
  // Some versions report a failure after they have made the link.
  run(pipewire_.connected({{"pw-link", "filterscope", node_name_}}));
  return true;
}

bool CameraWatcher::connect() const {
  return link() && eventually([&] { return frames() > 0; });
}

std::size_t CameraWatcher::frames() const {
  std::error_code absent;
  const std::uintmax_t bytes = std::filesystem::file_size(folder_ / "frames", absent);
  return absent ? 0 : bytes / frame_bytes();
}

Yuv CameraWatcher::pixel_of(std::size_t frame, int x, int y) const {
  std::ifstream file(folder_ / "frames", std::ios::binary);
  file.seekg(frame * frame_bytes() + 2UL * (y * size_.width + x / 2 * 2));
  std::array<unsigned char, 4> pair{};
  file.read(reinterpret_cast<char*>(pair.data()), pair.size());
  return {pair[x % 2 * 2], pair[1], pair[3]};
}

bool CameraWatcher::sees(const Yuv& colour, int x, int y) const {
  return eventually([&] { return pixel(x, y).is_near(colour); }, std::chrono::seconds(20));
}

}  // namespace filterscope::test
