#include "cli/reports.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/limits.hpp"
#include "detect/inference/onnx_session.hpp"
#include "filters/metrics/kernel_profile.hpp"
#include "filters/runtime/registry.hpp"

namespace filterscope {
namespace {

using Json = nlohmann::ordered_json;

Json quality_fields(const RunStats::Quality& quality) {
  constexpr double kIdentical = 100;  // JSON has no infinity.
  return {{"psnr", quality.psnr ? Json(std::min(*quality.psnr, kIdentical)) : Json()},
          {"ssim", quality.ssim ? Json(*quality.ssim) : Json()},
          {"noise", quality.noise}};
}

const char* name_of(std::optional<PresentPath> present) {
  if (!present) return "none";
  return *present == PresentPath::interop ? "interop" : "host";
}

std::string kernels_table(Backend& backend) {
  constexpr const char* kRow = "{:<11}{:<21}{:>9}{:>7}{:>11}{:>10}{:>11}{:>8}{:>7}\n";
  std::string table = "\nEach stage's kernels at its defaults, on a 1920x1080 frame:\n";
  table += fmt::format(kRow, "stage", "kernel", "grid", "block", "registers", "shared B",
                       "occupancy", "ms", "GB/s");
  for (const auto& [stage, launches] : profile_kernels(backend, {1920, 1080})) {
    for (const KernelLaunch& launch : launches) {
      table += fmt::format(kRow, stage, launch.name, describe(launch.grid), describe(launch.block),
                           launch.registers, launch.shared_bytes,
                           fmt::format("{:.0f}%", 100 * launch.occupancy),
                           fmt::format("{:.3f}", launch.milliseconds),
                           fmt::format("{:.0f}", launch.gigabytes_per_second()));
    }
  }
  return table;
}

}  // namespace

std::string info_report(const BackendChoice& choice) {
  std::string report;
  const auto add = [&](std::string_view label, std::string_view value) {
    report += fmt::format("{:<14}{}\n", label, value);
  };
  add("filterscope", FILTERSCOPE_VERSION);
  add("built for", FILTERSCOPE_WITH_CUDA ? "cuda, cpu" : "cpu");
  add("backend", name_of(choice.backend->kind()));
  add("device", choice.backend->device_name());
  for (const auto& [label, value] : describe(choice.backend->facts())) add(label, value);
  if (!choice.why_not_cuda.empty()) add("no CUDA", choice.why_not_cuda);
  add("networks", inference::describe_onnx_runtime(*choice.backend));
  add("OpenGL", describe_renderer());
  add("limits", fmt::format("{} pixels a side, {} megapixels, {} stages", kMaxFrameSide,
                            kMaxFramePixels / 1'000'000, kMaxStages));
  if (choice.backend->kind() == BackendKind::cuda) report += kernels_table(*choice.backend);
  return report;
}

std::string filters_report() {
  std::string report;
  const auto add = [&](std::string_view name, std::string_view summary,
                       std::span<const Param> params) {
    report += fmt::format("{}{}: {}\n", report.empty() ? "" : "\n", name, summary);
    for (const Param& param : params) {
      report += fmt::format("  {:<16}{} [{}]\n  {:<16}{}\n", param.key, param.allowed(),
                            to_text(param.initial()), "", param.help);
    }
  };
  for (const StageType& type : stage_types()) add(type.name, type.summary, type.params({}));
  add("Every stage", "These confine it; only blur and pixelate take the last.",
      region_params(find_stage_type("blur"), {}));
  add("--detect-option", "These tune the detectors and the tracker.", detection_params());
  return report;
}

std::string cameras_report(std::span<const Camera> cameras) {
  if (cameras.empty()) return "no camera is connected\n";
  std::string report;
  for (const Camera& camera : cameras) {
    const bool is_grey = !camera.modes.empty() && !camera.gives_colour();
    const bool is_default = !camera.modes.empty() && &camera == choose_camera(cameras);
    report += fmt::format("{}  {}{}{}\n", camera.path, camera.name, is_grey ? "  (no colour)" : "",
                          is_default ? "  (default)" : "");
    if (!camera.problem.empty()) report += fmt::format("  {}\n", camera.problem);
    const std::optional<CameraMode> best = choose_camera_mode(camera.modes, std::nullopt);
    for (const CameraMode& mode : camera.modes) {
      report += fmt::format("  {}{}\n", to_text(mode), mode == best ? "  (default)" : "");
    }
  }
  return report;
}

std::string stats_report(BackendKind backend, std::optional<PresentPath> present,
                         const RunStats& stats) {
  Json stages = Json::array();
  for (const RunStats::Stage& stage : stats.stages) {
    stages.push_back({{"name", stage.name}, {"median_ms", stage.median_ms}});
  }
  Json report{
      {"version", 1},           {"backend", name_of(backend)}, {"present", name_of(present)},
      {"frames", stats.frames}, {"dropped", stats.dropped},    {"fps", stats.fps},
      {"stages", stages}};
  if (present) report["redraws"] = stats.redraws;
  if (stats.latency_ms) report["latency_ms"] = *stats.latency_ms;
  report["measured"] = stats.measured;
  if (!stats.last_metrics) return report.dump(2) + "\n";

  report["compared"] = stats.compared;
  report["reference"] = stats.compared > 0 ? Json(stats.reference) : Json();
  report.update(quality_fields(stats.output));
  report["input"] = quality_fields(stats.input);
  // On one line, since indenting would give each count a line of its own.
  const auto& [red, green, blue, luma] = stats.last_metrics->shown.histogram.counts;
  const Json histogram{{"red", red}, {"green", green}, {"blue", blue}, {"luma", luma}};
  std::string text = report.dump(2, ' ', false, Json::error_handler_t::replace);
  return text.insert(text.rfind('\n'), ",\n  \"histogram\": " + histogram.dump()) + "\n";
}

std::string quality_report(const RunStats& stats) {
  const auto scores = [](const RunStats::Quality& quality) {
    return fmt::format("PSNR {:.2f} dB{}", quality.psnr.value_or(0),
                       quality.ssim ? fmt::format(", SSIM {:.4f}", *quality.ssim) : "");
  };
  if (stats.compared == 0) return "the reference has none of these frames, so there is no PSNR";
  const std::string shortfall = stats.compared < stats.measured
                                    ? fmt::format("; the reference has only {} of the {} frames",
                                                  stats.compared, stats.measured)
                                    : "";
  return fmt::format("{} (the input: {}){}", scores(stats.output), scores(stats.input), shortfall);
}

}  // namespace filterscope
