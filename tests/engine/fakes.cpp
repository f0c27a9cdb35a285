#include "tests/engine/fakes.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "tests/reference/pictures.hpp"
#include "tests/support/process.hpp"

namespace filterscope::test {
namespace {

SourceFrame fake_frame(int index, std::int64_t pts, Rational tick, std::int64_t duration) {
  const auto image = std::make_shared<Image>(
      reference::flat_picture(kFakeSize, {static_cast<std::uint8_t>(index), 0, 0, 255}));
  image->view()(0, 0) = {255, 255, 255, 255};
  return {.planes = RgbaPlane{image->view()},
          .owner = image,
          .time = {index, pts, duration, tick, Clock::now()},
          .annotations = {.boxes = {Box{.center_x = 0.25F}}}};
}

class FakeSource final : public Source {
 public:
  explicit FakeSource(SourceScript& script) : script_(script), damaged_(script.damaged) {
    info_ = {.name = "fake", .kind = script.kind, .size = kFakeSize, .rate = {30, 1}};
    info_.is_buffered = script.is_buffered;
    if (script.kind != SourceKind::live) {
      info_.rate = {script.fps, 1};
      info_.frame_count = script.frames;
      info_.seekable = script.kind == SourceKind::clip;
    }
    ++script_.readers;
  }
  ~FakeSource() override { --script_.readers; }

  const SourceInfo& info() const override { return info_; }

  SourceRead read(const std::stop_token& stop) override {
    ++script_.reads;
    if (info_.kind == SourceKind::live) {
      std::optional<SourceRead> event;
      eventually([&] { return stop.stop_requested() || (event = script_.events.try_pop()); });
      return event.value_or(SourceEnd{});
    }
    if (next_ == script_.fatal) throw Error("the source broke");
    if (next_ == damaged_) {
      damaged_ = -1;
      return ReadError{ReadError::Kind::dropped, "a frame is damaged"};
    }
    if (next_ == script_.frames) return SourceEnd{};
    const int index = next_++;
    return fake_frame(index, index, {1, script_.fps}, 1);
  }

  void seek(std::int64_t index, const std::stop_token& /*stop*/) override {
    next_ = std::min(static_cast<int>(index), script_.frames - 1);
  }

 private:
  SourceScript& script_;
  SourceInfo info_;
  int damaged_;
  int next_ = 0;
};

class GateStage final : public Stage {
 public:
  void run(const StageCall& call) override {
    const int turn = ++StageGate::entered;
    eventually([&] { return turn <= StageGate::allowed; });
    if (StageGate::fails) throw Error("the gate is broken");
    call.pass_through();
  }
};

}  // namespace

void SourceScript::capture(int index, int milliseconds) {
  events.push(fake_frame(index, milliseconds, {1, 1000}, 33));
}

std::unique_ptr<Source> open_fake(SourceScript& script, const std::stop_token& stop) {
  eventually([&] { return !script.stalls || stop.stop_requested(); });
  if (script.refuses) throw Error("it cannot be opened");
  if (script.kind == SourceKind::live && script.readers > 0) throw Error("it is busy");
  return std::make_unique<FakeSource>(script);
}

StageConfig StageGate::stage() {
  static const StageType type{"gate", "Gate", "",
                              [](const GivenValues&) { return std::vector<Param>{}; },
                              create_stage<GateStage>};
  return StageConfig(type);
}

void StageGate::reset() {
  entered = 0;
  allowed = kOpen;
  fails = false;
}

}  // namespace filterscope::test
