#include "detect/inference/yunet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "detect/inference/outputs.hpp"
#include "detect/inference/search_plan.hpp"
#include "detect/inference/session_pool.hpp"
#include "detect/inference/tile_pixels.hpp"
#include "detect/overlap.hpp"

namespace filterscope::inference {
namespace {

// The places among YuNet's outputs of the three that belong to one stride.
struct YunetGrid {
  int stride;
  std::size_t face, object, boxes;
};

// Empty unless the outputs, from a picture of the size `input`, are YuNet's.
std::vector<YunetGrid> recognise_yunet(const std::vector<std::string>& names,
                                       std::span<const Tensor> outputs, Size input) {
  std::vector<YunetGrid> grids;
  for (const int stride : {8, 16, 32}) {
    const auto find = [&](std::string_view part, int columns) -> std::optional<std::size_t> {
      const std::size_t place =
          std::ranges::find(names, fmt::format("{}_{}", part, stride)) - names.begin();
      if (place == names.size()) return std::nullopt;
      const Table table(outputs[place]);
      const bool fits = table.rows == (input.width / stride) * (input.height / stride) &&
                        table.columns == columns;
      return fits ? std::optional(place) : std::nullopt;
    };
    const auto face = find("cls", 1), object = find("obj", 1), boxes = find("bbox", 4);
    if (!face || !object || !boxes) return {};
    grids.push_back({stride, *face, *object, *boxes});
  }
  return grids;
}

template <typename Pixel>
View<Pixel> corner_of(View<Pixel> image, Size size) {
  return {image.data, size.width, size.height, image.pitch};
}

// An image of the session's back end, with the tile in its corner. All have the size `input`, so
// the pool reuses them.
std::shared_ptr<const Image> rotated(ConstImageView on_host, const Tile& tile, Size input,
                                     OnnxSession& session) {
  const std::shared_ptr<Image> image = session.backend().acquire(input);
  if (image->memory() == Memory::host) {
    render_tile(on_host, tile, corner_of(image->view(), tile.size));
  } else {
    Image rendered(input);
    render_tile(on_host, tile, corner_of(rendered.view(), tile.size));
    session.queue().ingest(RgbaPlane{rendered.view()}, *image);
  }
  return image;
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
  Yunet(std::unique_ptr<OnnxSession> session, std::vector<YunetGrid> grids)
      : session_(std::move(session)), pool_(session_->path()), grids_(std::move(grids)) {}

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
      return round_up(std::min(pixels, kLargestOpenSide), grids_.back().stride);
    };
    return session_->input_size().value_or(Size{side(picture.width), side(picture.height)});
  }

  // In real time: the first, a few that had a face which the first missed, and one more in turn.
  std::set<std::size_t> choose_tiles(std::size_t count, bool is_real_time) {
    constexpr std::size_t kMostInRealTime = 4;
    std::set<std::size_t> chosen{0};
    for (std::size_t i = 1; i < count && !is_real_time; ++i) chosen.insert(i);
    if (!is_real_time || count == 1) return chosen;
    chosen.insert(1 + turn_++ % (count - 1));
    for (const std::size_t place : needed_tiles_) {
      if (place < count && chosen.size() < kMostInRealTime) chosen.insert(place);
    }
    return chosen;
  }

  // The boxes of each tile, in its own pixels.
  std::vector<std::vector<Box>> search(ConstImageView picture, std::span<const Tile> tiles,
                                       Size input, const Options& options) {
    const int at_once =
        session_->memory() == Memory::host
            ? std::min(SessionPool::most_at_once(input), static_cast<int>(tiles.size()))
            : 1;
    const bool needs_host = at_once > 1 || std::ranges::any_of(tiles, [](const Tile& tile) {
                              return tile.degrees != 0;
                            });
    const std::shared_ptr<const Image> downloaded =
        needs_host && session_->backend().kind() == BackendKind::cuda ? download(picture) : nullptr;
    const ConstImageView on_host = downloaded ? downloaded->view() : picture;

    std::vector<std::vector<Box>> found(tiles.size());
    const auto search_tile = [&](std::size_t i, OnnxSession& session) {
      const Tile& tile = tiles[i];
      if (tile.degrees == 0) {
        found[i] =
            run(session, part_under(tile, at_once > 1 ? on_host : picture), tile, input, options);
      } else {
        const std::shared_ptr<const Image> image = rotated(on_host, tile, input, session);
        found[i] = run(session, corner_of(image->view(), tile.size), tile, input, options);
      }
    };
    if (at_once > 1) {
      pool_.run(tiles.size(), at_once, search_tile);
    } else {
      for (std::size_t i = 0; i < tiles.size(); ++i) search_tile(i, *session_);
    }
    return found;
  }

  std::shared_ptr<const Image> download(ConstImageView picture) {
    const std::shared_ptr<Image> copy = session_->backend().acquire(picture.size());
    session_->queue().copy(bytes_of(picture), bytes_of(copy->view()));
    return session_->queue().to_host(copy);
  }

  std::vector<Box> run(OnnxSession& session, ConstImageView part, const Tile& tile, Size input,
                       const Options& options) const {
    const TensorParams tensor{
        .size = input, .scaled = tile.size, .levels = {.order = ChannelOrder::bgr, .gain = 1}};
    const auto outputs = session.run(part, tensor, Memory::host);
    BoxDecoder decoder(input, options.min_confidence);
    for (const YunetGrid& grid : grids_) {
      decoder.read_yunet(Table(outputs[grid.face]), Table(outputs[grid.object]),
                         Table(outputs[grid.boxes]), grid.stride);
    }
    std::vector<Box> boxes = decoder.take();
    suppress_duplicates(boxes, options.max_overlap);
    return boxes;
  }

  std::unique_ptr<OnnxSession> session_;
  SessionPool pool_;
  std::vector<YunetGrid> grids_;
  std::vector<std::size_t> needed_tiles_;
  std::size_t turn_ = 0;
};

}  // namespace

std::unique_ptr<Network> open_if_yunet(std::unique_ptr<OnnxSession>& session,
                                       std::span<const Tensor> outputs, Size input) {
  std::vector<YunetGrid> grids = recognise_yunet(session->output_names(), outputs, input);
  if (grids.empty()) return nullptr;
  return std::make_unique<Yunet>(std::move(session), std::move(grids));
}

}  // namespace filterscope::inference
