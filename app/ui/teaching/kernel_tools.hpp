// The work behind the two views of a user's kernel: that of a warp, and the check of an exercise.
#pragma once

#include "filters/user_kernel/exercise.hpp"
#include "filters/user_kernel/warp_tracer.hpp"
#include "ui/teaching/latest_job.hpp"

namespace filterscope {

struct KernelRequest {
  StageConfig stage;
  user_kernel::Sample sample;
  int x = 0;  // The pixel whose warp is traced.
  int y = 0;

  user_kernel::ThreadChoice thread() const { return {x, y, block()}; }
  Size block() const { return {stage.whole("block_x"), stage.whole("block_y")}; }
  bool operator==(const KernelRequest& other) const {
    return stage == other.stage && sample.picture == other.sample.picture && x == other.x &&
           y == other.y;
  }
};

struct WarpInspection {
  explicit WarpInspection(std::function<void()> wake)
      : job(
            [](const std::stop_token& stop) {
              return [tracer = std::make_shared<WarpTracer>(stop)](const KernelRequest& request) {
                return tracer->trace(request.stage, request.sample, request.x, request.y);
              };
            },
            std::move(wake)) {}

  LatestJob<KernelRequest, TracedWarp> job;
  bool is_held = false;                // The pixel does not follow the pointer.
  bool has_scrolled = false;           // The listing, to the first line that the warp runs.
  std::weak_ptr<const Image> sampled;  // The back end's image that the sample is a copy of.
  Clock::time_point sampled_at;
};

// Each of the two exists while its view is shown.
struct KernelTools {
  std::function<void()> wake;  // Makes the window draw again.
  std::optional<WarpInspection> warp;
  std::optional<LatestJob<KernelRequest, ExerciseResult>> check;
};

}  // namespace filterscope
