// A copy of this program that answers requests. A compiler or a kernel cannot be interrupted, and
// after a fault a process cannot use the GPU, but a child can be killed and replaced.
#pragma once

#include <functional>
#include <memory>

#include "backend/user_kernel/wire.hpp"

namespace filterscope::user_kernel {

// The child is this same program, so its main() must begin with this. In a child it never returns.
void serve_if_sandbox(int argc, const char* const* argv);

// The child's side: it returns the parts of the reply, or throws Error.
using RequestHandler = std::function<Message(std::span<const std::string> request)>;
RequestHandler make_gpu_handler();
RequestHandler make_cpu_handler();

// It belongs to one thread, with which the child dies.
class Child {
 public:
  // The child has the handler of this back end. If it `prints`, it has our standard output.
  explicit Child(BackendKind kind, bool prints = false);
  ~Child();

  bool is_running() const { return running_ != nullptr; }
  void end();

  struct Purpose {
    std::string_view what;    // "compiling"
    std::string_view remedy;  // For when it takes too long.
    std::optional<std::chrono::seconds> limit;
  };
  // Starts the child if there is none. Throws Error if it refuses, crashes, takes too long or is
  // stopped; after all but the first it has ended.
  Message ask(const Message& request, const Purpose& purpose, const std::stop_token& stop);

 private:
  struct Running;

  BackendKind kind_;
  bool prints_;
  std::unique_ptr<Running> running_;
};

}  // namespace filterscope::user_kernel
