// PipeWire's header, and owners for its handles.
#pragma once

#include <pipewire/pipewire.h>

#include <cerrno>
#include <memory>
#include <string>
#include <system_error>

#include "core/error.hpp"

namespace filterscope::media::pipewire {

struct Destroy {
  void operator()(pw_thread_loop* loop) const { pw_thread_loop_destroy(loop); }
  void operator()(pw_context* context) const { pw_context_destroy(context); }
  void operator()(pw_core* core) const { pw_core_disconnect(core); }
  void operator()(pw_stream* stream) const { pw_stream_destroy(stream); }
  void operator()(pw_registry* proxy) const {
    pw_proxy_destroy(reinterpret_cast<pw_proxy*>(proxy));
  }
  void operator()(pw_client* proxy) const { pw_proxy_destroy(reinterpret_cast<pw_proxy*>(proxy)); }
};

template <typename Handle>
using Owned = std::unique_ptr<Handle, Destroy>;

[[noreturn]] inline void fail(int cause) {
  throw Error("PipeWire cannot be used: " + std::generic_category().message(cause));
}

// Takes what one of PipeWire's constructors returned. Throws Error for null.
template <typename Handle>
Owned<Handle> own(Handle* handle) {
  if (handle == nullptr) fail(errno);
  return Owned<Handle>(handle);
}

// A subscription to an object's events. Declare it after that object, so that it ends first.
class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {
    if (hook_.link.next != nullptr) spa_hook_remove(&hook_);
  }

  spa_hook* hook() { return &hook_; }

 private:
  spa_hook hook_{};
};

// Keeps the loop's thread, which runs every callback, out for as long as it lives.
class LoopLock {
 public:
  explicit LoopLock(pw_thread_loop* loop) : loop_(loop) { pw_thread_loop_lock(loop_); }
  LoopLock(const LoopLock&) = delete;
  LoopLock& operator=(const LoopLock&) = delete;
  ~LoopLock() { pw_thread_loop_unlock(loop_); }

 private:
  pw_thread_loop* loop_;
};

}  // namespace filterscope::media::pipewire
