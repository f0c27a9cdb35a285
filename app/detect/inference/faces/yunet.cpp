#include "detect/inference/faces/yunet.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "detect/inference/faces/tile_runner.hpp"
#include "detect/overlap.hpp"

namespace filterscope::inference {
namespace {

// `outputs` are from a picture of the size `input`.
bool has_yunet_outputs(const std::vector<std::string>& names, std::span<const Tensor> outputs,
                       Size input) {
  return std::ranges::all_of(kYunetOutputs, [&](const YunetOutput& wanted) {
    const std::size_t place = std::ranges::find(names, wanted.name) - names.begin();
    if (place == names.size()) return false;
    const Table table(outputs[place]);
    return table.rows == wanted.cells(input) && table.columns == wanted.columns;
  });
}

struct Candidate {
  Box box;
  std::size_t tile;
};

// Of the boxes that several tiles gave for one face, keeps the best.
std::vector<Candidate> merge_tiles(std::vector<Candidate> candidates, float max_overlap) {
  constexpr float kSure = 0.7F;
  // A sure box from the first tile wins, so that a face keeps its shape from frame to frame.
  std::ranges::stable_sort(candidates, std::greater{}, [&](const Candidate& each) {
    const float confidence = each.box.confidence.value_or(0);
    return each.tile == 0 && confidence >= kSure ? confidence + 0.1F : confidence;
  });
  std::vector<Candidate> kept;
  for (const Candidate& each : candidates) {
    const auto is_duplicate = [&](const Candidate& better) {
      if (overlap(better.box, each.box) > max_overlap) return true;
      // A tile of the wrong scale or angle sees a part of a face, or the whole head.
      if (each.tile == better.tile || each.box.confidence >= kSure) return false;
      const float own = area(each.box), other = area(better.box);
      if (own < 5 * other) return shared_area(better.box, each.box) > 0.6F * std::min(own, other);
      // A far larger box may be a nearer face, but not with a sure one in its middle.
      return better.box.confidence >= kSure &&
             std::abs(better.box.center_x - each.box.center_x) < each.box.width / 4 &&
             std::abs(better.box.center_y - each.box.center_y) < each.box.height / 4;
    };
    if (std::ranges::none_of(kept, is_duplicate)) kept.push_back(each);
  }
  return kept;
}

class Yunet final : public Network {
 public:
  Yunet(std::unique_ptr<TileRunner> runner, std::optional<Size> fixed_input)
      : runner_(std::move(runner)), fixed_input_(fixed_input) {}

  std::vector<Box> find(ConstImageView picture, const Options& options) override {
    const Size input = input_for(picture.size());
    const std::vector<Tile> plan = plan_search(picture.size(), input, options.search);
    const std::set<std::size_t> chosen = choose_tiles(plan.size(), options.is_real_time);
    std::vector<Tile> tiles;
    tiles.reserve(chosen.size());
    for (const std::size_t place : chosen) tiles.push_back(plan[place]);
    const std::vector<std::vector<Box>> found = search(picture, tiles, input, options);

    std::vector<Candidate> candidates;
    std::vector<Box> in_first;
    for (auto in_tile = found.begin(); const std::size_t place : chosen) {
      const Tile& tile = plan[place];
      for (Box box : *in_tile++) {
        if (!tile.accepts(box)) continue;
        box = tile.to_picture(box, picture.size());
        // Few faces are not upright, so it takes more to believe in one.
        if (tile.degrees != 0) box.confidence = std::pow(box.confidence.value_or(0), 2.0F);
        if (box.confidence < options.min_confidence || shared_area(box, {0.5F, 0.5F, 1, 1}) == 0)
          continue;
        candidates.push_back({box, place});
        if (place == 0) in_first.push_back(box);
      }
    }

    std::vector<Box> boxes;
    needed_tiles_.clear();
    for (const Candidate& each : merge_tiles(std::move(candidates), options.max_overlap)) {
      boxes.push_back(each.box);
      const auto is_same = [&](const Box& box) { return overlap(box, each.box) > 0.1F; };
      if (std::ranges::none_of(in_first, is_same)) needed_tiles_.push_back(each.tile);
    }
    return boxes;
  }

  int class_count() const override { return 1; }
  ClassNames class_names() const override { return {"face"}; }

 private:
  Size input_for(Size picture) const {
    constexpr int kLargestOpenSide = 2048;  // It bounds the memory of a model that takes any size.
    const auto side = [&](int pixels) {
      return round_up(std::min(pixels, kLargestOpenSide), kYunetLargestStride);
    };
    return fixed_input_.value_or(Size{side(picture.width), side(picture.height)});
  }

  // In real time: the first, some in turn, and those that had a face which the first missed.
  std::set<std::size_t> choose_tiles(std::size_t count, bool is_real_time) {
    std::set<std::size_t> chosen{0};
    for (std::size_t i = 1; i < count && !is_real_time; ++i) chosen.insert(i);
    if (!is_real_time || count == 1) return chosen;
    const RealTimeShare share = runner_->real_time_share();
    for (std::size_t i = 0; i < share.in_turn; ++i) chosen.insert(1 + turn_++ % (count - 1));
    for (const std::size_t place : needed_tiles_) {
      if (place < count && chosen.size() < share.most) chosen.insert(place);
    }
    return chosen;
  }

  // The boxes of each tile, in its own pixels.
  std::vector<std::vector<Box>> search(ConstImageView picture, std::span<const Tile> tiles,
                                       Size input, const Options& options) {
    std::vector<std::vector<Box>> found(tiles.size());
    runner_->run(picture, tiles, input, [&](std::size_t tile, const YunetTables& tables) {
      BoxDecoder decoder(input, options.min_confidence);
      for (std::size_t i = 0; i < tables.size(); i += 3)
        decoder.read_yunet(tables[i], tables[i + 1], tables[i + 2], kYunetOutputs[i].stride);
      found[tile] = decoder.take();
      suppress_duplicates(found[tile], options.max_overlap);
    });
    return found;
  }

  std::unique_ptr<TileRunner> runner_;
  std::optional<Size> fixed_input_;
  std::vector<std::size_t> needed_tiles_;
  std::size_t turn_ = 0;
};

}  // namespace

std::unique_ptr<Network> open_if_yunet(std::unique_ptr<OnnxSession>& session,
                                       std::span<const Tensor> outputs, Size input) {
  if (!has_yunet_outputs(session->output_names(), outputs, input)) return nullptr;
  const std::optional<Size> fixed = session->input_size();
  const bool fills_cells = !fixed || (fixed->width % kYunetLargestStride == 0 &&
                                      fixed->height % kYunetLargestStride == 0);
  std::unique_ptr<TileRunner> runner =
      fills_cells ? make_cuda_tile_runner(session->path(), session->backend()) : nullptr;
  return std::make_unique<Yunet>(
      runner ? std::move(runner) : make_onnx_tile_runner(std::move(session)), fixed);
}

}  // namespace filterscope::inference
