// Time and sound in broadcasts, joined recordings, trimmed clips and streams.
#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"
#include "tests/support/server.hpp"

namespace filterscope::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

class Recordings : public testing::Test, public Workplace {
 protected:
  static constexpr std::string_view kStream = "HTTP/1.1 200 OK\r\n\r\n";

  // Two seconds, with a flash and a beep that both start at 1 s.
  std::string piece(const std::string& options = "", const std::string& name = "piece.ts") const {
    EXPECT_TRUE(succeeds(run(shell(fmt::format(
        "ffmpeg -v error -y -f lavfi -i "
        "\"color=s=32x32:r=25:d=2,geq=lum='16+219*between(T,0.99,1.19)':cb=128:cr=128\" "
        "-f lavfi -i \"aevalsrc='0.5*sin(2*PI*800*t)*between(t,1,1.2)':s=48000:d=2\" -c:v libx264 "
        "-c:a aac {} {}",
        options, name)))));
    return read_file(path(name));
  }

  std::vector<double> flashes(const std::string& name) const {
    const std::vector<double> times = frame_times(path(name));
    const std::string pixels = decoded_rgba(path(name));
    const auto is_lit = [&](std::size_t frame) {
      return static_cast<unsigned char>(pixels.at(frame * 32 * 32 * 4)) > 128;
    };
    std::vector<double> starts;
    for (std::size_t frame = 1; frame < times.size(); ++frame) {
      if (is_lit(frame) && !is_lit(frame - 1)) starts.push_back(times[frame]);
    }
    return starts;
  }

  // As a player hears them that places only the first sample by its time.
  std::vector<double> beeps(const std::string& name) const {
    constexpr double kRate = 8000;
    const std::string bytes =
        run(shell("ffmpeg -v error -copyts -i " + name +
                  " -af aresample=8000:first_pts=0:min_hard_comp=100 -ac 1 -f f32le -"))
            .out;
    std::vector<float> samples(bytes.size() / sizeof(float));
    std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(float));
    std::vector<double> starts;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double time = static_cast<double>(i) / kRate;
      if (std::abs(samples[i]) > 0.05 && (starts.empty() || time > starts.back() + 0.5))
        starts.push_back(time);
    }
    return starts;
  }
};

TEST_F(Recordings, StartAtZeroAndStayInSyncThroughJumpsWrapsAndChangesOfSound) {
  const std::string plain = piece();
  write_file(path("in.ts"), piece("-output_ts_offset 95441") + piece("-output_ts_offset 50") +
                                plain + piece("-output_ts_offset 600 -ac 6") +
                                piece("-ar 32000 -mpegts_start_pid 400") +
                                piece("-output_ts_offset 30000"));
  for (const std::string name : {"out.mp4", "out.mkv", "out.webm"}) {
    ASSERT_TRUE(succeeds(filterscope({"in.ts", "-o", name})));
    const std::vector<double> times = frame_times(path(name));
    ASSERT_EQ(times.size(), 300U) << name;
    EXPECT_LT(times.front(), 0.04) << name;
    EXPECT_LT(times.back(), 12.5) << name;
    EXPECT_EQ(flashes(name).size(), 6U);
    EXPECT_THAT(beeps(name), Pointwise(DoubleNear(0.04), flashes(name))) << name;
  }
}

TEST_F(Recordings, KeepSoundThatStartsInALaterPart) {
  const std::string silent = piece("-an -output_ts_offset 600");
  write_file(path("in.ts"), silent + silent + silent + silent + piece());
  for (const std::string name : {"out.mp4", "out.mkv"}) {
    const Outcome outcome = filterscope({"in.ts", "-o", name});
    ASSERT_TRUE(succeeds(outcome));
    EXPECT_EQ(outcome.err, "");
    EXPECT_THAT(beeps(name), Pointwise(DoubleNear(0.04), {flashes(name).at(4)})) << name;
  }
}

TEST_F(Recordings, SayWhenASegmentOfAPlaylistIsMissingAndCountItsFrames) {
  piece("-g 10 -hls_time 0.4 -hls_list_size 0", "a.m3u8");
  ASSERT_TRUE(std::filesystem::remove(path("a3.ts")));
  EXPECT_THAT(filterscope({"a.m3u8", "-o", "null", "--stats", "stats.json"}).err,
              HasSubstr("a segment"));
  EXPECT_EQ(stats().frames + stats().dropped, 50);
}

TEST_F(Recordings, KeepTheirTimesAndCountTheirLossAfterADamagedKeyFrame) {
  make("in.mp4", "testsrc2=s=64x48:r=25:d=2",
       {"-x264-params", "keyint=10:scenecut=0:b-adapt=0", "-bsf:v", "noise=amount='eq(n,20)'"});
  ASSERT_TRUE(succeeds(filterscope({"in.mp4", "-o", "out.mkv", "--stats", "stats.json"})));
  EXPECT_NEAR(frame_times(path("out.mkv")).back(), 1.96, 0.001);
  EXPECT_GT(stats().dropped, 0);
  EXPECT_EQ(stats().frames + stats().dropped, 50);
  EXPECT_FALSE(stats().latency_ms) << "a file's frames are never captured";
}

TEST_F(Recordings, SayWhenATrackIsLostAtAJoin) {
  const std::string first = piece("-c:a mp2"), second = piece("-c:a ac3");
  write_file(path("in.ts"), first + second + second);
  const Outcome outcome = filterscope({"in.ts", "-o", "out.mp4"});
  if (beeps("out.mp4").size() < 3) {
    EXPECT_THAT(outcome.err, HasSubstr("sound"));
  }
  EXPECT_EQ(flashes("out.mp4").size(), 3U);
}

TEST_F(Recordings, KeepSoundThatStartsBeforeThePicture) {
  piece("-vf select='gte(t\\,0.6)' -fps_mode passthrough -output_ts_offset 100");
  ASSERT_TRUE(succeeds(filterscope({"piece.ts", "-o", "out.mp4"})));
  EXPECT_THAT(beeps("out.mp4"), Pointwise(DoubleNear(0.04), {1.0}));
  EXPECT_THAT(flashes("out.mp4"), Pointwise(DoubleNear(0.04), {1.0}));
}

TEST_F(Recordings, HoldNothingThatAnEditListTrims) {
  piece("", "whole.mp4");
  ffmpeg({"-ss", "1.24", "-i", path("whole.mp4"), "-c", "copy", path("in.mp4")});
  for (const std::string name : {"out.mp4", "out.mkv", "out.webm"}) {
    ASSERT_TRUE(succeeds(filterscope({"in.mp4", "-o", name})));
    EXPECT_EQ(frame_times(path(name)).size(), 19U) << name;
    const Outcome heard =
        run(shell(fmt::format("ffmpeg {} -i {} -af volumedetect -f null -",
                              name == "out.mp4" ? "-ignore_editlist 1" : "", name)));
    EXPECT_THAT(heard.err, testing::ContainsRegex("max_volume: -[4-9][0-9]")) << name;
  }
}

TEST_F(Recordings, PairAReferenceByTime) {
  make("reference.mkv", "testsrc2=s=64x48:r=50:d=1", {"-pix_fmt", "gbrp", "-c:v", "ffv1"});
  ffmpeg({"-i", path("reference.mkv"), "-vf", "select=not(mod(n\\,2))", "-r", "25", "-c:v", "ffv1",
          "-output_ts_offset", "7", path("in.mkv")});
  ASSERT_TRUE(succeeds(
      filterscope({"in.mkv", "--reference", "reference.mkv", "-o", "null", "--stats", "a.json"})));
  EXPECT_THAT(read_file(path("a.json")), testing::ContainsRegex("\"psnr\": ?100"));
}

TEST_F(Recordings, ThatAreCutShortSaySoFromAPipeToo) {
  for (const std::string name : {"a.mkv", "a.ts", "a.y4m", "a.avi"}) {
    make(name, "testsrc2=s=64x48:r=25:d=4");
    EXPECT_THAT(run(shell("cat " + name + R"( | "$0" "$@" - -o null)")).err,
                testing::Not(HasSubstr("cut short")))
        << name;
    const std::string cut =
        fmt::format("head -c {} {}", std::filesystem::file_size(path(name)) / 2 + 1, name);
    EXPECT_THAT(run(shell(cut + R"( | "$0" "$@" - -o null)")).err, HasSubstr("is cut short"))
        << name;
  }
}

TEST_F(Recordings, OfAStreamKeepEveryFrameOfABurst) {
  const std::string burst = piece("-tune zerolatency");
  const Server server([&](const Connection& client, int) {
    client.read_request();
    client.send(std::string(kStream) + burst + burst);
    client.stall();
  });
  const Outcome outcome = filterscope(
      {server.url(), "-f", "nlm", "--frames", "80", "-o", "out.mkv", "--stats", "stats.json"});
  ASSERT_TRUE(succeeds(outcome));
  EXPECT_EQ(stats().dropped, 0);
  EXPECT_THAT(stats().latency_ms,
              testing::Optional(testing::AllOf(testing::Gt(0), testing::Lt(60'000))));
  EXPECT_LT(frame_times(path("out.mkv")).back(), 3.3);
}

TEST_F(Recordings, OfAStreamKeepSoundThatReturnsInAnotherCodec) {
  const std::string first = piece(), second = piece("-c:a mp2 -ar 44100");
  const Server server([&](const Connection& client, int number) {
    client.read_request();
    client.send(std::string(kStream) + (number % 2 == 0 ? first : second));
  });
  ASSERT_TRUE(succeeds(filterscope({server.url(), "--frames", "100", "-o", "out.mp4"})));
  EXPECT_EQ(flashes("out.mp4").size(), 2U);
  EXPECT_THAT(beeps("out.mp4"), Pointwise(DoubleNear(0.04), flashes("out.mp4")));
}

TEST_F(Recordings, OfAStreamWhosePictureStopsSaySoAndKeepTheSound) {
  const std::string stream = piece("-af apad=whole_dur=30");
  const Server server([&](const Connection& client, int) {
    client.read_request();
    client.send(std::string(kStream) + stream);
    client.stall();
  });
  const Outcome outcome = filterscope({server.url(), "--frames", "65", "-o", "out.mp4"});
  ASSERT_TRUE(succeeds(outcome));
  EXPECT_THAT(outcome.err, HasSubstr("has stopped"));
  EXPECT_GT(frame_times(path("out.mp4")).back(), 15);
}

}  // namespace
}  // namespace filterscope::test
