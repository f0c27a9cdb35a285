// The picture on which a warp is chosen, with that warp's pixels and its block marked.
#include <fmt/core.h>

#include "ui/panels/canvas/overlays.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

// A moving picture is traced this often, so that the listing can be read.
constexpr std::chrono::milliseconds kSampleInterval{500};

void mark_warp(const KernelRequest& request, const ViewTransform& transform) {
  const Rect place = transform.placement();
  const double zoom = transform.zoom();
  const Size block = request.block();
  const user_kernel::ThreadChoice choice = request.thread();
  const double left = place.x + zoom * choice.block.x * block.width;
  const double top = place.y + zoom * choice.block.y * block.height;
  const int first = choice.warp() * user_kernel::kWarpLanes;
  const int end = std::min(first + user_kernel::kWarpLanes, block.width * block.height);
  const double side = std::max(zoom, 1.0);
  for (int thread = first; thread < end; ++thread) {
    const auto [row, column] = std::div(thread, block.width);
    fill({left + zoom * column, top + zoom * row, side, side},
         thread == choice.thread ? colour::kText : colour::kGood);
  }
  for (int out = 1; out <= px(2); ++out) {
    outline(inset({left, top, zoom * block.width, zoom * block.height}, -out, -out),
            colour::kAccent, 0);
  }
}

}  // namespace

void draw_warp_picture(const EngineSnapshot& snapshot, CanvasState& canvas,
                       const RenderContext& render_context, const Rect& area) {
  const UseFont font(Font::small);
  TextureCache& textures = render_context.textures;
  const Size size = snapshot.latest->before.image->size();
  const Point pointer{ImGui::GetMousePos().x, ImGui::GetMousePos().y};
  canvas.transform.arrange(area, size);
  capture_pointer(area);
  zoom_and_pan(canvas.transform, pointer);
  textures.renderer().draw(textures.picture_of(snapshot.latest->shown.image),
                           snapshot.latest->after.alpha, canvas.transform.placement(), area);
  const StageRun* const run = snapshot.watched_run(canvas.subject);
  if (run == nullptr) return;

  KernelTools& tools = render_context.kernel_tools;
  WarpInspection& warp = tools.warp ? *tools.warp : tools.warp.emplace(tools.wake);
  KernelRequest request = warp.job.asked().value_or(
      KernelRequest{.stage = *run->config, .x = size.width / 2, .y = size.height / 2});
  request.stage = *run->config;
  const std::optional<PixelPosition> at = pixel_under(canvas.transform, pointer, size);
  if (at && ImGui::IsItemHovered()) {
    if (was_clicked_without_drag()) warp.is_held = !warp.is_held;
    if (!warp.is_held) std::tie(request.x, request.y) = std::pair(at->x, at->y);
  }
  request.x = std::min(request.x, size.width - 1);
  request.y = std::min(request.y, size.height - 1);

  const bool is_due = !snapshot.status.playing || Clock::now() > warp.sampled_at + kSampleInterval;
  if (!request.sample.picture || request.sample.picture->size() != size ||
      (warp.sampled.lock() != run->in && is_due && !warp.job.is_busy())) {
    request.sample = {
        std::make_shared<Image>(textures.picture_of(run->in).framebuffer().download()),
        user_kernel::moment_of(snapshot.latest->before)};
    warp.sampled = run->in;
    warp.sampled_at = Clock::now();
  }
  warp.job.submit(request);

  mark_warp(request, canvas.transform);
  const user_kernel::ThreadChoice choice = request.thread();
  draw_chip(fmt::format("Block ({}, {}), warp {}, lane {}{}", choice.block.x, choice.block.y,
                        choice.warp(), choice.lane(), warp.is_held ? ", held" : ""),
            area.centre().x, area.bottom() - px(36), Align::centre);
}

}  // namespace filterscope
