#include "backend/user_kernel/cpu/monitor.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace filterscope::user_kernel {
namespace {

constexpr std::size_t kMostEventsOfALane = 1 << 17;

bool holds(std::span<const std::byte> outer, std::span<const std::byte> inner) {
  const auto offset = reinterpret_cast<std::uintptr_t>(inner.data()) -
                      reinterpret_cast<std::uintptr_t>(outer.data());
  return offset < outer.size() && inner.size() <= outer.size() - offset;
}

}  // namespace

Monitor::Monitor(const Library& library, const LineTable& lines, Plan plan)
    : library_(library), lines_(lines), plan_(std::move(plan)) {}

void Monitor::on_block_start(int threads) {
  threads_.resize(threads);
  dynamic_shared_ = library_.dynamic_shared();
  thread_locals_ = library_.thread_locals();
  regions_ = plan_.pictures;
  regions_.push_back({"shared", Space::shared, dynamic_shared_.first(plan_.dynamic_shared_bytes)});
  for (const Library::Variable& each : library_.shared_variables())
    regions_.push_back({each.name(), Space::shared, each.memory});
  for (const Library::Variable& each : library_.globals())
    regions_.push_back({each.name(), Space::global, each.memory});
}

void Monitor::on_thread_start(int thread, const void* stack_top) {
  thread_ = thread;
  threads_[thread].stack_top = static_cast<const std::byte*>(stack_top);
}

void Monitor::step(const void* code) {
  if (++steps_ > plan_.most_steps) throw Mistake{outermost_loop_.second, MistakeKind::loop};
  const LineTable::Position position = lines_.position_of(code);
  std::vector<Call>& frames = threads_[thread_].frames;
  if (position == 0 || frames.empty()) return;
  races_.judge();

  // Of the loops that still turn after half the steps, the outermost is the one that does not end.
  const int line = lines_.line_at(position);
  const LineTable::Position before = std::exchange(frames.back().latest_step, position);
  if (position <= before && steps_ > plan_.most_steps / 2) {
    const int head = std::min(line, lines_.line_at(before));
    outermost_loop_ = std::min(outermost_loop_, {static_cast<int>(frames.size()), head});
  }
  latest_line_ = line;
  log({position, static_cast<std::uint16_t>(frames.size())});
}

void Monitor::access(const void* code, const std::byte* at, std::size_t bytes, Access kind) {
  const auto* const stack = static_cast<const std::byte*>(__builtin_frame_address(0));
  if (holds({stack, threads_[thread_].stack_top}, {at, bytes})) return;
  LaneEvent place = place_of(code);
  if (place.position == 0) return;  // The kernel's arguments are being copied.
  place.access = kind;
  if (kind == Access::texture) return log(place);
  // No instruction moves more than this, so a larger struct takes several.
  constexpr std::size_t kWidest = RaceDetector::kWidestAccess;
  for (std::size_t done = 0; done < bytes; done += kWidest)
    check_piece(place, {at + done, std::min(bytes - done, kWidest)}, kind);
}

void Monitor::check_piece(LaneEvent place, std::span<const std::byte> piece, Access kind) {
  const int line = latest_line_ = lines_.line_at(place.position);
  const auto region = std::ranges::find_if(
      regions_, [&](const MemoryRegion& each) { return holds(each.memory, piece); });
  if (region == regions_.end()) {
    // What remains is constants, and the emulator's own variables, such as threadIdx.
    const bool is_built_in = holds(thread_locals_, piece) && !holds(dynamic_shared_, piece);
    if (is_built_in || holds(library_.segments(), piece)) return;
    throw Mistake{line, MistakeKind::pointer};
  }

  place.region = region - regions_.begin();
  place.bytes = piece.size();
  place.offset = piece.data() - region->memory.data();
  // A wider access may be that of a struct of several words, which need no more alignment.
  if (piece.size() == 4 && region->space == Space::global && place.offset % 4 != 0)
    throw Mistake{line, MistakeKind::pointer};
  if (region->space == Space::shared) races_.note(piece, kind, thread_, line);
  log(place);
}

LaneEvent Monitor::place_of(const void* code) const {
  const std::vector<Call>& frames = threads_[thread_].frames;
  LaneEvent place{lines_.position_of(code), static_cast<std::uint16_t>(frames.size())};
  while (place.position == 0 && place.depth > 0) place.position = frames[--place.depth].caller;
  return place;
}

void Monitor::log(const LaneEvent& event) {
  if (thread_ / kWarpLanes != plan_.logged_warp) return;
  std::vector<LaneEvent>& events = log_.at(thread_ % kWarpLanes);
  if (events.size() < kMostEventsOfALane) return events.push_back(event);
  is_log_full_ = true;
}

void Monitor::add_to(WarpTrace& trace, int pass) const {
  replay_in_lockstep(log_, lines_, regions_, pass, trace);
  trace.is_cut_short = trace.is_cut_short || is_log_full_ || is_out_of_steps();
}

}  // namespace filterscope::user_kernel
