#include <cstdlib>
#include <mutex>

#include "media/camera/virtual/pipewire/camera_node.hpp"
#include "media/camera/virtual/pipewire/graph.hpp"
#include "media/camera/virtual/pipewire_output.hpp"

namespace filterscope::media {
namespace pipewire {
namespace {

void initialise_library() {
  static std::once_flag once;
  std::call_once(once, [] {
    pw_init(nullptr, nullptr);
    // We report failures ourselves.
    if (std::getenv("PIPEWIRE_DEBUG") == nullptr) pw_log_set_level(SPA_LOG_LEVEL_NONE);
  });
}

// Without the daemon's package, the context already fails, for want of its configuration.
template <typename Handle>
Owned<Handle> own_if_running(Handle* handle) {
  if (handle == nullptr) throw Error("PipeWire is not running");
  return Owned<Handle>(handle);
}

class Connection final : public PipeWireOutput {
 public:
  explicit Connection(const YuyvFormat& format)
      : loop_(own(pw_thread_loop_new("pipewire", nullptr))),
        context_(own_if_running(pw_context_new(pw_thread_loop_get_loop(loop_.get()), nullptr, 0))),
        core_(own_if_running(pw_context_connect(context_.get(), nullptr, 0))),
        graph_(core_.get()),
        node_(core_.get(), format) {
    static constexpr pw_core_events kEvents{
        .version = PW_VERSION_CORE_EVENTS,
        .error = [](void* self, std::uint32_t id, int /*sequence*/, int status,
                    const char* /*message*/) {
          if (id == PW_ID_CORE && status == -EPIPE) static_cast<Connection*>(self)->is_lost_ = true;
        }};
    pw_core_add_listener(core_.get(), listener_.hook(), &kEvents, this);
    // The thread starts last and stops first, so the members need no lock to be made or destroyed.
    if (const int status = pw_thread_loop_start(loop_.get()); status < 0) fail(-status);
  }

  ~Connection() override { pw_thread_loop_stop(loop_.get()); }

  void send(YuyvPicture picture) override {
    const LoopLock lock(loop_.get());
    if (!is_lost_) node_.send(picture);
  }

  std::vector<std::string> watchers() override {
    const LoopLock lock(loop_.get());
    return graph_.readers_of(node_.id());
  }

  bool is_broken() override {
    const LoopLock lock(loop_.get());
    return is_lost_ || node_.has_failed();
  }

 private:
  Owned<pw_thread_loop> loop_;
  Owned<pw_context> context_;
  Owned<pw_core> core_;
  Listener listener_;
  Graph graph_;
  CameraNode node_;
  bool is_lost_ = false;
};

}  // namespace
}  // namespace pipewire

std::unique_ptr<PipeWireOutput> open_pipewire_output(const YuyvFormat& format) {
  pipewire::initialise_library();
  return std::make_unique<pipewire::Connection>(format);
}

}  // namespace filterscope::media
