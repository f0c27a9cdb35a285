#include "media/camera/device_nodes.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/text.hpp"
#include "media/names.hpp"

namespace filterscope::media {
namespace {

namespace fs = std::filesystem;

// As many as can be read: a folder in /proc vanishes when its process ends.
std::vector<fs::path> readable_entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator each(folder, error), end; !error && each != end;
       each.increment(error)) {
    entries.push_back(each->path());
  }
  return entries;
}

std::string first_line_of(const fs::path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

// Follows a link such as those in /dev/v4l/by-id.
fs::path resolved_node(const fs::path& node) {
  std::error_code absent;
  return fs::weakly_canonical(node, absent);
}

// The links in /proc/PID/fd that point at the node.
std::vector<fs::path> descriptors_of(const fs::path& process, const fs::path& node) {
  std::vector<fs::path> links = readable_entries(process / "fd");
  std::erase_if(links, [&](const fs::path& link) {
    std::error_code closed;
    return fs::read_symlink(link, closed) != node;
  });
  return links;
}

}  // namespace

std::vector<std::string> video_nodes() {
  std::vector<std::string> nodes;
  for (const fs::path& entry : readable_entries("/dev")) {
    std::error_code unplugged;
    if (entry.filename().string().starts_with("video") && !fs::is_symlink(entry, unplugged)) {
      nodes.push_back(entry);
    }
  }
  std::ranges::sort(nodes, naturally_before);
  return nodes;
}

std::string sysfs_attribute(const fs::path& node, const char* name) {
  return first_line_of("/sys/class/video4linux" / resolved_node(node).filename() / name);
}

std::vector<std::string> programs_using(const fs::path& node) {
  const fs::path target = resolved_node(node);
  std::vector<std::string> names;
  for (const fs::path& process : readable_entries("/proc")) {
    const std::optional<double> id = to_number(process.filename().string());
    if (!id || *id == getpid() || descriptors_of(process, target).empty()) continue;
    std::string name = first_line_of(process / "comm");
    if (!name.empty()) names.push_back(std::move(name));
  }
  return names;
}

bool is_fed_by_this_process(const fs::path& node) {
  // The link's own permissions tell how the file was opened.
  const auto is_write_only = [](const fs::path& link) {
    std::error_code closed;
    const fs::perms access = fs::symlink_status(link, closed).permissions();
    return (access & fs::perms::owner_read) == fs::perms::none;
  };
  return std::ranges::any_of(descriptors_of("/proc/self", resolved_node(node)), is_write_only);
}

}  // namespace filterscope::media
