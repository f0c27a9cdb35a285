#include "filters/user_kernel/exercise.hpp"

#include <algorithm>

#include "core/temporary_folder.hpp"
#include "filters/runtime/runner.hpp"
#include "kernels/user_kernel/arguments.hpp"

namespace filterscope {
namespace {

// Small enough for a CPU. The grid overhangs it, and its middle is a whole pixel.
constexpr Size kCheckedSize{478, 270};
constexpr int kSlideOfAFrame = 3;  // Pixels.

// A stage of its own, with the values that the other has for the same keys.
StageConfig stage_like(const StageConfig& other, const std::string& file) {
  StageConfig stage(other.type());
  stage.set("file", file);
  for (const Param& param : other.params()) {
    const auto own = std::ranges::find(stage.params(), param.key, &Param::key);
    const bool is_shared = own != stage.params().end() && own->kind.index() == param.kind.index();
    if (is_shared && param.key != "file" && param.key != "region" && param.key != "no-checks")
      stage.set(param.key, other.value(param.key));
  }
  return stage;
}

std::shared_ptr<const Image> uploaded(const Image& picture, Backend& backend, Queue& queue) {
  const std::shared_ptr<Image> image = backend.acquire(picture.size());
  queue.ingest(RgbaPlane{picture.view()}, *image);
  queue.finish();
  return image;
}

Image slid(ConstImageView picture, int distance) {
  Image moved(picture.size());
  for (int y = 0; y < picture.height; ++y) {
    const Rgba* const row = picture.row(y);
    std::rotate_copy(row, row + distance % picture.width, row + picture.width, moved.view().row(y));
  }
  return moved;
}

// Fills in the counts of `result`, and returns the picture of the differences.
Image compare_answer(ConstImageView answer, ConstImageView solution, ExerciseResult& result) {
  Image marked(answer.size());
  int largest = 0;
  for (int y = 0; y < answer.height; ++y) {
    for (int x = 0; x < answer.width; ++x) {
      const Rgba a = answer(x, y), b = solution(x, y);
      const int gap = std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
      const auto dim = static_cast<std::uint8_t>((b.r + b.g + b.b) / 9);
      marked.view()(x, y) = gap > 1 ? Rgba{255, 64, 64, 255} : Rgba{dim, dim, dim, 255};
      result.wrong_pixels += gap > 1 ? 1 : 0;
      if (gap > largest) result.worst = {x, y, a, b};
      largest = std::max(largest, gap);
    }
  }
  return marked;
}

}  // namespace

const Lesson* lesson_of(const StageConfig& stage) {
  return find_lesson(std::filesystem::path(to_text(stage.value("file"))).filename().native());
}

ExerciseResult check_exercise(const StageConfig& stage, const Image& picture, Backend& backend,
                              const std::stop_token& stop) {
  const Lesson* const lesson = lesson_of(stage);
  if (lesson == nullptr) return {.problem = "This file is no lesson, so it has no exercise."};
  try {
    const TemporaryFolder folder;
    const Pipeline answer{stage_like(stage, to_text(stage.value("file")))};
    const Pipeline solution{stage_like(stage, folder.write("solution.cu", lesson->solution()))};
    const Size whole = picture.size();
    const Size size{std::min(whole.width / 2 * 2, kCheckedSize.width),
                    std::min(whole.height / 2 * 2, kCheckedSize.height)};
    const Crop middle =
        Crop{(whole.width - size.width) / 2, (whole.height - size.height) / 2, size}.within(whole);
    const bool has_history = lesson->source.find("History<") != std::string_view::npos;
    const int last = has_history ? user_kernel::kMaxHistory : 0;

    const std::unique_ptr<Queue> queue = backend.make_queue();
    Runner answer_runner(backend), solution_runner(backend);
    ExerciseResult result;
    for (int index = 0; index <= last; ++index) {
      const Image moved = slid(middle.of(picture.view()), kSlideOfAFrame * (last - index));
      const Frame frame{.image = uploaded(moved, backend, *queue),
                        .time = {.index = index, .pts = index}};
      result.answer = answer_runner.run(answer, frame, stop).frame.image;
      result.solution = solution_runner.run(solution, frame, stop).frame.image;
      if (stop.stop_requested()) return {.problem = "the check was stopped"};
    }
    const Image marked = compare_answer(queue->to_host(result.answer)->view(),
                                        queue->to_host(result.solution)->view(), result);
    result.differences = uploaded(marked, backend, *queue);
    return result;
  } catch (const std::exception& error) {
    return {.problem = error.what()};
  }
}

}  // namespace filterscope
