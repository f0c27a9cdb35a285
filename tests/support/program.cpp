#include "tests/support/program.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace filterscope::test {
namespace {

testing::AssertionResult judge(bool is_right, const Outcome& outcome) {
  return testing::AssertionResult(is_right)
         << "the status is " << outcome.status << ", and it said: " << outcome.err;
}

}  // namespace

Command Workplace::command(Words arguments) const {
  arguments.insert(arguments.begin(), common_arguments_.begin(), common_arguments_.end());
  arguments.insert(arguments.begin(), built_program("filterscope"));
  return {
      .arguments = std::move(arguments),
      .environment = {"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME",
                      "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "HOME=" + path("home"),
                      "CUDA_CACHE_PATH=" + driver_cache_.path().string()},
      .folder = folder_.path()};
}

Command Workplace::shell(const std::string& script) const {
  Command result = command({});
  result.arguments.insert(result.arguments.begin(), {"bash", "-o", "pipefail", "-c", script});
  return result;
}

Words Workplace::contents() const {
  Words names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_.path())) {
    names.push_back(entry.path().lexically_relative(folder_.path()));
  }
  return names;
}

void Workplace::make(const std::string& name, const std::string& generator, Words options) const {
  options.insert(options.begin(), {"-f", "lavfi", "-i", generator});
  options.push_back(path(name));
  ffmpeg(std::move(options));
}

void Workplace::make_clip(const std::string& name) const {
  make(name, "testsrc2=size=64x48:rate=30000/1001", {"-frames:v", "30"});
}

Stats Workplace::stats(std::string_view name) const {
  const auto json = nlohmann::json::parse(read_file(path(name)));
  Stats stats{json.at("backend"), json.at("present"), json.at("frames"), json.at("dropped"),
              json.at("fps")};
  for (const auto& stage : json.at("stages")) {
    stats.stages.push_back(stage.at("name"));
    stats.median_ms.push_back(stage.at("median_ms"));
  }
  if (json.contains("latency_ms")) stats.latency_ms = json.at("latency_ms").get<double>();
  return stats;
}

testing::AssertionResult succeeds(const Outcome& outcome) {
  return judge(outcome.status == 0, outcome);
}

testing::AssertionResult fails(int status, const std::string& words, const Outcome& outcome) {
  return judge(outcome.status == status && outcome.out.empty() &&
                   std::ranges::count(outcome.err, '\n') == 1 &&
                   outcome.err.find(words) != std::string::npos,
               outcome);
}

}  // namespace filterscope::test
