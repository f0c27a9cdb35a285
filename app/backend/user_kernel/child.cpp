#include "backend/user_kernel/child.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "backend/user_kernel/process.hpp"
#include "filterscope/error.hpp"

namespace filterscope::user_kernel {
namespace {

constexpr std::string_view kChildFlag = "--kernel-sandbox";

bool can_serve = false;

// A reply ends with "done", "refused" or "lost".
Message answer(const RequestHandler& handler, const Message& request) {
  try {
    Message reply = handler(request);
    reply.emplace_back("done");
    return reply;
  } catch (const DeviceLost& error) {
    return {error.what(), "lost"};
  } catch (const Error& error) {
    return {error.what(), "refused"};
  }
}

std::array<int, 2> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category());
  return ends;
}

}  // namespace

void serve_if_sandbox(int argc, const char* const* argv) {
  can_serve = true;
  if (argc != 3 || argv[1] != kChildFlag) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const MessageSocket wire(STDIN_FILENO);
  const bool has_cuda = argv[2] == std::string_view(name_of(BackendKind::cuda));
  const RequestHandler handler = has_cuda ? make_gpu_handler() : make_cpu_handler();
  // If the parent died before that call, the reply to its one request fails, and this ends.
  for (std::optional<Message> request; (request = wire.receive());) {
    if (!wire.send(answer(handler, *request))) break;
  }
  _exit(0);
}

struct Child::Running {
  Running(std::array<int, 2> ends, BackendKind kind, bool prints)
      : wire(ends[0]),
        process("/proc/self/exe", {"filterscope", std::string(kChildFlag), name_of(kind)},
                {.in = MessageSocket(ends[1]).socket(),
                 .out = prints ? std::optional(STDOUT_FILENO) : std::nullopt}) {}

  MessageSocket wire;
  Subprocess process;
};

Child::Child(BackendKind kind, bool prints) : kind_(kind), prints_(prints) {}

Child::~Child() = default;

void Child::end() {
  running_.reset();
}

Message Child::ask(const Message& request, const Purpose& purpose, const std::stop_token& stop) {
  if (!can_serve) throw std::logic_error("main() has not called serve_if_sandbox()");
  try {
    if (!running_) running_ = std::make_unique<Running>(socket_pair(), kind_, prints_);
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot start the process that tries kernels: {}; close other programs",
                            error.what()));
  }

  const auto& [what, remedy, limit] = purpose;
  const WaitLimit wait_limit{limit ? Clock::now() + *limit : Clock::time_point::max(), stop};
  std::optional<Message> reply;
  if (running_->wire.send(request, wait_limit)) reply = running_->wire.receive(wait_limit);
  if (!reply || reply->back() == "lost") end();
  if (!reply && stop.stop_requested()) throw Error(fmt::format("{} was stopped", what));
  if (!reply && limit && wait_limit.is_reached()) {
    throw Error(fmt::format("{} did not end within {} seconds; {}", what, limit->count(), remedy));
  }
  if (!reply) throw Error(fmt::format("{} crashed; save the file to try again", what));
  if (reply->back() != "done") throw Error(reply->front());
  reply->pop_back();
  return *std::move(reply);
}

}  // namespace filterscope::user_kernel
