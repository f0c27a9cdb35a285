// What the window asks of each frame beyond the filtered picture, and what it gets.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/crop.hpp"
#include "filters/metrics/meter.hpp"
#include "filters/runtime/runner.hpp"

namespace filterscope {

// Runs of the pipeline with one stage replaced by each variant in turn.
struct VariantRequest {
  enum class Baseline : std::uint8_t { none, reference, first_variant };

  StageConfig::Id stage = 0;
  std::vector<StageConfig> variants;
  Crop crop;  // The whole picture is filtered, and this part is kept.
  Baseline baseline = Baseline::reference;

  bool operator==(const VariantRequest&) const = default;
};

struct VariantResult {
  std::shared_ptr<const Image> image;    // The crop; null if the variant failed.
  std::string problem;                   // Why it did.
  std::string remark;                    // The variant's.
  float milliseconds = 0;                // Of the variant alone.
  std::optional<Comparison> comparison;  // Of the whole picture with the baseline.
};

struct PreviewOptions {
  std::optional<StageConfig::Id> last_stage;  // Show this stage's output instead of the pipeline's.
  std::optional<Pipeline> pinned;             // Runs too, for comparison.
  std::optional<VariantRequest> trials;
  bool measures = false;
  bool lists_launches = false;

  bool operator==(const PreviewOptions&) const = default;
};

// The measures of one frame.
struct FrameMetrics {
  Measures input;
  Measures shown;
  std::string reference;  // For people; empty without one.
};

}  // namespace filterscope
