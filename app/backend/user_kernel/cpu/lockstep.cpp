#include "backend/user_kernel/cpu/lockstep.hpp"

#include <map>
#include <tuple>

namespace filterscope::user_kernel {
namespace {

// Where lanes have parted, those that are furthest behind go first: those in a deeper call, and
// then those earlier in the code. So all meet again after an `if` or a loop, as they do on a GPU.
auto turn_of(const LaneEvent& event) {
  return std::tuple(-event.depth, event.position, event.access, event.region, event.bytes);
}

class Lockstep {
 public:
  Lockstep(const LineTable& lines, std::span<const MemoryRegion> regions)
      : lines_(lines), regions_(regions) {}

  void replay(const WarpLog& log) {
    std::array<std::span<const LaneEvent>, kWarpLanes> rest;
    std::ranges::copy(log, rest.begin());
    while (const LaneEvent* const next = furthest_behind(rest)) {
      Request request{.bytes = next->bytes};
      for (int lane = 0; std::span<const LaneEvent> & events : rest) {
        if (!events.empty() && turn_of(events.front()) == turn_of(*next)) {
          request.lanes |= 1U << lane;
          request.offsets.at(lane) = events.front().offset;
          events = events.subspan(1);
        }
        ++lane;
      }
      if (next->access) {
        add_request(*next, *next->access, request);
      } else {
        LineActivity& block = basic_blocks_[next->position];
        ++block.runs;
        block.add_lanes({.most = request.lanes, .fewest = request.lanes});
      }
    }
  }

  void add_to(WarpTrace& trace, int pass) const {
    std::map<int, LineActivity> by_line;
    for (const auto& [position, block] : basic_blocks_) {
      for (const int line : lines_.lines_from(position)) {
        LineActivity& activity = by_line.try_emplace(line, LineActivity{pass, line}).first->second;
        activity.runs = std::max(activity.runs, block.runs);
        activity.add_lanes(block);
      }
    }
    for (const auto& [line, activity] : by_line) trace.lines.push_back(activity);
    for (const auto& [key, site] : sites_) trace.accesses.emplace_back(site).pass = pass;
  }

 private:
  static const LaneEvent* furthest_behind(std::span<const std::span<const LaneEvent>> rest) {
    const LaneEvent* found = nullptr;
    for (const std::span<const LaneEvent> events : rest) {
      if (!events.empty() && (found == nullptr || turn_of(events.front()) < turn_of(*found)))
        found = &events.front();
    }
    return found;
  }

  void add_request(const LaneEvent& event, Access kind, Request request) {
    const int line = lines_.line_at(event.position);
    AccessSite& site = sites_[{line, kind, event.region, event.bytes}];
    if (kind != Access::texture) request.space = regions_[event.region].space;
    const Cost cost = cost_of(request);
    if (site.requests++ == 0) {
      site = {.line = line, .kind = kind, .requests = 1, .worst = request};
      if (kind != Access::texture)
        regions_[event.region].name.copy(site.name.data(), site.name.size() - 1);
    } else if (cost.taken > cost_of(site.worst).taken) {
      site.worst = request;
    }
    site.total.taken += cost.taken;
    site.total.least += cost.least;
  }

  const LineTable& lines_;
  std::span<const MemoryRegion> regions_;
  std::map<LineTable::Position, LineActivity> basic_blocks_;
  std::map<std::tuple<int, Access, int, int>, AccessSite> sites_;
};

}  // namespace

void replay_in_lockstep(const WarpLog& log, const LineTable& lines,
                        std::span<const MemoryRegion> regions, int pass, WarpTrace& trace) {
  Lockstep lockstep(lines, regions);
  lockstep.replay(log);
  lockstep.add_to(trace, pass);
}

}  // namespace filterscope::user_kernel
