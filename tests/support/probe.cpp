#include "tests/support/probe.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "core/text.hpp"
#include "tests/support/process.hpp"

namespace filterscope::test {
namespace {

std::string output_of(std::vector<std::string> arguments) {
  const Outcome outcome = run({std::move(arguments)});
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return outcome.out;
}

}  // namespace

std::vector<double> frame_times(const std::string& path) {
  std::istringstream lines(
      output_of({"ffprobe", "-v", "error", "-select_streams", "v:0", "-show_entries",
                 "frame=best_effort_timestamp_time", "-of", "default=nw=1:nk=1", path}));
  std::vector<double> times;
  for (double time = 0; lines >> time;) times.push_back(time);
  return times;
}

std::string decoded_rgba(const std::string& path) {
  return output_of({"ffmpeg", "-v", "error", "-i", path, "-fps_mode", "passthrough", "-f",
                    "rawvideo", "-pix_fmt", "rgba", "-"});
}

Image decoded_picture(const std::string& path, Size size) {
  const std::string bytes = decoded_rgba(path);
  const auto pitch = static_cast<std::ptrdiff_t>(size.width * sizeof(Rgba));
  if (bytes.empty() || std::ssize(bytes) % (pitch * size.height) != 0)
    throw std::runtime_error(path + " has another size");
  Image image(size);
  copy_pixels({reinterpret_cast<const Rgba*>(bytes.data()), size.width, size.height, pitch},
              image.view());
  return image;
}

std::string probed(const std::string& path, const std::string& entries) {
  std::string values = output_of(
      {"ffprobe", "-v", "error", "-show_entries", entries, "-of", "default=nw=1:nk=1", path});
  std::ranges::replace(values, '\n', ' ');
  return std::string(trimmed(values));
}

}  // namespace filterscope::test
