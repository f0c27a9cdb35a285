#include "backend/user_kernel/cpu/emulator.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace filterscope::user_kernel {
namespace {

constexpr std::size_t kMostStaticSharedBytes = 48 << 10;

// Of the traced build, which takes about 30 ms for a million.
constexpr std::int64_t kStepsOfAWarpsTrial = 1'000'000;
constexpr std::int64_t kStepsOfABlocksTrial = 10'000'000;
constexpr std::int64_t kStepsToFindALine = 20'000'000;
constexpr std::int64_t kStepsOfATrace = 50'000'000;

Index index_of(Size size) {
  return {static_cast<unsigned>(size.width), static_cast<unsigned>(size.height)};
}

Index grid_of(const Work& work) {
  const Size block = work.settings.block;
  return index_of({ceil_div(work.in.width, block.width), ceil_div(work.in.height, block.height)});
}

std::vector<Index> all_blocks(const Work& work) {
  const Index grid = grid_of(work);
  std::vector<Index> blocks;
  for (unsigned y = 0; y < grid.y; ++y) {
    for (unsigned x = 0; x < grid.x; ++x) blocks.push_back({x, y});
  }
  return blocks;
}

BlockWork block_work(const Library& library, const Work& work, const PassCall& call) {
  return {&library,
          library.pass(call.index),
          call.arguments,
          {.block_size = index_of(work.settings.block),
           .grid_size = grid_of(work),
           .shared_bytes = static_cast<unsigned>(work.settings.shared_bytes)}};
}

MemoryRegion region_of(std::string name, Plane plane) {
  const std::size_t bytes = std::size_t{1} * plane.pitch * plane.height;
  return {std::move(name), Space::global, {reinterpret_cast<const std::byte*>(plane.data), bytes}};
}

// Keeps the one that is to be reported.
void keep_gravest(std::optional<Mistake>& kept, const std::optional<Mistake>& other) {
  if (other && (!kept || other->kind < kept->kind)) kept = other;
}

}  // namespace

std::optional<Mistake> Emulator::run(const Work& work) {
  return run_steps(work, [&](const Step& step) { return run_optimised(step, all_blocks(work)); });
}

std::optional<Mistake> Emulator::try_out(const Work& work) {
  const int width = work.in.width, height = work.in.height;
  const Size size = work.settings.block;
  return run_steps(work, [&](const Step& step) {
    std::optional<Mistake> found;
    std::vector<Index> blocks;
    for (const ThreadChoice thread :
         {ThreadChoice(0, 0, size), {width / 2, height / 2, size}, {width - 1, height - 1, size}}) {
      keep_gravest(found,
                   run_traced(step, thread,
                              shares_memory(work) ? kStepsOfABlocksTrial : kStepsOfAWarpsTrial));
      if (is_fatal(found)) return found;
      if (blocks.empty() || blocks.back().x != thread.block.x || blocks.back().y != thread.block.y)
        blocks.push_back(thread.block);
    }
    // The next pass needs all that this one writes.
    keep_gravest(found, run_optimised(step, step.is_last() ? blocks : all_blocks(work)));
    return found;
  });
}

WarpTrace Emulator::trace(const Work& work, ThreadChoice thread) {
  WarpTrace trace;
  trace.mistake = run_steps(work, [&](const Step& step) {
    std::optional<Mistake> found = run_traced(step, thread, kStepsOfATrace, &trace);
    if (!is_fatal(found) && !step.is_last())
      keep_gravest(found, run_optimised(step, all_blocks(work)));
    return found;
  });
  return trace;
}

std::optional<Mistake> Emulator::run_steps(const Work& work, const RunStep& run_step) {
  if (work.settings.shared_bytes > kMostDynamicSharedBytes) {
    throw Error(fmt::format(
        "the kernel needs {} bytes of shared memory, and the CPU gives a block {}, as a GeForce "
        "card does; make the block or the apron smaller",
        work.settings.shared_bytes, kMostDynamicSharedBytes));
  }
  load(work);
  if (const std::size_t bytes = traced_->static_shared_bytes(); bytes > kMostStaticSharedBytes) {
    throw Error(fmt::format(
        "the __shared__ variables take {} bytes, and a GPU allows {}; make them smaller", bytes,
        kMostStaticSharedBytes));
  }
  optimised_->mailbox().miss = traced_->mailbox().miss = kNoMiss;
  CpuContext& context = *this;
  PingPong pictures(*work.build, work.in.size(), context);
  std::optional<Mistake> found;
  run_passes(work, history_ ? &history_->view() : nullptr, pictures, context, [&](PassCall& call) {
    if (!is_fatal(found)) keep_gravest(found, run_step({work, call}));
  });
  keep_gravest(found, decode(std::min(optimised_->mailbox().miss, traced_->mailbox().miss)));
  std::fflush(stdout);  // The kernel's printf.
  return found;
}

void Emulator::load(const Work& work) {
  if (work.build != build_) {
    build_.reset();
    optimised_.emplace(work.build->binary, BlockRunner::runtime());
    traced_.emplace(work.build->checked, BlockRunner::runtime());
    lines_.emplace(traced_->find<LineTable::Entry>("filterscope_lines"));
    build_ = work.build;
  }
  const int earlier = build_->earlier_frames();
  if (earlier == 0) return history_.reset();
  if (!history_ || !history_->can_hold(work.in.size(), earlier))
    history_.emplace(work.in.size(), earlier);
  history_->put(work.in, work.past);
}

std::optional<Mistake> Emulator::run_optimised(const Step& step, std::vector<Index> blocks) {
  const auto [mistake, block] =
      grid_.run(block_work(*optimised_, step.work, step.call), std::move(blocks));
  if (!mistake || mistake->line != 0) return mistake;
  Monitor monitor = make_monitor(step, kStepsToFindALine, std::nullopt);
  const std::optional<Mistake> again = follow(step, block, std::nullopt, monitor);
  if (!again || !again->is_fatal()) return mistake;
  // The traced build may merely have run out of steps.
  return again->kind != MistakeKind::loop || mistake->kind == MistakeKind::loop ? again : mistake;
}

// If not, a warp does not depend on the rest of its block.
bool Emulator::shares_memory(const Work& work) const {
  return traced_->static_shared_bytes() > 0 || work.settings.shared_bytes > 0;
}

// Running out of steps is no mistake here.
std::optional<Mistake> Emulator::run_traced(const Step& step, ThreadChoice thread,
                                            std::int64_t most_steps, WarpTrace* trace) {
  const std::optional<int> warp = thread.warp();
  Monitor monitor = make_monitor(step, most_steps, trace != nullptr ? warp : std::nullopt);
  std::optional<Mistake> found =
      follow(step, thread.block, shares_memory(step.work) ? std::nullopt : warp, monitor);
  if (monitor.is_out_of_steps()) found.reset();
  keep_gravest(found, monitor.race());
  if (trace != nullptr) monitor.add_to(*trace, static_cast<int>(step.call.index));
  return found;
}

std::optional<Mistake> Emulator::follow(const Step& step, Index block, std::optional<int> only_warp,
                                        Monitor& monitor) {
  traced_->copy_globals_from(*optimised_);
  std::optional<Mistake> mistake =
      grid_.run(block_work(*traced_, step.work, step.call), {block}, &monitor, only_warp).mistake;
  if (mistake && mistake->line == 0) mistake->line = monitor.latest_line();
  return mistake;
}

Monitor Emulator::make_monitor(const Step& step, std::int64_t most_steps,
                               std::optional<int> logged_warp) {
  return {*traced_,
          *lines_,
          {{region_of("in", step.call.in.plane), region_of("out", step.call.out.plane),
            region_of("original", pixels_of(step.work.in).plane)},
           static_cast<std::size_t>(step.work.settings.shared_bytes),
           most_steps,
           logged_warp}};
}

std::byte* Emulator::scratch(std::size_t bytes) {
  if (scratch_.size() < bytes) scratch_ = Buffer::on_host(bytes);
  return scratch_.data();
}

}  // namespace filterscope::user_kernel
