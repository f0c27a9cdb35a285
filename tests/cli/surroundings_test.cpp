// Neither the names of files nor the user's locale changes a result.
#include <fmt/core.h>

#include <regex>

#include "tests/detect/tiny_onnx.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string escaped(const std::string& text, const char* special, const char* spelling) {
  return std::regex_replace(text, std::regex(special), spelling);
}

class Surroundings : public testing::Test, public Workplace {
 protected:
  void succeed(Words arguments) const {
    Command call = command(std::move(arguments));
    call.environment.insert(call.environment.end(), environment_.begin(), environment_.end());
    EXPECT_TRUE(succeeds(run(call))) << testing::PrintToString(call.arguments);
  }

  // Uses each option that takes a path, with names that start with `stem`. Returns what was made.
  Words results_with(const std::string& stem) const {
    const auto file = [&](const char* ending) { return stem + ending; };
    const auto target = [&](const char* ending) { return escaped(stem, "%", "%%") + ending; };
    fs::create_directories(path(file("-labels")));
    if (!has("clip.mkv")) make("clip.mkv", "testsrc2=s=64x48", {"-frames:v", "2", "-c:v", "ffv1"});
    fs::copy(path("clip.mkv"), path(file(".mkv")));
    write_file(path(file(".txt")), "1,1,5.5,5,20,20,0.75\n");
    write_file(path(file(".names")), "çiçek\n");
    write_file(path(file(".cube")), "LUT_1D_SIZE 2\n0.9 0.8 0.7\n0.1 0.2 0.3\n");
    write_file(path(file(".onnx")), tiny_onnx({{{{1, 63, 7}, {16, 12, 8, 16, 0.9F, 0.1F, 0.8F}}}}));
    write_file(path(file("-labels/0001.txt")), "0 0.5 0.5 0.25 0.25\n");

    succeed({file(".mkv"),
             "--reference",
             file(".mkv"),
             "--boxes",
             file(".txt"),
             "--names",
             file(".names"),
             "-f",
             "lut:file=" + escaped(file(".cube"), ":", "\\:"),
             "-f",
             "blur:radius=1.5",
             "-f",
             "boxes",
             "--save-boxes",
             file("-out.json"),
             "--save-preset",
             file(".toml"),
             "--stats",
             file("-stats.json"),
             "-o",
             target("-out.mkv")});
    succeed({file("-out.mkv"), "-p", file(".toml"), "-o", target("-frames/%04d.png")});
    succeed({file("-frames"), "--boxes", file("-labels"), "--save-boxes", file("-out.txt"),
             "--frames=1", "-o", target("-one.png")});
    succeed({file("-one.png"), "--detect", file(".onnx"), "--save-boxes", file("-found.txt"), "-o",
             target("-last.png")});
    EXPECT_EQ(stats(file("-stats.json")).frames, 2);

    Words made;
    for (const char* ending :
         {"-out.json", "-out.txt", "-found.txt", "-frames/0002.png", "-last.png"}) {
      made.push_back(read_file(path(file(ending))));
      EXPECT_NE(made.back(), "") << file(ending);
    }
    return made;
  }

  Words environment_;
};

TEST_F(Surroundings, EveryPathMayHaveAnyCharacter) {
  const Words plain = results_with("plain");
  for (const char* stem :
       {"a b, c=d", "file:12:30", "100% %d %03d %s", "Größe 猫/é {} [*] 'it\"s'"}) {
    EXPECT_TRUE(results_with(stem) == plain) << stem;
  }
}

TEST_F(Surroundings, SoMayTheNameOfAKernel) {
  const std::string name = "é 50%d \"a:b\".cu";
  write_file(path(name), "// @int size = 3 [0, 9]\n// @oops\n");
  EXPECT_THAT(filterscope({"--check-kernel", name}).err, HasSubstr(name + ":2: @oops"));
  EXPECT_TRUE(fails(2, "from 0 to 9",
                    filterscope({"-f", "kernel:size=10:file=" + escaped(name, ":", "\\:")})));
  EXPECT_TRUE(fails(2, "\\:", filterscope({"-f", "kernel:file=" + name})));
}

TEST_F(Surroundings, ALocaleWithADecimalCommaChangesNothing) {
  run({{"localedef", "-i", "de_DE", "-f", "UTF-8", path("de_DE.UTF-8")}});
  const Words german{"LOCPATH=" + path(""), "LC_ALL=de_DE.UTF-8"};
  if (run({{"locale", "decimal_point"}, german}).out != ",\n") {
    GTEST_SKIP() << "the package `locales` is not installed";
  }
  const Words plain = results_with("plain");
  environment_ = german;
  EXPECT_TRUE(results_with("other") == plain);
  EXPECT_THAT(read_file(path("other.toml")), HasSubstr("radius = 1.5\n"));

  Command call = command({"-f", "blur:radius=1,5", "-o", "null"});
  call.environment.insert(call.environment.end(), german.begin(), german.end());
  EXPECT_TRUE(fails(2, "not '1,5'", run(call)));
}

}  // namespace
}  // namespace filterscope::test
