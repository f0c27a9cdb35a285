#include <gmock/gmock.h>

#include "tests/support/faults.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

// Its body is on line 3.
std::string kernel_doing(const std::string& body) {
  return "// @run k\n__global__ void k(Output<Color8> out, Time time) {\n" + body + "\n}\n";
}

class CheckKernel : public testing::Test, public Workplace {};

TEST_F(CheckKernel, PrintsErrorsAsACompilerDoes) {
  write_file(path("good.cu"), kernel_doing(""));
  write_file(path("bad.cu"), kernel_doing("oops;"));
  const Outcome good = filterscope({"--check-kernel", "good.cu"});
  EXPECT_TRUE(succeeds(good));
  EXPECT_EQ(good.out + good.err, "");
  const Outcome bad = filterscope({"--check-kernel", "bad.cu"});
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.err, testing::MatchesRegex(
                           "bad.cu:3: [^\n]*oops[^\n]*\nfilterscope: bad.cu does not compile\n"));
}

TEST_F(CheckKernel, SaysWhatToInstallIfThereIsNoCompiler) {
  write_file(path("good.cu"), kernel_doing(""));
  Command call = command({"--backend", "cpu", "--check-kernel", "good.cu"});
  call.environment.emplace_back("CXX=no-such-compiler");
  EXPECT_TRUE(fails(1, "cannot run no-such-compiler", Process(call).wait()));
}

TEST_F(CheckKernel, NeedsAFile) {
  EXPECT_TRUE(fails(1, "cannot read none.cu", filterscope({"--check-kernel", "none.cu"})));
}

// Mistakes that a trial on the first frame cannot find.
class LateMistake : public ProgramOnBackend {
 protected:
  Outcome export_with(const std::string& mistake, const std::string& values = "") {
    write_file(path("late.cu"), kernel_doing("if (time.frame == 3) " + mistake));
    return filterscope(
        {"demo", "-f", "kernel:file=late.cu" + values, "--frames", "9", "-o", "null"});
  }
};
ON_EACH_BACKEND(LateMistake);

TEST_P(LateMistake, AWildAddressGivesItsLine) {
  EXPECT_TRUE(fails(1, "late.cu:3: this access is",
                    export_with("*(volatile int*)(16ULL + 4 * blockIdx.x) = 1;")));
}

TEST_P(LateMistake, SoDoesAnEndlessLoop) {
  EXPECT_TRUE(fails(1, "late.cu:3: this loop did not end",
                    export_with("for (; blockIdx.x == 7;) __nanosleep(100);")));
}

TEST_P(LateMistake, PrintfReachesStandardOutput) {
  const Outcome outcome = export_with(
      R"(if (blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y == 0) printf("at %d\n", time.frame);)");
  EXPECT_TRUE(succeeds(outcome));
  EXPECT_EQ(outcome.out, "at 3\n");
}

class UncheckedMistake : public LateMistake {};
ON_ONE_BACKEND(UncheckedMistake, cuda);

TEST_P(UncheckedMistake, AFaultEndsAnExportWithOneLine) {
  SKIP_UNLESS_FAULTS_ARE_ALLOWED();
  EXPECT_TRUE(fails(1, "illegal memory access",
                    export_with("*(int*)(16ULL + 4 * blockIdx.x) = 1;", ":no-checks=1")));
}

TEST_P(UncheckedMistake, SoDoesAnEndlessLoop) {
  SKIP_UNLESS_FAULTS_ARE_ALLOWED();
  EXPECT_TRUE(fails(1, "did not end",
                    export_with("for (; blockIdx.x == 0;) __nanosleep(100);", ":no-checks=1")));
}

}  // namespace
}  // namespace filterscope::test
