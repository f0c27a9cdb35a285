// Keeps the fuzz targets alive in a build that does not fuzz.
#include <gtest/gtest.h>

#include "core/finally.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

namespace filterscope::test {
namespace {

namespace fs = std::filesystem;

struct Target {
  const char* name;
  bool (*run)(std::string_view);
};

class Seeds : public testing::TestWithParam<Target> {};

TEST_P(Seeds, AreAcceptedAndKeepEveryPromiseWhereverTheyAreCut) {
  const fs::path seeds = source_dir() / "tests/fuzz/seeds";
  const Finally go_back([before = fs::current_path()] { fs::current_path(before); });
  fs::current_path(seeds / "declarations");

  ASSERT_FALSE(fs::is_empty(seeds / GetParam().name));
  for (const fs::directory_entry& seed : fs::directory_iterator(seeds / GetParam().name)) {
    const std::string text = read_file(seed);
    EXPECT_TRUE(GetParam().run(text)) << seed;
    for (std::size_t size = 0; size < text.size(); ++size) {
      EXPECT_NO_THROW(GetParam().run(text.substr(0, size))) << seed << ", cut at " << size;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Seeds,
                         testing::Values(Target{"boxes", fuzz::boxes}, Target{"cube", fuzz::cube},
                                         Target{"declarations", fuzz::declarations},
                                         Target{"preset", fuzz::preset},
                                         Target{"stage", fuzz::stage}),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace filterscope::test
