// The window under a Wayland compositor, which stops asking for frames when it is hidden.
#include <csignal>
#include <thread>

#include <nlohmann/json.hpp>

#include "tests/support/pipewire.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"
#include "tests/ui/sway.hpp"

namespace filterscope::test {
namespace {

class Wayland : public ProgramOnBackend {
 protected:
  void SetUp() override {
    if (const std::string why = why_no_wayland(); !why.empty()) GTEST_SKIP() << why;
    ProgramOnBackend::SetUp();
    sway_.emplace();
    make("in.mkv", "color=red:s=64x48:r=30:d=4,format=gbrp", {"-c:v", "ffv1"});
  }

  void launch(const Command& call) {
    program_.emplace(sway_->connected(call));
    ASSERT_TRUE(eventually([&] { return sway_->has_window("title=in.mkv"); }))
        << program_->err_so_far();
  }
  // No window ever shows on the workspace that this one is sent to.
  void hide() const { sway_->command("[title=in.mkv] move to workspace hidden"); }

  std::optional<PrivateSway> sway_;
  std::optional<Process> program_;
};

TEST_P(Wayland, AHiddenWindowFinishesItsExport) {
  launch(command({"in.mkv", "--window", "-o", "out.mkv"}));
  hide();
  ASSERT_TRUE(succeeds(program_->wait()));
  EXPECT_EQ(frame_times(path("out.mkv")).size(), 120U);
}

TEST_P(Wayland, AHiddenWindowIsSeldomDrawnAndEndsAtSigterm) {
  using namespace std::chrono_literals;
  sway_->command("assign [title=filterscope] workspace hidden");
  const auto start = std::chrono::steady_clock::now();
  launch(command({"in.mkv", "-f", "gray", "--stats", "stats.json"}));
  std::this_thread::sleep_for(3s);
  program_->signal(SIGTERM);
  ASSERT_TRUE(succeeds(program_->wait()));

  const std::chrono::duration<double> lifetime = std::chrono::steady_clock::now() - start;
  const auto report = nlohmann::json::parse(read_file(path("stats.json")));
  EXPECT_LE(report.at("redraws").get<double>(), 2 * lifetime.count() + 1);
  EXPECT_GT(stats().frames, 30);
}

TEST_P(Wayland, AHiddenWindowFeedsTheVirtualCamera) {
  if (const std::string why = why_no_pipewire(); !why.empty()) GTEST_SKIP() << why;
  PrivatePipeWire pipewire;
  pipewire.start();
  launch(pipewire.connected(command({"in.mkv", "-f", "gray", "-o", "camera", "--window"})));
  hide();
  const CameraWatcher watcher(pipewire, {64, 48});
  ASSERT_TRUE(watcher.connect());
  // Longer than the clip, and than a stalled camera takes to show its card.
  EXPECT_TRUE(eventually([&] { return watcher.frames() > 150; }));
  EXPECT_TRUE(watcher.pixel(0, 0).is_near({81, 128, 128})) << watcher.pixel(0, 0);
  program_->signal(SIGTERM);
  EXPECT_TRUE(succeeds(program_->wait()));
}

TEST_P(Wayland, TheAppIdNamesTheDesktopEntry) {
  if (!glfw_has_app_ids()) GTEST_SKIP() << "GLFW 3.3 cannot set an app id";
  launch(command({"in.mkv", "-f", "gray"}));
  EXPECT_TRUE(sway_->has_window("app_id=^filterscope$"));
}

TEST_P(Wayland, FullScreenIsOnTheWindowsOwnMonitor) {
  launch(command({"in.mkv", "-f", "gray"}));
  for (const std::string monitor : {"X11-2", "X11-1"}) {
    sway_->command("move container to output " + monitor);
    sway_->command("focus output " + monitor);
    sway_->press("F11");
    ASSERT_TRUE(eventually([&] { return !sway_->full_screen_monitor().empty(); }));
    EXPECT_EQ(sway_->full_screen_monitor(), monitor);
    sway_->press("F11");
    ASSERT_TRUE(eventually([&] { return sway_->full_screen_monitor().empty(); }));
  }
}

ON_ONE_BACKEND(Wayland, cpu);

}  // namespace
}  // namespace filterscope::test
