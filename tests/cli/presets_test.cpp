// -p, --save-preset, and the files that stages read.
#include "cli/options.hpp"
#include "core/limits.hpp"
#include "filters/presets/preset.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kGray = "version = 1\n[[stage]]\nname = 'gray'\n";
constexpr const char* kNegative = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n";

Options options_of(const Words& words) {
  std::vector<const char*> argv{"filterscope"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  return std::get<Options>(parse_options(static_cast<int>(argv.size()), argv.data()));
}

class Presets : public testing::Test, public Workplace {
 protected:
  void SetUp() override { make("in.png", "testsrc2=size=64x48", {"-frames:v", "1"}); }

  Outcome discard(Words arguments) const {
    arguments.insert(arguments.end(), {"in.png", "-o", "null"});
    return filterscope(std::move(arguments));
  }

  Words stages_of(Words arguments) const {
    arguments.insert(arguments.end(), {"-y", "--stats", "stats.json", "--detect", "motion"});
    EXPECT_TRUE(succeeds(discard(std::move(arguments))));
    return stats().stages;
  }
};

TEST_F(Presets, GiveTheSamePixelsAfterTheirFolderHasMoved) {
  std::filesystem::create_directory(path("looks"));
  write_file(path("looks/a:b.cube"), kNegative);
  ASSERT_TRUE(succeeds(filterscope({"in.png", "-f", "noise:sigma=7.3", "-f", "nlm:strength=9.1",
                                    "-f", "lut:file=looks/a\\:b.cube", "-o", "first.png",
                                    "--save-preset", "looks/p.toml"})));
  std::filesystem::rename(path("looks"), path("moved"));
  ASSERT_TRUE(succeeds(filterscope({"in.png", "-p", "moved/p.toml", "-o", "second.png"})));
  EXPECT_EQ(read_file(path("first.png")), read_file(path("second.png")));
}

TEST_F(Presets, ComeBeforeTheFiltersAndInPlaceOfTheDefaults) {
  write_file(path("p.toml"), kGray);
  EXPECT_THAT(stages_of({"-f", "blur", "-p", "p.toml"}), ElementsAre("gray", "blur"));
  write_file(path("none.toml"), "version = 1");
  EXPECT_TRUE(options_of({"-p", path("none.toml")}).pipeline.empty());

  Words many{"-p", "p.toml"};
  many.resize(2 + kMaxStages, "-fgray");
  EXPECT_TRUE(fails(2, "past the limit of 32", discard(many)));
}

TEST_F(Presets, AreFoundByName) {
  for (const BuiltInPreset& preset : built_in_presets()) {
    EXPECT_EQ(options_of({"-p", std::string(preset.name)}).pipeline.size(), preset.stages.size());
  }
  const std::string own = path("home/.config/filterscope/presets");
  std::filesystem::create_directories(own);
  write_file(own + "/mine.toml", kGray);
  write_file(own + "/teaching.toml", kGray);
  EXPECT_THAT(stages_of({"-p", "mine"}), ElementsAre("gray"));
  EXPECT_THAT(stages_of({"-p", "teaching"}), ElementsAre("gray"));
  EXPECT_TRUE(fails(2, "background-blur, teaching, mine\n", discard({"-p", "yours"})));
  EXPECT_TRUE(fails(1, "cannot read yours.toml", discard({"-p", "yours.toml"})));
}

TEST_F(Presets, ForACallDenoiseAsTheBackEndAllows) {
  const Options call = options_of({"-p", "call", "-f", "gray"});
  EXPECT_EQ(suited_to(BackendKind::cpu, call).pipeline.front().type().name, "nlm");
  EXPECT_EQ(suited_to(BackendKind::cuda, call).pipeline.front().type().name, "denoise");
  EXPECT_EQ(suited_to(BackendKind::cuda, call).pipeline.back().type().name, "gray");
}

TEST_F(Presets, OfTheFirstVersionRun) {
  EXPECT_THAT(stages_of({"-p", source_dir() / "tests/fixtures/version-1.toml"}),
              ElementsAre("noise", "nlm", "blur", "pixelate", "lut", "boxes"));
}

TEST_F(Presets, WithAMistakeFailWithTheLine) {
  write_file(path("p.toml"), kGray + std::string("radius = 3"));
  EXPECT_TRUE(fails(1, "p.toml, line 4: gray: unknown key 'radius'", discard({"-p", "p.toml"})));
}

TEST_F(Presets, PrivacyFindsFacesUnlessSomethingElseGivesBoxes) {
  EXPECT_EQ(options_of({"in.png", "-p", "privacy"}).input.detection.detector, "faces");
  EXPECT_EQ(options_of({"in.png", "-p", "privacy", "--boxes", "a.txt"}).input.detection.detector,
            "");
  EXPECT_EQ(options_of({"in.png", "-p", "privacy", "--detect", "motion"}).input.detection.detector,
            "motion");
  EXPECT_EQ(options_of({"-p", "privacy"}).input.detection.detector, "");
}

TEST_F(Presets, KeepWhetherAStrengthFollowsTheBox) {
  for (const std::string stage :
       {"pixelate:region=boxes", "pixelate:region=boxes:size=16",
        "pixelate:region=boxes:adaptive=0", "pixelate:region=boxes:size=4:adaptive=1"}) {
    const Pipeline stages = parse_pipeline(Words{stage});
    write_file(path("p.toml"), preset_text(stages));
    EXPECT_EQ(read_preset(path("p.toml")).at(0).is_on("adaptive"), stages.at(0).is_on("adaptive"))
        << stage;
  }
}

TEST_F(Presets, AreReplacedOnlyWithOverwrite) {
  write_file(path("p.toml"), kGray);
  const Words update{"-p", "p.toml", "-f", "blur", "--save-preset", "p.toml"};
  EXPECT_TRUE(fails(1, "-y", discard(update)));
  EXPECT_EQ(read_file(path("p.toml")), kGray);
  stages_of(update);
  EXPECT_THAT(stages_of({"-p", "p.toml"}), ElementsAre("gray", "blur"));
}

TEST_F(Presets, ThatCouldNotBeSavedAreRefusedBeforeTheRun) {
  EXPECT_TRUE(
      fails(1, "no/p.toml", filterscope({"in.png", "-o", "o.png", "--save-preset", "no/p.toml"})));
  EXPECT_FALSE(has("o.png"));
}

TEST_F(Presets, GoToStandardOutput) {
  EXPECT_THAT(discard({"-p", "teaching", "--save-preset", "-"}).out, HasSubstr("name = \"nlm\""));
  EXPECT_TRUE(fails(2, "standard output", discard({"--stats", "-", "--save-preset", "-"})));
}

TEST_F(Presets, NoFileThatARunReadsIsReplaced) {
  write_file(path("p.toml"), kGray);
  write_file(path("a.cube"), kNegative);
  std::filesystem::create_directory(path("clean"));
  std::filesystem::copy(path("in.png"), path("clean/1.png"));
  for (const Words& call : {Words{"-p", "p.toml", "--stats", "./p.toml"},
                            Words{"-f", "lut:file=a.cube", "--save-preset", "a.cube"},
                            Words{"--reference", "clean/1.png", "--stats", "clean/1.png"},
                            Words{"--save-preset", "in.png"}}) {
    Words arguments = call;
    arguments.emplace_back("-y");
    EXPECT_TRUE(fails(2, "same file", discard(arguments))) << call[1];
  }
  for (const char* output : {"clean/1.png", "clean/%d.png"}) {
    EXPECT_TRUE(fails(2, "is the input",
                      filterscope({"in.png", "--reference", "clean", "-y", "-o", output})));
  }
  EXPECT_TRUE(fails(2, "same file",
                    filterscope({"in.png", "--reference", "clean/1.png", "-yoclean/1.png"})));
  EXPECT_TRUE(succeeds(discard({"--reference", "in.png"})));
}

TEST_F(Presets, AStageWithoutItsFileFailsBeforeTheRun) {
  for (const std::string stage : {"lut", "kernel"}) {
    EXPECT_TRUE(fails(2, stage + ": file is not given", discard({"-f", stage})));
    EXPECT_TRUE(fails(1, "cannot read gone", discard({"-f", stage + ":file=gone"})));
    EXPECT_TRUE(fails(1, "not a regular file", discard({"-f", stage + ":file=."})));
  }
  // The error names the missing file, and not the keys that it would have declared.
  EXPECT_TRUE(fails(1, "cannot read gone.cu", discard({"-f", "kernel:file=gone.cu:gain=2"})));
  const std::string kernel =
      "version = 1\n[[stage]]\nname = 'kernel'\nfile = 'gone.cu'\ngain = 2\n";
  write_file(path("p.toml"), kernel);
  EXPECT_TRUE(fails(1, "gone.cu: No such file", discard({"-p", "p.toml"})));
  write_file(path("p.toml"), kernel + "enabled = false");
  EXPECT_TRUE(succeeds(discard({"-p", "p.toml"})));
}

TEST_F(Presets, ThatRunCodeAreMarkedForTheWindowToAsk) {
  write_file(path("p.toml"), "version = 1\n[[stage]]\nname = 'kernel'\nenabled = false");
  EXPECT_TRUE(options_of({"-p", path("p.toml")}).preset_runs_code);
  EXPECT_FALSE(options_of({"-p", "teaching", "-f", "kernel"}).preset_runs_code);
}

TEST_F(Presets, TheWindowRestoresItsStagesUnlessTheCallSaysOtherwise) {
  EXPECT_TRUE(options_of({"in.png", "--save-preset", "p.toml"}).restores());
  for (const Words& call : {Words{"-f", "gray"}, Words{"-p", "teaching"}, Words{"--boxes", "b.txt"},
                            Words{"--detect", "motion"}, Words{"--frames", "1"}}) {
    EXPECT_FALSE(options_of(call).restores()) << call[0];
  }
}

}  // namespace
}  // namespace filterscope::test
