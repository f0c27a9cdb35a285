#include "backend/user_kernel/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <thread>

namespace filterscope::user_kernel {

Subprocess::Subprocess(const std::string& program, std::vector<std::string> arguments,
                       Streams streams) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int stream = 0; const std::optional<int> ours : {streams.in, streams.out, streams.error}) {
    ours ? posix_spawn_file_actions_adddup2(&files, *ours, stream)
         : posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    ++stream;
  }
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  const int code = posix_spawnp(&pid_, program.c_str(), &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (code != 0) throw std::system_error(code, std::generic_category());
}

Subprocess::~Subprocess() {
  if (pid_ == 0) return;
  kill(-pid_, SIGKILL);
  // The driver is slow to release a process, so another thread reaps it.
  std::thread([dying = pid_] {
    while (waitpid(dying, nullptr, 0) < 0 && errno == EINTR) continue;
  }).detach();
}

std::optional<bool> Subprocess::wait(const WaitLimit& wait_limit) {
  int status = 0;
  while (waitpid(pid_, &status, WNOHANG) == 0) {
    if (wait_limit.is_reached()) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  pid_ = 0;
  return status == 0;
}

}  // namespace filterscope::user_kernel
