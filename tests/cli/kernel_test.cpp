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
  if (!FILTERSCOPE_WITH_CUDA) {
    EXPECT_TRUE(fails(1, "install the CUDA toolkit", filterscope({"--check-kernel", "good.cu"})));
    return;
  }
  const Outcome good = filterscope({"--check-kernel", "good.cu"});
  EXPECT_TRUE(succeeds(good));
  EXPECT_EQ(good.out + good.err, "");
  const Outcome bad = filterscope({"--check-kernel", "bad.cu"});
  EXPECT_EQ(bad.status, 1);
  EXPECT_EQ(bad.err,
            "bad.cu:3: identifier \"oops\" is undefined\nfilterscope: bad.cu does not compile\n");
}

TEST_F(CheckKernel, NeedsAFile) {
  EXPECT_TRUE(fails(1, "cannot read none.cu", filterscope({"--check-kernel", "none.cu"})));
}

// Mistakes that a trial on the first frame cannot find.
class LateMistake : public ProgramOnBackend {
 protected:
  Outcome export_with(const std::string& mistake) {
    write_file(path("late.cu"), kernel_doing("if (time.frame == 3) " + mistake));
    return filterscope({"demo", "-f", "kernel:file=late.cu", "--frames", "9", "-o", "null"});
  }
};
ON_ONE_BACKEND(LateMistake, cuda);

TEST_P(LateMistake, AFaultEndsAnExportWithOneLine) {
  SKIP_UNLESS_FAULTS_ARE_ALLOWED();
  EXPECT_TRUE(
      fails(1, "illegal memory access", export_with("*(int*)(16ULL + 4 * blockIdx.x) = 1;")));
}

TEST_P(LateMistake, SoDoesAnEndlessLoop) {
  SKIP_UNLESS_FAULTS_ARE_ALLOWED();
  EXPECT_TRUE(fails(1, "did not end", export_with("for (; blockIdx.x == 0;) __nanosleep(100);")));
}

}  // namespace
}  // namespace filterscope::test
