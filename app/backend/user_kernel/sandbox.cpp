#include "backend/user_kernel/sandbox.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <span>
#include <thread>

#include "backend/backend.hpp"
#include "backend/user_kernel/launcher.hpp"
#include "filterscope/error.hpp"

namespace filterscope::user_kernel {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds kStartLimit = 60s;
constexpr std::chrono::seconds kCompileLimit = 20s;
constexpr std::chrono::seconds kTrialLimit = 2s;
constexpr int kOldestArchitecture = 75;
constexpr std::string_view kChildFlag = "--kernel-sandbox";

bool can_serve = false;

// A request starts with a verb, and a reply with "done", "refused" or "lost".

void append(Message& message, const Build& build) {
  message.insert(message.end(), {build.log, build.binary, build.guarded});
  for (const Pass& pass : build.passes) {
    message.insert(message.end(), {pass.entry, pass.symbol, packed(pass.signature)});
  }
}

Build build_in(std::span<const std::string> parts) {
  Build build{parts[0], parts[1], parts[2]};
  for (parts = parts.subspan(3); !parts.empty(); parts = parts.subspan(3)) {
    build.passes.push_back({parts[0], parts[1], unpacked<Signature>(parts[2])});
  }
  return build;
}

// The child's side.
class RequestHandler {
 public:
  Message answer(const Message& request) {
    const std::string& verb = request.front();
    const std::span parts = std::span(request).subspan(1);
    Message reply{"done"};
    try {
      if (verb == "open") {
        // Opening the GPU takes longer than compiling, so it runs in the background.
        opening_ = std::async(std::launch::async, choose_backend, BackendKind::cuda).share();
      } else if (verb == "compile") {
        const Source source{parts[1], {parts.begin() + 2, parts.end()}};
        append(reply, compile(source, unpacked<int>(parts[0])));
      } else if (verb == "picture") {
        take_picture(unpacked<Size>(parts[0]), parts[1]);
      } else if (verb == "load") {
        Build build = build_in(parts);
        if (!build_ || build_->binary != build.binary || build_->passes != build.passes) {
          build_ = std::make_shared<const Build>(build);
          build.binary = build.guarded;
          guarded_ = std::make_shared<const Build>(std::move(build));
        }
      } else if (verb == "run") {
        reply.push_back(packed(try_out(unpacked<Settings>(parts[0]), unpacked<Moment>(parts[1]))));
      }
    } catch (const DeviceLost& error) {
      return {"lost", error.what()};
    } catch (const Error& error) {
      return {"refused", error.what()};
    }
    return reply;
  }

 private:
  std::optional<Mistake> try_out(const Settings& settings, Moment moment) {
    Work work{guarded_, settings, in_->view(), out_->view(), moment, Past::advance, kTrialLimit};
    try {
      return launcher_->run(work, *queue_);
    } catch (const DeviceLost&) {
      throw;
    } catch (const Error&) {
      // The guards need more registers than such a block has, or the driver is too old for the PTX.
      work.build = build_;
      return launcher_->run(work, *queue_);
    }
  }

  void take_picture(Size size, const std::string& bytes) {
    Backend& backend = *opening_.get().backend;
    if (!queue_) queue_ = backend.make_queue();
    if (!launcher_) launcher_ = make_launcher();
    in_ = backend.acquire(size);
    out_ = backend.acquire(size);
    ConstByteView rows = in_->bytes();
    rows.data = reinterpret_cast<const std::byte*>(bytes.data());
    queue_->copy(rows, in_->bytes());
    queue_->finish();
  }

  std::shared_future<BackendChoice> opening_;
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<Launcher> launcher_;
  std::shared_ptr<Image> in_;
  std::shared_ptr<Image> out_;
  std::shared_ptr<const Build> build_;
  std::shared_ptr<const Build> guarded_;
};

[[noreturn]] void cannot_start(int code) {
  throw Error(fmt::format("cannot start the process that tries kernels: {}; close other programs",
                          std::strerror(code)));
}

std::array<int, 2> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) cannot_start(errno);
  return ends;
}

// It gets `socket` as its standard input, and no other descriptor of ours.
pid_t spawn_self(int socket) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  // In a group of its own, so that Ctrl+C is the parent's to handle.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::string name = "filterscope";
  std::string flag(kChildFlag);
  const std::array<char*, 3> arguments{name.data(), flag.data(), nullptr};
  pid_t pid = 0;
  const int code =
      posix_spawn(&pid, "/proc/self/exe", &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (code != 0) cannot_start(code);
  return pid;
}

}  // namespace

void serve_if_sandbox(int argc, const char* const* argv) {
  can_serve = true;
  if (argc != 2 || argv[1] != kChildFlag) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const MessageSocket wire(STDIN_FILENO);
  RequestHandler handler;
  // If the parent died before that call, the reply to its one request fails, and this ends.
  for (std::optional<Message> request; (request = wire.receive());) {
    if (!wire.send(handler.answer(*request))) break;
  }
  _exit(0);
}

struct Sandbox::Child {
  explicit Child(std::array<int, 2> ends)
      : wire(ends[0]), pid(spawn_self(MessageSocket(ends[1]).socket())) {}
  ~Child() {
    kill(pid, SIGKILL);
    // The driver is slow to release a process, so another thread reaps it.
    std::thread([dying = pid] {
      while (waitpid(dying, nullptr, 0) < 0 && errno == EINTR) continue;
    }).detach();
  }

  MessageSocket wire;
  pid_t pid;
  std::shared_ptr<const Image> picture;  // The sample that the child holds.
};

Sandbox::Sandbox(bool has_gpu, std::stop_token stop) : has_gpu_(has_gpu), stop_(std::move(stop)) {}

Sandbox::~Sandbox() = default;

void Sandbox::start() {
  if (child_) return;
  if (!can_serve) throw std::logic_error("main() has not called serve_if_sandbox()");
  child_ = std::make_unique<Child>(socket_pair());
  ask({has_gpu_ ? "open" : "greet"}, kStartLimit, "starting the compiler", "save the file again");
}

void Sandbox::warm_up() {
  try {
    start();
  } catch (const std::exception&) {
    end();
  }
}

void Sandbox::end() {
  child_.reset();
}

Build Sandbox::compile(const Source& source) {
  start();
  Message request{"compile", packed(has_gpu_ ? gpu_architecture() : kOldestArchitecture),
                  source.text};
  request.insert(request.end(), source.entries.begin(), source.entries.end());
  const Message reply = ask(request, kCompileLimit, "compiling", "make the kernel simpler");
  return build_in(std::span(reply).subspan(1));
}

std::optional<Mistake> Sandbox::try_out(const Build& build, const Settings& settings,
                                        const Sample& sample) {
  start();
  const auto prepare = [&](const Message& request) {
    ask(request, kStartLimit, "preparing a trial", "save the file again");
  };
  if (child_->picture != sample.picture) {
    const ConstImageView view = sample.picture->view();
    Message request{"picture", packed(view.size())};
    request.emplace_back(reinterpret_cast<const char*>(view.data), view.pitch * view.height);
    prepare(request);
    child_->picture = sample.picture;
  }
  Message request{"load"};
  append(request, build);
  prepare(request);
  const Message reply = ask({"run", packed(settings), packed(sample.moment)}, kTrialLimit + 4s,
                            "a trial of the kernel", "check its loops");
  return unpacked<std::optional<Mistake>>(reply.back());
}

Message Sandbox::ask(const Message& request, std::chrono::seconds limit, std::string_view what,
                     std::string_view remedy) {
  const WaitLimit wait_limit{Clock::now() + limit, stop_};
  std::optional<Message> reply;
  if (child_->wire.send(request, wait_limit)) reply = child_->wire.receive(wait_limit);
  if (!reply || reply->front() == "lost") end();
  if (!reply && wait_limit.is_reached()) {
    throw Error(fmt::format("{} did not end within {} seconds; {}", what, limit.count(), remedy));
  }
  if (!reply) throw Error(fmt::format("{} crashed; save the file to try again", what));
  if (reply->front() != "done") throw Error(reply->back());
  return *std::move(reply);
}

}  // namespace filterscope::user_kernel
