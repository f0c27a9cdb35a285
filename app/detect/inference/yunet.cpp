#include "detect/inference/yunet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "detect/inference/outputs.hpp"
#include "detect/inference/search_plan.hpp"
#include "detect/overlap.hpp"
#include "kernels/cpu/parallel.hpp"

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

ImageView corner_of(ImageView image, Size size) {
  return {image.data, size.width, size.height, image.pitch};
}

// Fills `out` with a rotated tile, by bilinear interpolation. Both are on the host.
void render_tile(ConstImageView picture, const Tile& tile, ImageView out) {
  const auto origin = tile.to_picture(0.5F, 0.5F, picture.size());
  const auto right = tile.to_picture(tile.size.width + 0.5F, 0.5F, picture.size());
  const float cosine = (right[0] - origin[0]) / tile.size.width;
  const float sine = (right[1] - origin[1]) / tile.size.width;
  parallel_rows(out.height, [&](int row) {
    Rgba* const line = out.row(row);
    for (int column = 0; column < out.width; ++column) {
      const float x = origin[0] + column * cosine - row * sine;
      const float y = origin[1] + column * sine + row * cosine;
      line[column] = {0, 0, 0, 255};
      if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) continue;
      const int u = std::max(static_cast<int>(x * 256) - 128, 0);
      const int v = std::max(static_cast<int>(y * 256) - 128, 0);
      const Rgba* const upper = picture.row(v / 256) + u / 256;
      const Rgba* const lower = picture.row(std::min(v / 256 + 1, picture.height - 1)) + u / 256;
      const int next = u / 256 + 1 < picture.width ? 1 : 0, across = u % 256, down = v % 256;
      for (const auto channel : {&Rgba::r, &Rgba::g, &Rgba::b}) {
        const int above = upper->*channel * (256 - across) + upper[next].*channel * across;
        const int below = lower->*channel * (256 - across) + lower[next].*channel * across;
        line[column].*channel =
            static_cast<std::uint8_t>((above * (256 - down) + below * down + 32768) >> 16);
      }
    }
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
  Yunet(std::unique_ptr<OnnxSession> session, std::vector<YunetGrid> grids, Backend& backend)
      : session_(std::move(session)), grids_(std::move(grids)), backend_(backend) {}

  std::vector<Box> find(ConstImageView picture, const Options& options) override {
    const Size input = input_for(picture.size());
    const std::vector<Tile> tiles = plan_search(picture.size(), input, options.search);
    std::shared_ptr<const Image> on_host;
    std::vector<Candidate> candidates;
    std::vector<Box> in_first;
    for (const std::size_t place : choose_tiles(tiles.size(), options.is_real_time)) {
      const Tile& tile = tiles[place];
      if (tile.degrees != 0 && !on_host) on_host = download(picture);
      for (Box box : tile.degrees == 0 ? find_upright(picture, tile, input, options)
                                       : find_rotated(on_host->view(), tile, input, options)) {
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

  std::shared_ptr<const Image> download(ConstImageView picture) {
    const std::shared_ptr<Image> copy = backend_.acquire(picture.size());
    session_->queue().copy(bytes_of(picture), bytes_of(copy->view()));
    return session_->queue().to_host(copy);
  }

  std::vector<Box> find_upright(ConstImageView picture, const Tile& tile, Size input,
                                const Options& options) {
    const auto place = [](int scaled, int whole, int pixels) {
      return static_cast<int>(std::lround(1.0 * scaled * pixels / whole));
    };
    const int left = place(tile.left, tile.whole.width, picture.width);
    const int top = place(tile.top, tile.whole.height, picture.height);
    const ConstImageView part{
        picture.row(top) + left,
        place(tile.left + tile.size.width, tile.whole.width, picture.width) - left,
        place(tile.top + tile.size.height, tile.whole.height, picture.height) - top, picture.pitch};
    return run(part, tile, input, options);
  }

  std::vector<Box> find_rotated(ConstImageView on_host, const Tile& tile, Size input,
                                const Options& options) {
    Image rotated(input);
    render_tile(on_host, tile, corner_of(rotated.view(), tile.size));
    const std::shared_ptr<Image> uploaded = backend_.acquire(input);
    session_->queue().ingest(RgbaPlane{rotated.view()}, *uploaded);
    return run(corner_of(uploaded->view(), tile.size), tile, input, options);
  }

  // The boxes are in pixels of the tile.
  std::vector<Box> run(ConstImageView part, const Tile& tile, Size input, const Options& options) {
    const TensorParams tensor{
        .size = input, .scaled = tile.size, .levels = {.order = ChannelOrder::bgr, .gain = 1}};
    const auto outputs = session_->run(part, tensor, Memory::host);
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
  std::vector<YunetGrid> grids_;
  Backend& backend_;
  std::vector<std::size_t> needed_tiles_;
  std::size_t turn_ = 0;
};

}  // namespace

std::unique_ptr<Network> open_if_yunet(std::unique_ptr<OnnxSession>& session,
                                       std::span<const Tensor> outputs, Size input,
                                       Backend& backend) {
  std::vector<YunetGrid> grids = recognise_yunet(session->output_names(), outputs, input);
  if (grids.empty()) return nullptr;
  return std::make_unique<Yunet>(std::move(session), std::move(grids), backend);
}

}  // namespace filterscope::inference
