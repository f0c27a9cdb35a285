#include "filters/user_kernel/exercise.hpp"

#include <map>

#include "core/text.hpp"
#include "tests/filters/with_kernel.hpp"

namespace filterscope::test {
namespace {

class Exercises : public WithRunner {
 protected:
  ExerciseResult check(const std::string& file_name, const std::string& text) {
    write_file(folder_ / file_name, text);
    return check_exercise(parse_stage("kernel:file=" + folder_ / file_name), picture_, backend());
  }

  TempDir folder_;
  const Image picture_ = reference::noisy_scene({74, 40}, 1);
};
ON_EACH_BACKEND(Exercises);

// These answers follow the exercises' words, and share no code with the solutions.
TEST_P(Exercises, AcceptAnAnswerOfAnotherForm) {
  const std::map<std::string, std::pair<std::string, std::string>> answers{
      {"add_frames.cu", {"History<8> past", "c = c + Color(128, 128, 128) - past(x, y, 8);"}},
      {"gray.cu",
       {"Time",
        "const float v = (299 * c.r + 587 * c.g + 114 * c.b) / 1000;"
        "if (x / 32 % 2 == y / 8 % 2) c = Color(v, v, v);"}},
      {"mean.cu",
       {"Time", "c *= 0; for (int i = -4; i <= 4; ++i) c += in.mirrored(x + i, y) / 9;"}},
      {"mean_tiled.cu",
       {"Time",
        "for (int i = 0; i < 81; ++i) { Color d = in.mirrored(x + i % 9 - 4, y + i / 9 - 4);"
        "c = Color(min(c.r, d.r), min(c.g, d.g), min(c.b, d.b)); }"}},
      {"separable_blur.cu",
       {"Time",
        "Color s(0, 0, 0); float t = 0; for (int j = -12; j <= 12; ++j) for (int i = -12; "
        "i <= 12; ++i) { float w = expf(-(i * i + j * j) / 32.f); t += w;"
        "s += w * in.mirrored(x + i, y + j); } c = 2 * c - s / t;"}},
      {"reduction.cu",
       {"Time",
        "int v = 0; for (int i = 0; i < 256; ++i) { Color8 d = in.clamped(x / 32 * 32 + "
        "i % 32, y / 8 * 8 + i / 32); v = max(v, (d.r + d.g + d.b) / 3); } c = Color(v, v, v);"}},
      {"histogram.cu",
       {"Time",
        "auto level = [](Color8 d) { return (77 * d.r + 150 * d.g + 29 * d.b) >> 8; };"
        "float v = 0; for (int i = 0; i < 74 * 40; ++i) v += level(in(i % 74, i / 74)) <= "
        "level(c); v *= 255.f / (74 * 40); c = Color(v, v, v);"}},
      {"nlm.cu",
       {"Time",
        "float v = 0; for (int n = 0; n < 121; ++n) { float s = 0; for (int i = 0; i < 25; "
        "++i) { int u = x + i % 5 - 2, w = y + i / 5 - 2; Color d = in.mirrored(u, w) - "
        "in.mirrored(u + n % 11 - 5, w + n / 11 - 5); s += d.r * d.r + d.g * d.g + d.b * d.b; }"
        "v += expf(-s / 75 / 144) * 255 / 121; } c = Color(v, v, v);"}},
      {"slit_scan.cu",
       {"History<32> past",
        "c = past(x, y, 30 * sqrtf((x - 37) * (x - 37) + (y - 20) * (y - 20)) / 37);"}}};
  ASSERT_EQ(answers.size(), lessons().size());
  for (const auto& [name, answer] : answers) {
    const std::string text =
        replaced(kernel_doing("Color c = in(x, y);" + answer.second + "out(x, y) = c;"),
                 "Time time", answer.first);
    const ExerciseResult result = check(name, text);
    EXPECT_EQ(result.problem, "") << name;
    EXPECT_EQ(result.wrong_pixels, 0) << name;
  }
}

TEST_P(Exercises, MarkWhereAnAnswerIsWrong) {
  const std::string solution = find_lesson("mean.cu")->solution();
  const ExerciseResult result = check("mean.cu", replaced(solution, "out(x, y) = sum",
                                                          "if (x == 9 && y == 7) sum *= -1;"
                                                          "out(x, y) = sum"));
  ASSERT_EQ(result.problem, "");
  EXPECT_EQ(result.wrong_pixels, 1);
  EXPECT_EQ(std::pair(result.worst.x, result.worst.y), std::pair(9, 7));
  EXPECT_EQ(result.worst.answer, (Rgba{0, 0, 0, 255}));
  const Image marks = from_backend(result.differences);
  EXPECT_EQ(marks.view()(9, 7), (Rgba{255, 64, 64, 255}));
  EXPECT_EQ(marks.view()(8, 7).r, marks.view()(8, 7).g);

  EXPECT_THAT(check("mean.cu", kernel_doing("oops;")).problem, testing::HasSubstr("mean.cu:6: "));
  EXPECT_THAT(check("own.cu", solution).problem, testing::HasSubstr("no exercise"));
}

}  // namespace
}  // namespace filterscope::test
