// Runs other programs, with no shell in between.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace filterscope::test {

struct Command {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;  // NAME=VALUE sets a variable, and NAME alone removes it.
  std::string folder;                    // Empty for the current one.
  std::string input = "/dev/null";       // The file on standard input.
};

struct Outcome {
  int status = 0;  // The exit status, or 128 plus the signal that ended it.
  std::string out;
  std::string err;
};

// A child process, killed if it outlives this object.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  void signal(int number) const;
  std::string out_so_far() const { return read_file(logs_ / "out"); }
  std::string err_so_far() const { return read_file(logs_ / "err"); }
  // Kills it if it takes longer than two minutes.
  Outcome wait();

 private:
  TempDir logs_;
  pid_t pid_ = 0;
};

Outcome run(const Command& command);

// Runs ffmpeg quietly, allowing it to overwrite. Throws with its message if it fails.
void ffmpeg(std::vector<std::string> arguments);

// The path of a program that was built beside this test.
std::string built_program(const std::string& name);

// Polls until the condition holds, and returns false if it never did.
bool eventually(const std::function<bool()>& condition,
                std::chrono::seconds patience = std::chrono::seconds(60));

}  // namespace filterscope::test
