// A kernel's text with what one warp does on each line: which of its lanes are active, and under
// the line, what each access to memory costs.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "core/text.hpp"
#include "ui/panels/panels.hpp"

namespace filterscope {
namespace {

using user_kernel::AccessSite;
using user_kernel::kWarpLanes;
using user_kernel::LaneMask;
using user_kernel::Request;
using user_kernel::Space;

bool has_lane(LaneMask lanes, int lane) {
  return (lanes >> lane & 1) != 0;
}

std::uint32_t sector_of(const Request& request, int lane) {
  return request.offsets.at(lane) / user_kernel::kSectorBytes;
}
std::uint32_t word_of(const Request& request, int lane) {
  return request.offsets.at(lane) / user_kernel::kBankBytes;
}
std::uint32_t bank_of(const Request& request, int lane) {
  return word_of(request, lane) % user_kernel::kBanks;
}

float strip_width() {
  return kWarpLanes * px(3);
}

// A cell for each lane, at the left of a row.
void draw_lanes(const Rect& row, const auto& colour_of) {
  for (int lane = 0; lane < kWarpLanes; ++lane)
    fill({row.x + lane * px(3), row.y + px(3), px(2), row.height - px(6)}, colour_of(lane));
}

// Each sector has its own shade. In shared memory, the lanes that have to take turns stand out.
ImU32 lane_colour(const Request& request, int lane) {
  if (!has_lane(request.lanes, lane)) return colour::kLine;
  const user_kernel::Cost cost = cost_of(request);
  std::set<std::uint32_t> earlier_sectors;
  bool has_conflict = false;
  for (int other = 0; other < kWarpLanes; ++other) {
    if (!has_lane(request.lanes, other)) continue;
    if (sector_of(request, other) < sector_of(request, lane))
      earlier_sectors.insert(sector_of(request, other));
    has_conflict |= bank_of(request, other) == bank_of(request, lane) &&
                    word_of(request, other) != word_of(request, lane);
  }
  if (request.space == Space::shared)
    return has_conflict && cost.taken > cost.least ? colour::kWarning : colour::kAccent;
  return earlier_sectors.size() % 2 == 0 ? colour::kAccent : colour::kAccentSolid;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string cost_text(const AccessSite& site) {
  const user_kernel::Cost worst = cost_of(site.worst);
  const bool varies = site.total.taken != worst.taken * site.requests;
  const std::string mean =
      varies ? fmt::format(" ({:.1f} on average)", 1.0 * site.total.taken / site.requests) : "";
  if (site.worst.space == Space::global) {
    return counted(worst.taken, "sector") + mean +
           (worst.taken > worst.least ? fmt::format("; {} would do", worst.least) : "");
  }
  if (worst.taken == worst.least) return "no bank conflict";
  return fmt::format("{}-way bank conflict{}", ceil_div(worst.taken, worst.least), mean);
}

std::string addresses_text(const AccessSite& site) {
  std::uint32_t first = UINT32_MAX, last = 0;
  for (int lane = 0; lane < kWarpLanes; ++lane) {
    if (!has_lane(site.worst.lanes, lane)) continue;
    first = std::min(first, site.worst.offsets.at(lane));
    last = std::max(last, site.worst.offsets.at(lane) + site.worst.bytes - 1);
  }
  constexpr std::array kVerbs{"reads", "writes", "updates"};
  return fmt::format("{} {}, bytes {} to {}", kVerbs.at(static_cast<std::size_t>(site.kind)),
                     site.name.data(), first, last);
}

std::string lanes_text(const Request& request) {
  std::string lines;
  for (int lane = 0; lane < kWarpLanes; ++lane) {
    if (!has_lane(request.lanes, lane)) continue;
    const bool is_global = request.space == Space::global;
    lines += fmt::format("{}lane {}: byte {}, {} {}", lines.empty() ? "" : "\n", lane,
                         request.offsets.at(lane), is_global ? "sector" : "bank",
                         is_global ? sector_of(request, lane) : bank_of(request, lane));
  }
  return lines;
}

Rect next_row(int id, float height) {
  ImGui::PushID(id);
  ImGui::InvisibleButton("row", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), height});
  ImGui::PopID();
  return last_item_rect();
}

void draw_access(const AccessSite& site, std::string_view pass, const Rect& row, double indent) {
  const UseFont font(Font::small);
  fill(row, colour::kCard);
  Rect words{row.x + indent, row.y, row.width - indent - px(6), row.height};
  const std::string times = site.requests > 1 ? fmt::format(", {} times", site.requests) : "";
  if (site.kind == user_kernel::Access::texture) {
    return draw_text(fmt::format("{}fetches from the texture{}", pass, times), words,
                     colour::kMuted);
  }
  draw_lanes(row, [&](int lane) { return lane_colour(site.worst, lane); });
  const user_kernel::Cost worst = cost_of(site.worst);
  const std::string cost = cost_text(site);
  note_control(cost, row);
  draw_text(cost, words, worst.taken > worst.least ? colour::kWarning : colour::kGood,
            Align::right);
  words.width -= text_width(cost) + px(12);
  draw_text(fmt::format("{}{}{}", pass, addresses_text(site), times), words, colour::kMuted);
  tooltip(fmt::format("The costliest of {}, with {} for each lane",
                      counted(site.requests, "request"), counted(site.worst.bytes, "byte")),
          lanes_text(site.worst));
}

// Over all passes.
user_kernel::LineActivity activity_of(const user_kernel::WarpTrace& trace, int line) {
  user_kernel::LineActivity all;
  for (const user_kernel::LineActivity& each : trace.lines) {
    if (each.line != line) continue;
    all.runs += each.runs;
    all.add_lanes(each);
  }
  return all;
}

void draw_activity(const user_kernel::LineActivity& activity, const Rect& row) {
  draw_lanes(row, [&](int lane) {
    if (has_lane(activity.fewest, lane)) return colour::kGood;
    return has_lane(activity.most, lane) ? IM_COL32(48, 96, 72, 255) : colour::kLine;
  });
  const int most = std::popcount(activity.most), fewest = std::popcount(activity.fewest);
  tooltip(fmt::format(
              "{} of {} lanes are active",
              most == fewest ? std::to_string(most) : fmt::format("From {} to {}", fewest, most),
              kWarpLanes),
          fmt::format("The warp runs this line {}.", counted(activity.runs, "time")));
}

void draw_rows(std::string_view text, WarpInspection& warp,
               const std::function<bool(int)>& is_wrong) {
  const auto done = warp.job.latest();
  static const TracedWarp kNone;
  const TracedWarp& traced = done ? done->result : kNone;
  const UseFont font(Font::code);
  const double indent = strip_width() + text_width("999") + px(12);
  int id = 0;
  for (int number = 0; const std::string_view line : lines_of(text)) {
    const Rect row = inset(next_row(id++, ImGui::GetFontSize() + px(2)), px(4));
    const user_kernel::LineActivity activity = activity_of(traced.trace, ++number);
    const bool runs = activity.runs > 0;
    if (runs && !std::exchange(warp.has_scrolled, true)) ImGui::SetScrollHereY(0.05F);
    if (is_wrong(number)) fill(row, colour::kErrorLine);
    if (runs) draw_activity(activity, row);
    draw_text(std::to_string(number), {row.x, row.y, indent - px(8), row.height},
              is_wrong(number) ? colour::kError : colour::kFaint, Align::right);
    draw_text(replaced(std::string(line), "\t", "    "),
              {row.x + indent, row.y, row.width - indent, row.height},
              runs ? colour::kText : colour::kFaint);

    for (const AccessSite& site : traced.trace.accesses) {
      if (site.line != number) continue;
      const std::string pass = traced.passes.size() > 1 ? traced.passes.at(site.pass) + " " : "";
      draw_access(site, pass, inset(next_row(id++, px(20)), px(4)), indent);
    }
  }
}

}  // namespace

void draw_warp_listing(std::string_view text, WarpInspection& warp,
                       const std::function<bool(int)>& is_wrong, float height) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  fill({corner.x, corner.y, ImGui::GetContentRegionAvail().x, height}, colour::kField, px(6));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
  ImGui::BeginChild("listing", {0, height});
  draw_rows(text, warp, is_wrong);
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::Dummy({0, 0});
}

}  // namespace filterscope
