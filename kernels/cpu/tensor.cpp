// What tensor::store() does, a row at a time, with the places of the columns worked out once.
// Gathering the pixels bounds the speed.
#include "kernels/tensor.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/tensor.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

using tensor::Span;
using tensor::Taps;

// The red, green and blue levels of one row of the scaled picture, in whole vectors.
using LevelRows = std::array<std::vector<float>, 3>;

class Averager {
 public:
  Averager(ConstImageView in, Size scaled) : in_(in), height_(scaled.height) {
    for (int x = 0; x < scaled.width; ++x) columns_.emplace_back(x, scaled.width, in.width);
  }

  void scale_row(int y, LevelRows& rows) const {
    const Span down(y, height_, in_.height);
    const BandMeans means(in_, down.begin, down.end);
    for (std::size_t x = 0; x < columns_.size(); ++x) {
      const Vector4 mean = means.over(columns_[x].begin, columns_[x].end);
      rows[0][x] = mean.r, rows[1][x] = mean.g, rows[2][x] = mean.b;
    }
  }

 private:
  ConstImageView in_;
  int height_;
  std::vector<Span> columns_;
};

// It rounds in the same steps as tensor::interpolate().
class Interpolator {
 public:
  Interpolator(ConstImageView in, Size scaled) : in_(in), steps_(in.size(), scaled) {
    for (int x = 0; x < round_up(scaled.width, kLanes); ++x) {
      const Taps taps(x, steps_.across, in.width);
      firsts_.push_back(taps.first);
      seconds_.push_back(taps.second);
      weights_.push_back(taps.weight);
    }
  }

  void scale_row(int y, LevelRows& rows) const {
    const Taps down(y, steps_.down, in_.height);
    const auto* const upper = reinterpret_cast<const std::int32_t*>(in_.row(down.first));
    const auto* const lower = reinterpret_cast<const std::int32_t*>(in_.row(down.second));
    for (std::size_t x = 0; x < weights_.size(); x += kLanes) {
      const Ints first = load(&firsts_[x]), second = load(&seconds_[x]);
      const Corners corners{
          hn::GatherIndex(kInts, upper, first), hn::GatherIndex(kInts, upper, second),
          hn::GatherIndex(kInts, lower, first), hn::GatherIndex(kInts, lower, second)};
      const Ints across = load(&weights_[x]);
      store(mixed<0>(corners, across, down.weight), &rows[0][x]);
      store(mixed<1>(corners, across, down.weight), &rows[1][x]);
      store(mixed<2>(corners, across, down.weight), &rows[2][x]);
    }
  }

 private:
  struct Corners {
    Ints upper_left, upper_right, lower_left, lower_right;
  };

  static HWY_INLINE Ints quarter_levels(Ints left, Ints right, Ints across, int row_weight) {
    const Ints row =
        hn::Add(hn::Mul(left, splat(Taps::kOne)), hn::Mul(hn::Sub(right, left), across));
    return hn::ShiftRight<16>(hn::Mul(hn::ShiftRight<4>(row), splat(row_weight)));
  }

  template <int Index>
  static HWY_INLINE Floats mixed(const Corners& corners, Ints across, int down) {
    const Ints upper =
        quarter_levels(channel<Index>(corners.upper_left), channel<Index>(corners.upper_right),
                       across, Taps::kOne - down);
    const Ints lower = quarter_levels(channel<Index>(corners.lower_left),
                                      channel<Index>(corners.lower_right), across, down);
    return to_floats(hn::ShiftRight<2>(hn::Add(hn::Add(upper, lower), splat(2))));
  }

  ConstImageView in_;
  tensor::Steps steps_;
  std::vector<std::int32_t> firsts_, seconds_, weights_;
};

template <typename Scaler>
void write_rows(const Scaler& scaler, const TensorParams& params, float* planes, int begin,
                int end) {
  const TensorLevels& levels = params.levels;
  const std::ptrdiff_t width = params.size.width, area = width * params.size.height;
  const int shown = std::min(params.scaled.width, params.size.width - params.left);
  LevelRows rows;
  rows.fill(std::vector<float>(round_up(params.scaled.width, kLanes)));
  for (int y = begin; y < end; ++y) {
    const bool has_picture = y >= params.top && y < params.top + params.scaled.height;
    if (has_picture) scaler.scale_row(y - params.top, rows);
    for (int plane = 0; plane < 3; ++plane) {
      float* const to = planes + plane * area + y * width;
      if (!has_picture || shown < width)
        std::fill_n(to, width, levels.padding * levels.gain + levels.bias);
      if (!has_picture) continue;
      float* const row = rows[levels.order == ChannelOrder::rgb ? plane : 2 - plane].data();
      for (int x = 0; x < shown; x += kLanes)
        store(hn::MulAdd(load(row + x), splat(levels.gain), splat(levels.bias)), row + x);
      std::copy_n(row, shown, to + params.left);
    }
  }
}

void fill_tensor(ConstImageView in, const TensorParams& params, float* planes) {
  const auto write_with = [&](const auto& scaler) {
    parallel_ranges(params.size.height,
                    [&](int begin, int end) { write_rows(scaler, params, planes, begin, end); });
  };
  const Size scaled = params.scaled;
  const bool shrinks = in.width >= 2 * scaled.width || in.height >= 2 * scaled.height;
  if (params.averages && shrinks) return write_with(Averager(in, scaled));
  write_with(Interpolator(in, scaled));
}

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

HWY_EXPORT(fill_tensor);

void to_tensor(ConstImageView in, const TensorParams& params, float* planes,
               CpuContext& /*context*/) {
  HWY_DYNAMIC_DISPATCH(fill_tensor)(in, params, planes);
}

void from_tensor(const float* plane, Memory /*memory*/, View<float> out, CpuContext& /*context*/) {
  for (int y = 0; y < out.height; ++y, plane += out.width)
    std::transform(plane, plane + out.width, out.row(y), tensor::probability);
}

}  // namespace filterscope
#endif
