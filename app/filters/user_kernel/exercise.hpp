// Compares a student's answer to a lesson's exercise with the right one.
#pragma once

#include <cstdint>
#include <stop_token>

#include "filters/runtime/pipeline.hpp"
#include "filters/user_kernel/lessons.hpp"

namespace filterscope {

struct ExerciseResult {
  std::string problem;  // Why there are no pictures.

  // Of the back end. The third is red where the others differ by more than a level.
  std::shared_ptr<const Image> answer;
  std::shared_ptr<const Image> solution;
  std::shared_ptr<const Image> differences;

  std::int64_t wrong_pixels = 0;
  struct Pixel {
    int x = 0;
    int y = 0;
    Rgba answer{};
    Rgba solution{};
  } worst;
};

// The lesson that a stage's file is a copy of, by its name; null if there is none.
const Lesson* lesson_of(const StageConfig& stage);

// Runs both, with the stage's values, on the middle of a picture on the host. For a lesson with a
// History, earlier frames are made by sliding that sideways. It does not throw.
ExerciseResult check_exercise(const StageConfig& stage, const Image& picture, Backend& backend,
                              const std::stop_token& stop = {});

}  // namespace filterscope
