// The Device tab: the processor, the path to the screen, and each kernel that a frame launches.
#include <fmt/core.h>

#include <array>

#include "ui/panels/panels.hpp"
#include "ui/widgets/number_format.hpp"

namespace filterscope {
namespace {

void draw_facts(const DeviceFacts& facts) {
  heading(facts.name, ImGui::CalcItemWidth());
  const UseFont font(Font::small);
  for (const auto& [name, value] : describe(facts)) {
    fact(name, value);
    tooltip(value);
  }
  fact("OpenGL", gl_renderer());
  tooltip(gl_renderer());
}

void draw_path(DeviceState& device, const RenderContext& render_context) {
  static const std::array<std::string, 2> kPaths{"Interop", "Host copy"};
  Presenter& presenter = render_context.presenter;
  heading("To the screen");
  auto chosen = static_cast<std::size_t>(presenter.path());
  if (segments("path", kPaths, chosen, ImGui::CalcItemWidth())) {
    device.attempt([&] { presenter.choose(static_cast<PresentPath>(chosen)); });
  }
  tooltip("With interop, CUDA writes OpenGL's texture. A host copy crosses the bus twice.");

  // A paused picture is presented again and again until its cost is known.
  if (!presenter.cost(presenter.path())) render_context.textures.forget();
  const UseFont font(Font::small);
  for (std::size_t i = 0; i < kPaths.size(); ++i) {
    const std::optional<double> cost = presenter.cost(static_cast<PresentPath>(i));
    fact(kPaths[i], cost ? time_text(*cost) + " a frame" : "not timed",
         cost ? colour::kText : colour::kMuted);
  }
  if (!presenter.why_host().empty())
    paragraph("No interop: " + presenter.why_host(), colour::kMuted, ImGui::CalcItemWidth());
}

void draw_launch(const KernelLaunch& launch, const GpuFacts& gpu) {
  heading(launch.name, ImGui::CalcItemWidth());
  const UseFont font(Font::small);
  draw_text(fmt::format("{:.3f} ms", launch.milliseconds), last_item_rect(), colour::kMuted,
            Align::right);
  fact("grid", fmt::format("{} blocks of {}", describe(launch.grid), describe(launch.block)));
  fact("registers", fmt::format("{} a thread", launch.registers));
  fact("shared memory", fmt::format("{:.1f} KB a block", launch.shared_bytes / 1024.0));
  fact("occupancy", fmt::format("{:.0f}%", 100 * launch.occupancy));
  tooltip(
      "The share of a multiprocessor's warps that its registers and shared memory let this kernel "
      "fill.");
  const double rate = launch.gigabytes_per_second();
  fact("bandwidth", fmt::format("{:.0f} GB/s, {:.0f}% of the peak", rate,
                                100 * rate / gpu.peak_gigabytes_per_second));
  tooltip(
      "The bytes that it must read and write, over its time. If this is low, something other than "
      "memory bounds it.");
}

}  // namespace

void draw_device(const EngineSnapshot& snapshot, DeviceState& device,
                 const RenderContext& render_context) {
  // The figures are refreshed twice a second, so that they can be read.
  DeviceSnapshot& seen = device.shown;
  const bool is_due = Clock::now() - seen.taken > std::chrono::milliseconds(500);
  if (is_due) {
    device.attempt([&] { seen.facts = render_context.backend.backend->facts(); });
    seen.taken = Clock::now();
  }
  if (snapshot.latest && (is_due || !snapshot.status.playing || snapshot.is_still())) {
    seen.launches.clear();
    for (const StageRun& stage : snapshot.latest->stages)
      std::ranges::copy(stage.launches, std::back_inserter(seen.launches));
  }

  card([&] { draw_facts(seen.facts); });
  card([&] { draw_path(device, render_context); });
  if (!seen.facts.gpu) {
    const UseFont font(Font::small);
    return paragraph(fmt::format("No CUDA kernels run: {}.", render_context.backend.why_not_cuda),
                     colour::kMuted);
  }
  for (int id = 0; const KernelLaunch& launch : seen.launches) {
    ImGui::PushID(id++);
    card([&] { draw_launch(launch, *seen.facts.gpu); });
    ImGui::PopID();
  }
}

}  // namespace filterscope
