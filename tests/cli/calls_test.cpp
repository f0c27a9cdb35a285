// Reports, wrong calls and bad input.
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "filters/runtime/registry.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Calls : public testing::Test, public Workplace {};

Words stages_for(std::vector<const char*> arguments) {
  arguments.insert(arguments.begin(), "filterscope");
  const auto call = parse_options(static_cast<int>(arguments.size()), arguments.data());
  Words names;
  for (const auto& stage : std::get<Options>(call).pipeline) names.emplace_back(stage.type().name);
  return names;
}

TEST_F(Calls, DefaultStagesDependOnWhereThePictureGoes) {
  EXPECT_THAT(stages_for({}), ElementsAre("nlm", "blur", "boxes"));
  EXPECT_THAT(stages_for({"-o", "null"}), ElementsAre());
  EXPECT_THAT(stages_for({"-o", "null", "--boxes", "b.json"}), ElementsAre("boxes"));
  EXPECT_THAT(stages_for({"-f", "gray", "in.png", "--filter=blur", "-f", "gray"}),
              ElementsAre("gray", "blur", "gray"));
}

TEST_F(Calls, ReportsGoToStandardOutput) {
  for (const auto& [option, words] : {std::pair{"--version", "filterscope 0."},
                                      {"--help", "Exit status"},
                                      {"--info", "backend"}}) {
    const Outcome outcome = filterscope({option});
    EXPECT_TRUE(succeeds(outcome));
    EXPECT_THAT(outcome.out, HasSubstr(words));
    EXPECT_EQ(outcome.err, "");
  }
  EXPECT_TRUE(succeeds(filterscope({"--list-cameras"})));
  EXPECT_TRUE(fails(1, "standard output", run(shell(R"("$0" --help >/dev/full)"))));
}

TEST_F(Calls, TheListOfFiltersHasEveryKeyAndRange) {
  const std::string list = filterscope({"--list-filters"}).out;
  for (const StageType& type : stage_types()) {
    EXPECT_THAT(list, HasSubstr(std::string(type.name) + ":"));
    for (const Param& param : type.params({})) {
      EXPECT_THAT(list, testing::AllOf(HasSubstr(param.key), HasSubstr(param.allowed())));
    }
  }
}

TEST_F(Calls, TheManualHasEveryOption) {
  const std::string manual = read_file(source_dir() / "docs/command-line.md");
  const std::string help = filterscope({"--help"}).out;
  ASSERT_THAT(help, HasSubstr("--filter"));
  for (auto at = help.find("--"); at != std::string::npos; at = help.find("--", at + 2)) {
    EXPECT_THAT(manual, HasSubstr(help.substr(at, help.find_first_of(" \n", at) - at)));
  }
}

TEST_F(Calls, AWrongCallIsOneLineAndStatus2) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--blur"}, "--blur"},
      {{"a.png", "b.png"}, "a batch needs an output"},
      {{"-f"}, "--filter"},
      {{"-o", ""}, "--output is empty"},
      {{"-o", "a.png", "-o", "b.png"}, "--output"},
      {{"-f", "smudge"}, "the stages are"},
      {{"-f", "blur:radius=nan"}, "0 to 128"},
      {{"-f", "two\nlines{}%s"}, "two?lines{}%s"},
      {{"--frames", "0"}, "--frames must be a whole number from 1"},
      {{"--frames", "-3"}, "--frames must be"},
      {{"--quality", "101", "-o", "a.jpg"}, "0 to 100"},
      {{"--quality", "50"}, "add -o"},
      {{"--backend", "metal"}, "auto, cuda or cpu"},
      {{"camera", "--camera-mode", "big"}, "WxH"},
      {{"--camera-mode", "640x480"}, "needs a camera"},
      {{"-o", "null", "--screenshot", "a.png"}, "--window"},
      {{"-", "--boxes", "-"}, "both standard input"},
      {{"-o", "a.mkv", "--stats", "./a.mkv"}, "same file"},
      {{"-o", "a.png"}, "--frames 1"},
      {{"-o", "a.doc"}, "mp4"},
  };
  for (const auto& [arguments, words] : cases) {
    EXPECT_TRUE(fails(2, words, filterscope(arguments))) << testing::PrintToString(arguments);
  }
  EXPECT_THAT(contents(), testing::IsEmpty());
}

TEST_F(Calls, BadInputIsOneLineAndStatus1) {
  write_file(path("empty.png"), "");
  write_file(path("text.mp4"), "This is no video.\n");
  for (const char* name : {"missing.png", "empty.png", "text.mp4"}) {
    EXPECT_TRUE(fails(1, name, filterscope({name, "-o", "out.mkv"})));
  }
  EXPECT_TRUE(fails(1, "no.json", filterscope({"--boxes", "no.json", "-o", "out.mkv"})));
  EXPECT_FALSE(has("out.mkv") || has("out.partial.mkv"));
}

TEST_F(Calls, WithNoDisplayTheMessagePointsToAnOutput) {
  EXPECT_TRUE(fails(1, "-o", filterscope({})));
}

TEST_F(Calls, CudaThatCannotBeHadIsAnErrorOnlyIfAskedFor) {
  const auto without_gpu = [&](const std::string& wish) {
    Command call = command({"--backend", wish, "--frames=1", "-o", "null", "--stats=stats.json"});
    call.environment.emplace_back("CUDA_VISIBLE_DEVICES=");
    return run(call);
  };
  EXPECT_TRUE(fails(1, "--backend cpu", without_gpu("cuda")));
  ASSERT_TRUE(succeeds(without_gpu("auto")));
  EXPECT_EQ(stats().backend, "cpu");
}

TEST(ProgressLine, GivesTheRateAndTheTimeLeft) {
  const OutputProgress half{.frames = 150, .total = 300, .seconds = 75};
  EXPECT_EQ(progress_line(half, 79),
            "[############------------]  50%  150/300 frames  2.0 fps  1:15 left");
  EXPECT_EQ(progress_line(half, 20), " 50%  150/300 frames");
  EXPECT_EQ(progress_line({.frames = 7400, .seconds = 3700}, 79), "7400 frames  2.0 fps  1:01:40");
  EXPECT_EQ(progress_line({.frames = 4, .total = 3, .seconds = 1}, 79), "4 frames  4.0 fps  0:01");
  EXPECT_EQ(
      progress_line({.frames = 4, .total = 5, .seconds = 1, .batch = BatchProgress{2, 8, 0.25, 10}},
                    79),
      "[######------------------]  25%  file 3/8  4.0 fps  0:30 left");
}

TEST_F(Calls, OnlyATerminalGetsAProgressBar) {
  Command call = shell(R"(PROGRAM=$0 script -qec '"$PROGRAM" --frames 2 -o null' /dev/null)");
  EXPECT_THAT(run(call).out, HasSubstr("1/2 frames"));
  EXPECT_EQ(filterscope({"--frames", "2", "-o", "null"}).err, "");
}

}  // namespace
}  // namespace filterscope::test
