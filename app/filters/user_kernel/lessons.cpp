#include "filters/user_kernel/lessons.hpp"

#include <algorithm>
#include <array>

#include "backend/user_kernel/embedded.hpp"
#include "core/text.hpp"

namespace filterscope {

std::string Lesson::solution() const {
  std::string text(source);
  for (const auto& [before, after] : answer) text = replaced(std::move(text), before, after);
  return text;
}

std::span<const Lesson> lessons() {
  static const std::array all{
      Lesson{"Add two frames",
             "Vector addition: threads, blocks and the grid.",
             "add_frames.cu",
             as_text(embedded::lesson_add_frames()),
             {{"(a + b) / 2", "a - b + Color(128, 128, 128)"}}},
      Lesson{"RGB to grey",
             "Warps, and reads that coalesce.",
             "gray.cu",
             as_text(embedded::lesson_gray()),
             {{"out(x, y) =", "if ((blockIdx.x + blockIdx.y) % 2 == 0) out(x, y) ="}}},
      Lesson{"Mean filter",
             "Reading neighbours, and what to do at the border.",
             "mean.cu",
             as_text(embedded::lesson_mean()),
             {{"int dy = -r; dy <= r", "int dy = 0; dy <= 0"},
              {"((2 * r + 1) * (2 * r + 1))", "(2 * r + 1)"}}},
      Lesson{"Mean filter with a tile",
             "Shared memory, and a block that works together.",
             "mean_tiled.cu",
             as_text(embedded::lesson_mean_tiled()),
             {{"Color sum(0, 0, 0)", "Color least(255, 255, 255)"},
              {"sum += tile(threadIdx.x + i, threadIdx.y + j);",
               "{ const Color c = tile(threadIdx.x + i, threadIdx.y + j);"
               "least = {fminf(least.r, c.r), fminf(least.g, c.g), fminf(least.b, c.b)}; }"},
              {"sum / ((2 * r + 1) * (2 * r + 1))", "least"}}},
      Lesson{"Separable blur",
             "Two passes, as templates on the type of the pixels.",
             "separable_blur.cu",
             as_text(embedded::lesson_separable_blur()),
             {{"down(Input<Pixel> in,", "down(Input<Pixel> in, Original original,"},
              {"blur_line(in, x, y, 0, 1,", "2 * original(x, y) - blur_line(in, x, y, 0, 1,"}}},
      Lesson{"Reduction",
             "A block's sum in a few steps, with barriers and shuffles.",
             "reduction.cu",
             as_text(embedded::lesson_reduction()),
             {{"sums[t] += sums[t + step]", "sums[t] = max(sums[t], sums[t + step])"},
              {"sum += other", "sum = max(sum, other)"},
              {"float(sums[0]) / threads", "sums[0]"}}},
      Lesson{"Histogram",
             "Atomics, in shared memory and then in global.",
             "histogram.cu",
             as_text(embedded::lesson_histogram()),
             {{"void draw(", "void draw(Input<Color8> in, "},
              {"const int bar = 32LL * bins[256 * x / out.width] / out.width;",
               "int darker = 0; for (int i = level_of(in(x, y)); i >= 0; --i) darker += bins[i];"},
              {"if (out.height - y <= bar) out(x, y) = Color(255, 255, 255);",
               "out(x, y) = Color(255, 255, 255) * darker / (out.width * out.height);"}}},
      Lesson{"Non-local means",
             "The denoiser straight from its definition.",
             "nlm.cu",
             as_text(embedded::lesson_nlm()),
             {{"sum / total;",
               "Color(255, 255, 255) * total / ((2 * params.search + 1) * (2 * params.search + "
               "1));"}}},
      Lesson{"Slit-scan",
             "A 3D texture of earlier frames, sliced through time.",
             "slit_scan.cu",
             as_text(embedded::lesson_slit_scan()),
             {{"params.sideways ? float(x) / out.width : float(y) / out.height",
               "hypotf(x - out.width / 2, y - out.height / 2) / (out.width / 2.0f)"}}},
  };
  return all;
}

const Lesson* find_lesson(std::string_view file_name) {
  const auto found = std::ranges::find(lessons(), file_name, &Lesson::file_name);
  return found != lessons().end() ? &*found : nullptr;
}

const Lesson& starter_kernel() {
  static const Lesson starter{"New kernel", "One thread for each pixel, and one slider.",
                              "kernel.cu", as_text(embedded::lesson_starter())};
  return starter;
}

}  // namespace filterscope
