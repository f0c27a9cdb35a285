#include "filters/runtime/pipeline.hpp"

#include <gmock/gmock.h>

#include <set>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "filters/runtime/registry.hpp"

namespace filterscope {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ParseStage, KeepsTheDefaultsOfKeysThatAreNotGiven) {
  const StageConfig nlm = parse_stage("nlm:search=10");
  EXPECT_EQ(nlm.whole("search"), 10);
  EXPECT_EQ(nlm.whole("patch"), 2);
  EXPECT_EQ(nlm.number("strength"), 12);
  EXPECT_EQ(nlm.given().size(), 1U);
}

TEST(ParseStage, NamesTheCauseAndWhatIsAllowed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "unknown stage ''; the stages are denoise, nlm, blur"},
      {"smudge", "unknown stage 'smudge'; the stages are denoise, nlm, blur"},
      {"blur:size=3", "blur: unknown key 'size'; the keys are kind, radius, passes"},
      {"blur:3", "'3' is not of the form KEY=VALUE"},
      {"blur:radius=129", "blur: radius must be a number from 0 to 128, not '129'"},
      {"blur:radius=nan", "not 'nan'"},
      {"blur:radius=1:radius=2", "radius is given twice"},
      {"blur:radius=1.5:kind=box", "radius must be a whole number"},
      {"blur:kind=a\\:b", "gaussian or box, not 'a:b'"},
      {"blur:kind={}", "not '{}'"},
      {"nlm:search=0", "search must be a whole number from 1 to 20"},
  };
  for (const auto& wrong : cases) {
    EXPECT_THAT([&] { parse_stage(wrong.first); },
                ThrowsMessage<UsageError>(HasSubstr(wrong.second)));
  }
}

TEST(ParsePipeline, RefusesTooManyStages) {
  std::vector<std::string> stages(kMaxStages, "gray");
  EXPECT_EQ(std::ssize(parse_pipeline(stages)), kMaxStages);
  stages.emplace_back("gray");
  EXPECT_THROW(parse_pipeline(stages), UsageError);
}

TEST(StageConfig, ConformsItsValuesWhenAChoiceNarrowsThem) {
  StageConfig blur = parse_stage("blur:radius=2.7");
  blur.set("kind", "box");
  EXPECT_EQ(blur.number("radius"), 3);
  blur.reset();
  EXPECT_EQ(blur.choice("kind"), "gaussian");
}

TEST(StageConfig, EqualsItsCopyUntilEitherChanges) {
  const StageConfig blur = parse_stage("blur");
  StageConfig copy = blur;
  EXPECT_TRUE(copy == blur);
  copy.set("radius", 4.0);
  EXPECT_FALSE(copy == blur);
  EXPECT_EQ(copy.id(), blur.id());
  EXPECT_NE(parse_stage("blur").id(), blur.id());
}

TEST(Registry, DeclaresEveryParameterInFull) {
  for (const StageType& type : stage_types()) {
    std::set<std::string> keys;
    for (const Param& param : type.params({})) {
      SCOPED_TRACE(std::string(type.name) + ":" + param.key);
      EXPECT_TRUE(keys.insert(param.key).second);
      EXPECT_FALSE(param.label.empty());
      EXPECT_FALSE(param.help.empty());
      EXPECT_EQ(param.parse(to_text(param.initial())), param.initial());
    }
  }
}

}  // namespace
}  // namespace filterscope
