#include "cli/interrupt.hpp"

#include <semaphore.h>

#include <chrono>
#include <csignal>
#include <system_error>

#include "core/rest.hpp"

namespace filterscope {
namespace {

// Posting a semaphore is safe in a signal handler. A thread waits for it and does the rest.
sem_t signalled;

void handle_interruptions(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

}  // namespace

InterruptHandler::InterruptHandler() {
  if (sem_init(&signalled, 0, 0) != 0) throw std::system_error(errno, std::generic_category());
  watcher_ = std::jthread([this](const std::stop_token& done) { watch(done); });
  handle_interruptions([](int) { sem_post(&signalled); });
}

InterruptHandler::~InterruptHandler() {
  watcher_.request_stop();
  sem_post(&signalled);
}

void InterruptHandler::watch(const std::stop_token& done) {
  while (sem_wait(&signalled) != 0 && errno == EINTR) continue;
  requested_.request_stop();

  // timeout(1) sends its signal twice in a row, which must not count as a second Ctrl-C.
  if (rest(std::chrono::seconds(1), done)) handle_interruptions(SIG_DFL);
}

void survive_failed_writes() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace filterscope
