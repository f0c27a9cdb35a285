#pragma once

#include <gmock/gmock.h>

#include "tests/engine/fakes.hpp"
#include "tests/support/on_backend.hpp"
#include "tests/support/process.hpp"

namespace filterscope::test {

// An engine whose sources are fakes: `camera`, `other`, and under any other name the clip.
class WithEngine : public OnBackend {
 protected:
  void SetUp() override {
    OnBackend::SetUp();
    if (IsSkipped()) return;
    StageGate::reset();
    engine_ = std::make_unique<Engine>(
        backend(), [this] { ++wakes_; },
        [this](const SourceRequest& request, const std::stop_token& stop) {
          if (request.name == "camera") return open_fake(camera_, stop);
          return open_fake(request.name == "other" ? other_ : clip_, stop);
        });
  }
  void TearDown() override { StageGate::allowed = StageGate::kOpen; }

  static SourceSettings named(const std::string& name) { return {.source = {.name = name}}; }

  testing::AssertionResult open_paused(const std::string& name = "clip") {
    SourceScript& script = name == "other" ? other_ : clip_;
    script.stalls = true;
    engine_->open(named(name));
    engine_->set_playing(false);
    script.stalls = false;
    return settles_on(0);
  }

  std::int64_t shown() const {
    const auto latest = engine_->latest();
    return latest ? latest->after.time.index : -1;
  }

  testing::AssertionResult settles_on(std::int64_t index) const {
    if (eventually([&] { return !engine_->status().busy && shown() == index; })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "frame " << shown() << " is shown, and not " << index;
  }

  bool finishes() const {
    return eventually([&] { return engine_->status().finished; });
  }

  testing::AssertionResult gets_notice(Notice::Level level, const std::string& words) {
    std::string all_text;
    bool found = false;
    eventually([&] {
      for (const Notice& notice : engine_->take_notices()) {
        all_text += notice.text + "\n";
        found = found || (notice.level == level && notice.text.find(words) != std::string::npos);
      }
      return found;
    });
    return testing::AssertionResult(found) << "the notices were:\n" << all_text;
  }

  Rgba shown_pixel(int x, int y) {
    return from_backend(engine_->latest()->after.image).view()(x, y);
  }

  SourceScript clip_;
  SourceScript other_;
  SourceScript camera_{.kind = SourceKind::live};
  TempDir folder_;
  std::atomic<int> wakes_ = 0;
  std::unique_ptr<Engine> engine_;
};

}  // namespace filterscope::test
