#include "backend/user_kernel/warp_trace.hpp"

#include <algorithm>
#include <bit>

namespace filterscope::user_kernel {
namespace {

// The distinct pieces of `size` bytes that `count` lanes touch, from the lane `first` on.
std::vector<std::uint32_t> pieces_of(const Request& request, int size, int first = 0,
                                     int count = kWarpLanes) {
  std::vector<std::uint32_t> pieces;
  for (int lane = first; lane < first + count; ++lane) {
    if ((request.lanes >> lane & 1) == 0) continue;
    const std::uint32_t begin = request.offsets.at(lane);
    for (auto piece = begin / size; piece <= (begin + request.bytes - 1) / size; ++piece)
      pieces.push_back(piece);
  }
  std::ranges::sort(pieces);
  pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
  return pieces;
}

Cost sectors_of(const Request& request) {
  const auto bytes = std::ssize(pieces_of(request, request.bytes)) * request.bytes;
  const auto taken = std::ssize(pieces_of(request, kSectorBytes));
  return {taken, std::min(taken, ceil_div<std::int64_t>(bytes, kSectorBytes))};
}

// The banks serve as many lanes at once as can have a word of each. Lanes that ask for the same
// word share it, and those that ask one bank for different words take turns.
Cost turns_of(const Request& request) {
  const int lanes_at_once = kWarpLanes / ceil_div(request.bytes, kBankBytes);
  Cost cost;
  for (int first = 0; first + lanes_at_once <= kWarpLanes; first += lanes_at_once) {
    std::array<int, kBanks> words{};
    for (const auto word : pieces_of(request, kBankBytes, first, lanes_at_once))
      ++words.at(word % kBanks);
    const int turns = std::ranges::max(words);
    cost.taken += turns;
    cost.least += std::min(turns, 1);
  }
  return cost;
}

}  // namespace

void LineActivity::add_lanes(const LineActivity& other) {
  if (std::popcount(other.most) > std::popcount(most)) most = other.most;
  if (fewest == 0 || std::popcount(other.fewest) < std::popcount(fewest)) fewest = other.fewest;
}

Cost cost_of(const Request& request) {
  if (request.bytes == 0) return {};
  return request.space == Space::global ? sectors_of(request) : turns_of(request);
}

}  // namespace filterscope::user_kernel
