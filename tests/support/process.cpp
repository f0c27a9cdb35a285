#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <system_error>
#include <thread>

namespace filterscope::test {

Process::Process(const Command& command) {
  // env(1) changes the folder and the variables, and then becomes the program.
  std::vector<std::string> words{"env"};
  if (!command.folder.empty()) words.push_back("--chdir=" + command.folder);
  for (const std::string& entry : command.environment) {
    if (entry.find('=') == std::string::npos) words.push_back("--unset=" + entry);
  }
  for (const std::string& entry : command.environment) {
    if (entry.find('=') != std::string::npos) words.push_back(entry);
  }
  words.insert(words.end(), command.arguments.begin(), command.arguments.end());
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, command.input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, (logs_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, 2, (logs_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&pid_, argv[0], &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

Process::~Process() {
  if (pid_ == 0) return;
  signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::signal(int number) const {
  if (pid_ != 0) kill(pid_, number);
}

Outcome Process::wait() {
  if (pid_ == 0) throw std::logic_error("the process was waited for already");
  int status = 0;
  if (!eventually([&] { return waitpid(pid_, &status, WNOHANG) == pid_; },
                  std::chrono::minutes(2))) {
    signal(SIGKILL);
    waitpid(pid_, &status, 0);
  }
  pid_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out_so_far(),
          err_so_far()};
}

Outcome run(const Command& command) {
  return Process(command).wait();
}

void ffmpeg(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"ffmpeg", "-nostdin", "-v", "error", "-y"});
  const Outcome outcome = run({std::move(arguments)});
  if (outcome.status != 0) throw std::runtime_error("ffmpeg failed: " + outcome.err);
}

std::string built_program(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

bool eventually(const std::function<bool()>& condition, std::chrono::seconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

}  // namespace filterscope::test
