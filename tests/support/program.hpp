// Runs the built filterscope as a user would, in an empty folder and with no display.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/on_backend.hpp"
#include "tests/support/process.hpp"

namespace filterscope::test {

using Words = std::vector<std::string>;

struct Stats {
  std::string backend;
  std::string present;
  std::int64_t frames = 0;
  std::int64_t dropped = 0;
  double fps = 0;
  Words stages;
  std::vector<double> median_ms;
  std::optional<double> latency_ms;
};

class Workplace {
 public:
  Command command(Words arguments) const;
  Outcome filterscope(Words arguments) const { return run(command(std::move(arguments))); }
  // In `script`, "$0" is the program, and "$@" the arguments that every command gets.
  Command shell(const std::string& script) const;

  std::string path(std::string_view name) const { return folder_ / name; }
  bool has(std::string_view name) const { return std::filesystem::exists(path(name)); }
  // Every file and folder in it, at any depth.
  Words contents() const;
  // Makes a file from one of FFmpeg's test sources.
  void make(const std::string& name, const std::string& generator, Words options = {}) const;
  // 64x48, 30 frames at 30000/1001.
  void make_clip(const std::string& name) const;
  Stats stats(std::string_view name = "stats.json") const;

 protected:
  Words common_arguments_;

 private:
  TempDir folder_;
  TempDir driver_cache_;  // NVIDIA's driver would make one in the home folder.
};

// Passes --backend to every command.
class ProgramOnBackend : public OnBackend, public Workplace {
 protected:
  ProgramOnBackend() { common_arguments_ = {"--backend", name_of(GetParam())}; }
};

testing::AssertionResult succeeds(const Outcome& outcome);
// With that status, nothing on standard output, and one line that holds `words` on standard error.
testing::AssertionResult fails(int status, const std::string& words, const Outcome& outcome);

}  // namespace filterscope::test
