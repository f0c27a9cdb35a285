// Files that exist, interruptions and failed writes.
#include <csignal>
#include <cstring>

#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

bool catches(const Process& process, int signal) {
  const std::string status = read_file("/proc/" + std::to_string(process.pid()) + "/status");
  const std::string mask = status.substr(status.find("SigCgt:") + std::strlen("SigCgt:"));
  return (std::stoull(mask, nullptr, 16) >> (signal - 1) & 1U) != 0;
}

class NothingLost : public testing::Test, public Workplace {
 protected:
  // Waits until the partial file holds frames.
  bool is_under_way(const std::string& partial) const {
    return eventually([&] { return read_file(path(partial)).size() > 100'000; });
  }

  // A clip that has no end.
  Command endless(const std::string& arguments) const {
    return shell(R"(exec "$0" - )" + arguments +
                 " < <(exec ffmpeg -v quiet -f lavfi -i testsrc2=size=64x48 -f yuv4mpegpipe -)");
  }
};

TEST_F(NothingLost, AFileIsReplacedOnlyWithLeave) {
  make_clip("in.mp4");
  for (const Words& writes : {Words{"-o", "old.mkv"}, Words{"-o", "null", "--stats", "old.mkv"}}) {
    write_file(path("old.mkv"), "precious");
    Words arguments = writes;
    arguments.emplace_back("in.mp4");
    EXPECT_TRUE(fails(1, "-y", filterscope(arguments)));
    EXPECT_EQ(read_file(path("old.mkv")), "precious");

    arguments.emplace_back("-y");
    EXPECT_TRUE(succeeds(filterscope(arguments)));
    EXPECT_NE(read_file(path("old.mkv")), "precious");
  }
}

TEST_F(NothingLost, TheInputIsNeverReplaced) {
  make_clip("in.mp4");
  std::filesystem::create_symlink("in.mp4", path("link.mp4"));
  const std::string before = read_file(path("in.mp4"));
  for (const char* name : {"in.mp4", "./in.mp4", "link.mp4"}) {
    EXPECT_NE(filterscope({"in.mp4", "-y", "-o", name}).status, 0);
    EXPECT_TRUE(fails(2, "same file", filterscope({"in.mp4", "-y", "-onull", "--stats", name})));
    EXPECT_TRUE(fails(2, "same file", filterscope({"in.mp4", "-y", "--screenshot", name})));
  }
  EXPECT_EQ(read_file(path("in.mp4")), before);
}

TEST_F(NothingLost, StatsThatCouldNotBeWrittenAreRefusedBeforeTheRun) {
  EXPECT_TRUE(fails(1, "no/s.json", filterscope({"-o", "out.mkv", "--stats", "no/s.json"})));
  EXPECT_THAT(contents(), testing::IsEmpty());
}

TEST_F(NothingLost, AnInterruptionLeavesAPartialFileThatPlays) {
  for (const int signal : {SIGINT, SIGTERM}) {
    write_file(path("out.mkv"), "precious");
    std::filesystem::remove(path("out.partial.mkv"));
    Process process(endless("-y -o out.mkv --stats stats.json"));
    ASSERT_TRUE(is_under_way("out.partial.mkv"));
    process.signal(signal);
    process.signal(signal);  // As timeout(1) does.

    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("out.partial.mkv"));
    EXPECT_EQ(read_file(path("out.mkv")), "precious");
    EXPECT_EQ(std::ssize(frame_times(path("out.partial.mkv"))), stats().frames);
  }
}

TEST_F(NothingLost, AKilledRunLeavesAPartialFileThatPlays) {
  Process process(endless("-o out.mp4"));
  ASSERT_TRUE(is_under_way("out.partial.mp4"));
  process.signal(SIGKILL);
  process.wait();
  EXPECT_GT(frame_times(path("out.partial.mp4")).size(), 10U);
  EXPECT_FALSE(has("out.mp4"));
}

TEST_F(NothingLost, AnInterruptionEndsAWaitForInput) {
  Process process(shell(R"(mkfifo in; exec "$0" - --backend cpu -o out.mkv <>in)"));
  ASSERT_TRUE(eventually([&] { return catches(process, SIGTERM); }));
  process.signal(SIGTERM);
  EXPECT_TRUE(fails(1, "interrupted", process.wait()));
}

TEST_F(NothingLost, AWriteThatFailsIsAFailureAndReplacesNothing) {
  write_file(path("out.mkv"), "precious");
  const Outcome outcome = run(shell(R"(ulimit -f 64; exec "$0" --frames 5 -y -o out.mkv)"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("too large"));
  EXPECT_EQ(read_file(path("out.mkv")), "precious");

  EXPECT_TRUE(fails(1, "space", run(shell(R"("$0" --frames 1 -o - >/dev/full)"))));
  EXPECT_TRUE(fails(1, "space", filterscope({"--frames=1", "-onull", "--stats=/dev/full"})));
}

TEST_F(NothingLost, AReaderThatLeavesIsAFailureAndNotASignal) {
  EXPECT_TRUE(fails(1, "pipe", run(shell(R"("$0" -o - | head -c 100 >/dev/null)"))));
}

}  // namespace
}  // namespace filterscope::test
