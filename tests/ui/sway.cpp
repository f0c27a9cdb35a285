#include "tests/ui/sway.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace filterscope::test {
namespace {

namespace fs = std::filesystem;

constexpr bool kLinkedGlfwHasWayland = FILTERSCOPE_GLFW_VERSION_MINOR >= 4;

// The folder of a GLFW to use in place of the linked one; empty for none.
fs::path other_glfw_folder() {
  if (const char* const given = std::getenv("FILTERSCOPE_TEST_GLFW")) return given;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(built_program("glfw-wayland/usr/lib"), absent)) {
    if (fs::exists(entry.path() / "libglfw.so.3")) return entry.path();
  }
  return {};
}

bool holds_full_screen_window(const nlohmann::json& node) {
  if (node.contains("pid")) return node.at("fullscreen_mode") != 0;
  return std::ranges::any_of(node.at("nodes"), holds_full_screen_window);
}

}  // namespace

std::string why_no_wayland() {
  if (run({{"sh", "-c", "command -v sway"}}).status != 0) return "sway is not installed";
  if (!kLinkedGlfwHasWayland && other_glfw_folder().empty())
    return "this GLFW has no Wayland, and FILTERSCOPE_TEST_GLFW names no other";
  return "";
}

bool glfw_has_app_ids() {
  const fs::path other = other_glfw_folder();
  return other.empty() ? kLinkedGlfwHasWayland : !fs::exists(other / "libglfw.so.3.3");
}

PrivateSway::PrivateSway() {
  write_file(folder_ / "config",
             "xwayland disable\nswaybg_command -\nfocus_follows_mouse no\nmouse_warping none\n");
  Command start{{"sway", "--unsupported-gpu", "--config", folder_ / "config"},
                {"DISPLAY=" + desktop_.name(), "WAYLAND_DISPLAY",
                 "XDG_RUNTIME_DIR=" + folder_.path().string(), "SWAYSOCK=" + folder_ / "ipc",
                 "WLR_BACKENDS=x11", "WLR_X11_OUTPUTS=2", "WLR_RENDERER=pixman"}};
  if (geteuid() == 0) {
    // sway does not run as root.
    run({{"chown", "-R", "nobody", folder_.path()}});
    start.arguments.insert(start.arguments.begin(),
                           {"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"});
  }
  compositor_.emplace(start);
  if (!eventually([&] { return ask({"focus output X11-1"}).status == 0; }))
    throw std::runtime_error("sway did not start: " + compositor_->err_so_far());
}

Command PrivateSway::connected(Command command) const {
  command.environment.insert(command.environment.end(),
                             {"XDG_RUNTIME_DIR=" + folder_.path().string(),
                              "WAYLAND_DISPLAY=wayland-1", "XDG_SESSION_TYPE=wayland"});
  if (const fs::path glfw = other_glfw_folder(); !glfw.empty())
    command.environment.push_back("LD_LIBRARY_PATH=" + glfw.string());
  return command;
}

void PrivateSway::command(const std::string& words) const {
  const Outcome outcome = ask({words});
  if (outcome.status != 0) throw std::runtime_error("sway refused: " + outcome.out + outcome.err);
}

bool PrivateSway::has_window(const std::string& criteria) const {
  return ask({fmt::format("[{}] mark found", criteria)}).status == 0;
}

std::string PrivateSway::full_screen_monitor() const {
  const auto tree = nlohmann::json::parse(ask({"-t", "get_tree"}).out);
  for (const auto& monitor : tree.at("nodes")) {
    if (holds_full_screen_window(monitor)) return monitor.at("name");
  }
  return "";
}

Outcome PrivateSway::ask(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"swaymsg", "--raw", "--socket", folder_ / "ipc"});
  return run({std::move(arguments)});
}

}  // namespace filterscope::test
