// What a filter implements to become a stage.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "backend/backend.hpp"
#include "core/frame.hpp"
#include "core/param.hpp"
#include "kernels/noise_spectrum.hpp"
#include "kernels/resample.hpp"

namespace filterscope {

class StageConfig;

// What a stage has to say about one frame. Its card shows it.
struct StageReport {
  GivenValues chosen;   // For its automatic parameters.
  std::string remark;   // A few words: "noise 12.5", "compiling".
  std::string problem;  // Why it does not do what was asked, but carries on. May have many lines.
  std::optional<NoiseSpectrum> noise;  // In its input.

  // How its output differs from its input, which the stages after it must allow for.
  bool adds_transparency = false;
  Viewport viewport;  // The part of the input that the output shows.
};

// One stage's work on one frame.
struct StageCall {
  const StageConfig& config;
  const Frame& frame;  // For its time, boxes and mask; the pixels to read are `in`.
  const Image* in;
  Image* out;   // It has the size and format of `in`.
  Alpha alpha;  // Of `in` and `earlier`.
  Queue& queue;
  Backend& backend;
  StageReport& report;
  // Set while someone watches. A stage may then do slow preparations on a thread of its own and
  // call a copy of this from there to be run again, and may report a problem in place of throwing.
  // If it is empty the pixels are to be kept, so they must be right.
  const std::function<void()>& again;
  // The inputs before this one, the newest first and each aligned with it: as many as the stage
  // needs, once there are so many.
  std::span<const Image* const> earlier;
  std::stop_token stop;  // For work that leaves this thread. After a stop the pixels are not used.

  // Calls `launch(in, out, context)` with the views and the context that pick a kernel's overload.
  template <typename Launch>
  void dispatch(const Launch& launch) const {
    queue.dispatch(*in, *out, launch);
  }
  void pass_through() const { queue.copy(*in, *out); }
};

// What the runtime must supply, beyond a picture.
struct StageNeeds {
  bool boxes = false;
  bool faces = false;    // If nothing gives boxes, a detector of faces is to.
  bool person = false;   // The frame's mask.
  std::string backdrop;  // The path of one of the frame's backdrops.
  int earlier_frames = 0;
  bool eight_bits = false;  // It gets a narrowed copy of a deep picture.
};

// A running stage. It lives while its card is in the pipeline, so it can keep state.
class Stage {
 public:
  virtual ~Stage() = default;
  virtual void run(const StageCall& call) = 0;
};

struct StageType {
  std::string_view name;  // As -f spells it.
  std::string_view label;
  std::string_view summary;
  // An instance's parameters may depend on its files, choices and switches. It does not throw.
  std::vector<Param> (*params)(const GivenValues& given);
  std::unique_ptr<Stage> (*create)();
  // For a stage that hides detail by spreading pixels: raises its values until they hide a box with
  // this longer side.
  void (*strengthen)(StageConfig& config, float box_side) = nullptr;
  std::string_view strength_key;  // Unless this key is given, such a stage follows each box's size.
  StageNeeds (*needs)(const StageConfig& config) = [](const StageConfig&) { return StageNeeds{}; };
  bool runs_code = false;  // Its file is a program, so a preset that names one needs consent.
};

template <typename Implementation>
std::unique_ptr<Stage> create_stage() {
  return std::make_unique<Implementation>();
}

}  // namespace filterscope
