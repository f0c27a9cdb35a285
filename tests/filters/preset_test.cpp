#include "filters/presets/preset.hpp"

#include <random>

#include "core/limits.hpp"
#include "filters/runtime/files.hpp"
#include "tests/filters/random_pipeline.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Pipeline parsed(const std::string& text) {
  return parse_preset(text, "p.toml");
}

StageConfig table_at(const std::string& path) {
  StageConfig config = parse_stage("lut");
  config.set("file", path);
  return config;
}

TEST(Preset, WritesValuesInTheirShortestForm) {
  StageConfig noise = parse_stage("noise:sigma=0.3:seed=100000");
  noise.enabled = false;
  EXPECT_THAT(preset_text({noise}), HasSubstr(R"(version = 1

[[stage]]
name = "noise"
enabled = false
sigma = 0.3
seed = 100000
region = "all"
shape = "rectangle"
margin = 8
)"));
}

TEST(Preset, BringsBackAnyPipelineExactly) {
  std::mt19937 random(1);
  for (int i = 0; i < 60; ++i) {
    Pipeline pipeline = random_pipeline(random);
    for (StageConfig& config : pipeline) config.enabled = random() % 2 == 0;
    const std::string text = preset_text(pipeline);
    EXPECT_TRUE(has_same_values(parsed(text), pipeline)) << text;
  }
}

TEST(Preset, TreatsAWrittenDefaultAsNotGiven) {
  EXPECT_EQ(parsed(preset_text({parse_stage("nlm:search=9")})).at(0).given(),
            (GivenValues{{"search", 9.0}}));
}

TEST(Preset, LeavesOutWhatAStageChoosesButKeepsADefaultThatWasAskedFor) {
  const StageConfig nlm = parse_stage("nlm:auto=1:search=5");
  const std::string text = preset_text({nlm});
  EXPECT_THAT(text, Not(HasSubstr("strength")));
  EXPECT_EQ(parsed(text).at(0).given(), nlm.given());
}

TEST(Preset, OpensTheFirstVersion) {
  const auto folder = std::filesystem::canonical(source_dir() / "tests/fixtures");
  Pipeline expected = parse_pipeline(std::vector<std::string>{
      "noise:sigma=12.5:seed=100000",
      "nlm:strength=9:search=4:patch=1:chroma=2:noise=10:falloff=0.5:mix=0.9",
      "blur:kind=box:radius=5:passes=2:region=background:shape=ellipse:margin=16:feather=12",
      "pixelate:size=10:region=boxes:adaptive=1", "gray", "lut", "kernel",
      "boxes:threshold=0.5:thickness=3:text=14:fill=0.1:palette=blend:labels=0:confidence=1"});
  expected[7].set("fps", true);
  expected[2].set("min_confidence", 0.3);
  expected[5].set("file", (folder / "warm.cube").string());
  expected[4].enabled = expected[6].enabled = false;
  EXPECT_TRUE(has_same_values(read_preset(folder / "version-1.toml"), expected));
}

TEST(Preset, ReadsAFileAsWindowsSavesItWithKeysInAnyOrder) {
  const TempDir folder;
  write_file(folder / "p.toml",
             "\xEF\xBB\xBF# r\xC3\xA9glage\r\nversion = 1\r\n[[stage]]\r\nradius = 4.0\r\n"
             "adaptive = 1\r\nkind = 'box'\r\nname = 'blur'");
  EXPECT_TRUE(has_same_values(read_preset(folder / "p.toml"),
                              {parse_stage("blur:kind=box:radius=4:adaptive=1")}));
}

TEST(Preset, NamesAMistakeWithItsLine) {
  const std::string blur = "version = 1\n[[stage]]\nname = 'blur'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {blur + "passes = 2\nsize = 3", "line 5: blur: unknown key 'size'; the keys are kind,"},
      {blur + "radius = 129", "line 4: blur: radius must be a number from 0 to 128, not '129'"},
      {blur + "radius = nan", "line 4: blur: radius must be a number"},
      {blur + "radius = 1.5\nkind = 'box'", "line 4: blur: radius must be a whole number"},
      {blur + "radius = '3'", "line 4: radius must be a number from 0 to 128, not \"3\""},
      {blur + "radius = [3]", "line 4: radius must be a number from 0 to 128, not a list"},
      {blur + "kind = 1", "line 4: kind must be gaussian or box, in quotes, not 1"},
      {blur + "enabled = 'no'", "line 4: enabled must be true or false, not \"no\""},
      {blur + "[[stage]]\nname = 'lut'\nfile = \"a\\u0000b\"",
       "line 6: lut: file must be the path"},
      {"version = 2e113", "line 1: this preset is of version 2e+113"},
      {"version = nan", "line 1: version must be 1, not nan"},
      {blur + "radius = 1,5", "line 4: this is not TOML"},
      {blur + "radius = 1\nradius = 2", "line 5: this is not TOML"},
      {blur + "[[stage]]\nname = 'smudge'", "line 5: unknown stage 'smudge'; the stages are"},
      {blur + "[[stage]]\nradius = 1", "line 4: this stage has no name"},
      {"version = 1\n[stage]\nname = 'blur'", "line 2: start each stage with [[stage]]"},
      {"version = 1\nradius = 3", "line 2: unknown key 'radius'"},
      {"version = 2\nlayers = 3", "line 1: this preset is of version 2"},
      {"version = '1'", "line 1: version must be 1, not \"1\""},
  };
  for (const auto& wrong : cases) {
    EXPECT_THAT(error_of([&] { parsed(wrong.first); }), StartsWith("p.toml, " + wrong.second));
  }
  EXPECT_THAT(error_of([] { parsed(""); }), HasSubstr("p.toml has no version"));
}

TEST(Preset, RefusesWhatIsPastALimit) {
  Pipeline pipeline(kMaxStages, parse_stage("gray"));
  EXPECT_EQ(parsed(preset_text(pipeline)).size(), pipeline.size());
  pipeline.push_back(pipeline.front());
  EXPECT_THAT(error_of([&] { parsed(preset_text(pipeline)); }), HasSubstr("past the limit of 32"));

  const TempDir folder;
  write_file(folder / "p.toml", std::string(kMaxPresetBytes + 1, '\n'));
  EXPECT_THAT(error_of([&] { read_preset(folder / "p.toml"); }), HasSubstr("limit of 1 MB"));

  std::string key = "a";
  while (key.size() < 16'000) key += "." + key;
  EXPECT_THAT(error_of([&] { parsed(key + " = 1"); }), HasSubstr("has no version"));
  while (key.size() < 500'000) key += "." + key;
  EXPECT_THAT(error_of([&] { parsed(key + " = 1"); }), HasSubstr("dots"));
}

TEST(Preset, NamesFilesInItsFolderSoThatTheyMoveWithIt) {
  const TempDir temporary;
  const auto root = std::filesystem::canonical(temporary.path());
  const std::string odd = "tables/a \"b\" \\n: \xC3\xA9\xE7\x8C\xAB\n.cube";
  const std::string text = preset_text(
      {table_at(root / "looks" / odd), table_at(root / "looks2/b.cube"), table_at("nearby.cube")},
      root / "looks");
  EXPECT_THAT(text, Not(HasSubstr((root / "looks/").string())));

  const Pipeline moved = parse_preset(text, "p.toml", "/elsewhere");
  EXPECT_EQ(files_of(moved.at(0)).at(0), "/elsewhere/" + odd);
  EXPECT_EQ(files_of(moved.at(1)).at(0), root / "looks2/b.cube");
  EXPECT_EQ(files_of(moved.at(2)).at(0), std::filesystem::current_path() / "nearby.cube");
  EXPECT_THAT(error_of([] { preset_text({table_at("\xE9.cube")}); }), HasSubstr("not UTF-8"));
}

TEST(Preset, FindsItsFilesThroughALinkToIt) {
  const TempDir folder;
  const auto fixtures = std::filesystem::canonical(source_dir() / "tests/fixtures");
  std::filesystem::create_symlink(fixtures / "version-1.toml", folder / "link.toml");
  EXPECT_EQ(files_of(read_preset(folder / "link.toml").at(5)).at(0), fixtures / "warm.cube");
}

TEST(Preset, KeepsTheValuesThatAKernelDeclaresWhateverTheirNames) {
  const TempDir folder;
  write_file(folder / "k.cu",
             "// @run k\n// @float amount = 0.5 [0, 2]\n// @bool enabled = true\n"
             "// @choice name [first, second]\n");
  const StageConfig kernel = parse_stage("kernel:amount=1.25:enabled=0:name=second:file=" +
                                         anchored(folder / "k.cu").string());
  const std::string text = preset_text({kernel}, folder.path());
  EXPECT_THAT(text, HasSubstr("file = \"k.cu\"\namount = 1.25\nown-enabled = false\n"));
  write_file(folder / "p.toml", text);
  EXPECT_TRUE(has_same_values(read_preset(folder / "p.toml"), {kernel}));
}

TEST(BuiltInPresets, SurviveBeingSaved) {
  EXPECT_EQ(built_in_presets().size(), 6U);
  for (const BuiltInPreset& preset : built_in_presets()) {
    const Pipeline stages = preset.pipeline(BackendKind::cuda);
    EXPECT_TRUE(has_same_values(parsed(preset_text(stages)), stages));
  }
}

}  // namespace
}  // namespace filterscope::test
