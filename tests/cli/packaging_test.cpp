// The completion and the man page read the program's output, so a change of wording can break them.
#include <sstream>

#include "filters/presets/preset.hpp"
#include "filters/runtime/registry.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAreArray;

std::string script(std::string_view name) {
  return source_dir() / "packaging" / name;
}

class Completion : public testing::Test, public Workplace {
 protected:
  // What Tab offers at the end of `arguments`.
  Words offers(const std::string& arguments) const {
    constexpr const char* kPressTab = R"(source "$1"
      COMP_LINE="filterscope $2" COMP_POINT=999 _filterscope "$0" "${2##*[ :=]}"
      for each in "${COMPREPLY[@]}"; do echo "$each"; done)";
    const Outcome outcome =
        run({.arguments = {"bash", "-c", kPressTab, built_program("filterscope"),
                           script("completion.bash"), arguments},
             .environment = {"XDG_CONFIG_HOME=" + path("settings")},
             .folder = path("")});
    EXPECT_EQ(outcome.err, "") << arguments;
    Words words;
    std::istringstream lines(outcome.out);
    for (std::string line; std::getline(lines, line);) words.push_back(line);
    return words;
  }
};

TEST_F(Completion, OffersOptionsAndTheirChoices) {
  EXPECT_THAT(offers("--list"), ElementsAre("--list-filters", "--list-cameras"));
  EXPECT_THAT(offers("--mirror --fil"), ElementsAre("--filter"));
  EXPECT_THAT(offers("--backend "), ElementsAre("auto", "cuda", "cpu"));
  EXPECT_THAT(offers("--backend=cu"), ElementsAre("cuda"));
  EXPECT_THAT(offers("--detect "), ElementsAre("motion", "faces"));
  EXPECT_THAT(offers("--frames "), IsEmpty());
}

TEST_F(Completion, OffersSourcesAndFilesTogether) {
  write_file(path("camping trip.mp4"), "");
  EXPECT_THAT(offers("-y cam"), ElementsAre("camera", "camping trip.mp4"));
}

TEST_F(Completion, OffersEveryStageAndKey) {
  Words names;
  for (const StageType& type : stage_types()) {
    const std::string name(type.name);
    names.push_back(name);
    const Words keys = offers("-f " + name + ":");
    for (const Param& param : type.params({})) EXPECT_THAT(keys, Contains(param.key + "="));
    EXPECT_THAT(keys, Contains("region="));
  }
  EXPECT_THAT(offers("-f "), UnorderedElementsAreArray(names));
  EXPECT_THAT(offers("-f blur:radius=3:ada"), ElementsAre("adaptive="));
  EXPECT_THAT(offers("-f nlm:ada"), IsEmpty());
  EXPECT_THAT(offers("--detect-option ho"), ElementsAre("hold="));
}

TEST_F(Completion, OffersTheValuesOfAKey) {
  EXPECT_THAT(offers("--filter blur:kind="), ElementsAre("gaussian", "box"));
  EXPECT_THAT(offers("--filter=blur:passes=2:region=b"), ElementsAre("boxes", "background"));
  EXPECT_THAT(offers("-f boxes:fps="), ElementsAre("0", "1"));
  EXPECT_THAT(offers("-f blur:radius="), IsEmpty());
  EXPECT_THAT(offers("-f unknown:"), IsEmpty());
}

TEST_F(Completion, OffersTheKeysThatAKernelDeclares) {
  const std::string lesson = source_dir() / "kernels/lessons/mean.cu";
  write_file(path("mean.cu"), read_file(lesson));
  EXPECT_THAT(offers("-f kernel:file=mean.cu:rad"), ElementsAre("radius="));
}

TEST_F(Completion, OffersPresetsAndKeepsTheirNamesAsText) {
  std::filesystem::create_directories(path("settings/filterscope/presets"));
  write_file(path("settings/filterscope/presets/my $(look).toml"), "");
  Words names{R"(my\ \$\(look\))", "settings"};
  for (const BuiltInPreset& preset : built_in_presets()) names.emplace_back(preset.name);
  EXPECT_THAT(offers("-p "), UnorderedElementsAreArray(names));
}

TEST(ManPage, HasTheOptionsAndEveryStage) {
  const Outcome page = run({.arguments = {script("man-page"), built_program("filterscope")}});
  ASSERT_TRUE(succeeds(page));
  EXPECT_THAT(page.out, AllOf(HasSubstr(".SH SYNOPSIS\nfilterscope [OPTIONS] [SOURCE]...\n"),
                              HasSubstr(".TP\n\\fB\\-o, \\-\\-output TARGET\\fR\n\\&Write every"),
                              HasSubstr(".TP\n\\fBkind\\fR  gaussian or box [gaussian]\n"),
                              HasSubstr(".SH EXIT STATUS\n0 for success"), Not(HasSubstr("\n\n"))));
  for (const StageType& type : stage_types()) {
    EXPECT_THAT(page.out, HasSubstr(".SS " + std::string(type.name) + "\n"));
  }
}

TEST(Library, InstallsAndItsExampleBuildsOutsideTheTree) {
  constexpr const char* kScript =
      R"(cmake --install "$0" --component library --prefix prefix >&2 && cp -r "$1" example &&
    cmake -S example -B out -GNinja -DCMAKE_PREFIX_PATH="$PWD/prefix" >&2 && cmake --build out >&2 && out/denoise)";
  const TempDir folder;
  const Outcome outcome =
      run({.arguments = {"sh", "-c", kScript,
                         std::filesystem::path(built_program("filterscope")).parent_path(),
                         source_dir() / "examples/denoise"},
           .folder = folder / ""});
  ASSERT_TRUE(succeeds(outcome));
  EXPECT_THAT(outcome.out, testing::MatchesRegex("before: 10\nafter: [0-4]\n"));
}

}  // namespace
}  // namespace filterscope::test
