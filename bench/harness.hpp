// How every row of the benchmark is run: warm up, rotate noisy inputs, take medians, verify.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "filterscope/blur.hpp"
#include "filterscope/nlm.hpp"
#include "tests/reference/reference.hpp"

namespace benchmark {
class State;
}

namespace filterscope::bench {

inline constexpr Size k720p{1280, 720};
inline constexpr Size k1080p{1920, 1080};
inline constexpr Size k4k{3840, 2160};

// Filters one frame: enqueues it on a GPU, or does it on the CPU. The views are the back end's.
using Work = std::function<void(ConstImageView in, ImageView out)>;

// Given an input and our output on the host, says what is wrong, or returns an empty string.
using Verifier = std::function<std::string(ConstImageView in, ConstImageView out)>;

struct Peer {
  std::string name;
  Work work;
};

struct Trial {
  Work ours;
  Verifier verify;
  std::vector<Peer> peers;                 // The fastest is reported.
  std::optional<double> arithmetic_floor;  // Milliseconds. The floor is never below a copy's time.
};

// What a row must reach. A miss is reported and is no failure, since hardware varies.
struct Target {
  std::optional<double> milliseconds;
  std::optional<double> ratio;
};

struct Row {
  std::string name;  // It is prefixed with the back end's.
  BackendKind backend;
  Size size;
  Target target;
  std::function<Trial(Backend& backend, Queue& queue)> prepare;  // Not timed.
};

void add_row(Row row);
// For a row that does its own timing, and may throw Error.
void add_timed(const std::string& name, std::function<void(benchmark::State&)> time);

// Ends a row with an Error, and makes the program fail.
[[noreturn]] void reject_output(const std::string& fault);
bool has_rejected_output();

// One for all rows. Throws Error if there is none of this kind.
Backend& shared_backend(BackendKind kind);
// Says whether a row met its target.
std::string verdict(const Target& target, double milliseconds, double ratio);

// Checks that a whole frame is within one level of its float64 definition.
Verifier check_whole(const std::function<reference::ExactImage(ConstImageView)>& exact_of);
// Checks some pieces of a frame against `pixel_at(in, x, y)`, the float64 definition of one pixel.
Verifier check_pixels(
    double levels, const std::function<reference::ExactPixel(ConstImageView, int, int)>& pixel_at);

// Our kernel and its check against the float64 definition, with no peer yet.
Trial blur_trial(Queue& queue, const BlurParams& params);
Trial nlm_trial(Queue& queue, const NlmParams& params);

// "gaussian:6", "box:8x3"; "search:10/patch:3".
std::string describe(const BlurParams& params);
std::string describe(const NlmParams& params);

}  // namespace filterscope::bench
