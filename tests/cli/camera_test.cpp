// The RealCamera tests take over their devices, so they run only where they are told which:
//   FILTERSCOPE_TEST_CAMERA    a camera of Linux's `vivid` driver, which can be unplugged at will
//   FILTERSCOPE_TEST_LOOPBACK  a v4l2loopback device
#include <csignal>
#include <cstdlib>

#include "tests/support/pipewire.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

bool says(const Process& process, const std::string& words) {
  return eventually([&] { return process.err_so_far().find(words) != std::string::npos; });
}

class CameraOutput : public testing::Test, public Workplace {
 protected:
  PrivatePipeWire pipewire_;
};

TEST_F(CameraOutput, AProgramWatchesTheFilteredPictureThroughPipeWire) {
  if (const std::string why = why_no_pipewire(); !why.empty()) GTEST_SKIP() << why;
  pipewire_.start();
  make("red.mkv", "color=red:size=64x48:rate=10:duration=120", {"-c:v", "ffv1"});
  Process process(pipewire_.connected(command({"red.mkv", "-f", "gray", "-o", "camera"})));
  const CameraWatcher watcher(pipewire_, {64, 48});
  ASSERT_TRUE(watcher.connect()) << process.err_so_far();
  const Yuv seen = watcher.pixel(32, 24);
  EXPECT_TRUE(seen.is_near({seen.y, 128, 128}) && seen.y > 50) << seen;
  EXPECT_TRUE(says(process, "gst-launch-1.0 is watching")) << process.err_so_far();

  process.signal(SIGINT);
  EXPECT_TRUE(succeeds(process.wait()));
  EXPECT_TRUE(eventually([&] { return !pipewire_.lists_camera(); }));
}

TEST_F(CameraOutput, WithNothingToFeedItSaysWhatToSetUp) {
  if (std::filesystem::exists("/sys/module/v4l2loopback")) GTEST_SKIP() << "v4l2loopback is loaded";
  const Outcome outcome = run(pipewire_.connected(command({"demo", "-o", "camera"})));
  EXPECT_TRUE(fails(1, "PipeWire", outcome));
  EXPECT_THAT(outcome.err, HasSubstr("sudo modprobe v4l2loopback"));
}

class RealCamera : public testing::Test, public Workplace {
 protected:
  void SetUp() override {
    const char* const camera = std::getenv("FILTERSCOPE_TEST_CAMERA");
    const char* const loopback = std::getenv("FILTERSCOPE_TEST_LOOPBACK");
    if (camera == nullptr || loopback == nullptr) {
      GTEST_SKIP() << "FILTERSCOPE_TEST_CAMERA and FILTERSCOPE_TEST_LOOPBACK name no devices";
    }
    camera_ = camera;
    loopback_ = loopback;
    common_arguments_ = {camera_, "--camera-mode", "320x180@10"};
  }

  std::ptrdiff_t pictures() const {
    return std::distance(std::filesystem::directory_iterator(path(".")), {});
  }

  // Whether another program gets a frame from the virtual camera, as back.png.
  bool reads_back() const {
    const auto reads = [&] {
      return run({{"ffmpeg", "-v", "error", "-f", "v4l2", "-i", loopback_, "-frames:v", "1", "-y",
                   path("back.png")}})
                 .status == 0;
    };
    return eventually(reads, std::chrono::seconds(120));
  }

  std::string control(const std::string& name) const {
    return run({{"v4l2-ctl", "-d", camera_, "-C", name}}).out;
  }

  std::string camera_;
  std::string loopback_;
};

TEST_F(RealCamera, IsListedWithItsModes) {
  const std::string list = filterscope({"--list-cameras"}).out;
  EXPECT_THAT(list, testing::AllOf(HasSubstr(camera_), HasSubstr("320x180@10:yuyv")));
}

TEST_F(RealCamera, RunsThroughNlmIntoTheVirtualCameraAndIsReadBack) {
  Process process(
      command({"-f", "nlm:search=1", "-f", "gray", "-o", loopback_, "--stats", "stats.json"}));
  ASSERT_TRUE(reads_back()) << process.err_so_far();
  process.signal(SIGINT);
  ASSERT_TRUE(succeeds(process.wait()));
  EXPECT_THAT(stats().stages, testing::ElementsAre("nlm", "gray"));

  // The driver shows colour bars, from white to black.
  const std::string rgba = decoded_rgba(path("back.png"));
  ASSERT_EQ(rgba.size(), 320U * 180 * 4);
  const auto level = [&](int x, int channel) {
    return static_cast<unsigned char>(rgba[(160 * 320 + x) * 4 + channel]);
  };
  for (int x = 20; x < 320; x += 40) EXPECT_NEAR(level(x, 0), level(x, 2), 2) << x;
  EXPECT_GT(level(20, 1), level(300, 1) + 100);
}

TEST_F(RealCamera, TheVirtualCameraIsBusyOnlyWhileItIsFed) {
  make("in.png", "testsrc=s=320x180", {"-frames:v", "1"});
  const auto feed_again = [&] {
    return run({{built_program("filterscope"), path("in.png"), "-o", loopback_}});
  };
  for (const int ending : {SIGINT, SIGKILL}) {
    Process process(command({"-o", loopback_}));
    ASSERT_TRUE(reads_back()) << process.err_so_far();
    EXPECT_TRUE(fails(1, "is busy", feed_again()));
    process.signal(ending);
    process.wait();
    ASSERT_TRUE(succeeds(feed_again())) << "after signal " << ending;
  }
}

TEST_F(RealCamera, AFreeLoopbackIsFedAndItsWatcherIsNamed) {
  Command feed = command({"-o", "camera"});
  feed.environment.push_back("PIPEWIRE_REMOTE=" + path("no-pipewire"));
  const Process process(feed);
  ASSERT_TRUE(says(process, "on, through " + loopback_)) << process.err_so_far();
  {
    const Process watcher({{"v4l2-ctl", "-d", loopback_, "--stream-mmap"}});
    EXPECT_TRUE(says(process, "v4l2-ctl is watching")) << process.err_so_far();
  }
  EXPECT_TRUE(says(process, "no program is watching")) << process.err_so_far();
}

TEST_F(RealCamera, AMissingLoopbackIsAnsweredWithAFreeOneOrWithAWayToMakeIt) {
  const Command to_missing{{built_program("filterscope"), "demo", "-o", "/dev/video99"}};
  EXPECT_TRUE(fails(1, "use " + loopback_ + ", which is free", run(to_missing)));
  const Process feeding(command({"-o", loopback_}));
  ASSERT_TRUE(says(feeding, "the virtual camera is on"));
  EXPECT_THAT(run(to_missing).err, testing::AnyOf(HasSubstr("sudo modprobe -r v4l2loopback &&"),
                                                  HasSubstr("sudo v4l2loopback-ctl add")));
}

TEST_F(RealCamera, HasItsRememberedControlsOnlyWhileItIsInUse) {
  const std::string before = control("gain_automatic");
  std::filesystem::create_directories(path("home/.local/state/filterscope"));
  write_file(path("home/.local/state/filterscope/cameras.json"),
             R"({"version": 1, "cameras": {"vivid": {"auto_gain": false, "gain": 37}}})");
  Process process(command({"-o", "null"}));
  EXPECT_TRUE(eventually([&] { return control("gain") == "gain: 37\n"; })) << control("gain");
  process.signal(SIGINT);
  ASSERT_TRUE(succeeds(process.wait()));
  EXPECT_EQ(control("gain_automatic"), before);
}

TEST_F(RealCamera, SurvivesAnUnplug) {
  Process process(command({"-o", "%d.jpg"}));
  ASSERT_TRUE(eventually([&] { return pictures() > 2; })) << process.err_so_far();
  run({{"v4l2-ctl", "-d", camera_, "-c", "disconnect=1"}});
  ASSERT_TRUE(says(process, "isconnected"));

  const std::ptrdiff_t before = pictures();
  EXPECT_TRUE(eventually([&] { return pictures() > before + 10; })) << process.err_so_far();
  process.signal(SIGINT);
  EXPECT_TRUE(succeeds(process.wait()));
}

TEST_F(RealCamera, DropsFramesForASlowFilterAndRecordsAtTrueSpeed) {
  ASSERT_TRUE(succeeds(filterscope({"-f", "nlm:search=12", "-f", "nlm:search=12", "--backend=cpu",
                                    "--frames=3", "-o", "out.mkv", "--stats=stats.json"})));
  const Stats result = stats();
  const double filter_seconds = (result.median_ms[0] + result.median_ms[1]) / 1000;
  if (filter_seconds < 0.3) GTEST_SKIP() << "the filter is not slow on this machine";
  EXPECT_GT(result.dropped, 0);
  const std::vector<double> times = frame_times(path("out.mkv"));
  ASSERT_EQ(times.size(), 3U);
  EXPECT_GT(times[2], filter_seconds);
}

}  // namespace
}  // namespace filterscope::test
