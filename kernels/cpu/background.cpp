// The work on pixels has a lane for each sample or pixel, and memory bandwidth bounds its speed.
// The work on cells goes one cell at a time.
#include "kernels/background.hpp"

#include <algorithm>
#include <vector>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/background.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace filterscope::HWY_NAMESPACE {
namespace {

// The five rows or columns of the mask that span a cell and its margin.
HWY_INLINE std::array<int, 5> probes(int cell, int side, int margin, int size) {
  std::array<int, 5> places{};
#pragma GCC unroll 5
  for (int i = 0; i < 5; ++i)
    places[i] = std::clamp(cell * side - margin + i * (side - 1 + 2 * margin) / 4, 0, size - 1);
  return places;
}

template <AnyPixel Pixel>
void gather_cells(View<const Pixel> in, ConstMaskView person, int side, DeepView cells) {
  // The mask may miss the outline by this many pixels.
  const int margin = std::max(std::min(in.width, in.height) / 90, 1);
  // A trace of weight remains, so that the blur has some colour where all within its reach is
  // covered.
  constexpr float kTrace = 64;
  std::vector<std::array<int, 5>> columns(cells.width);
  for (int x = 0; x < cells.width; ++x) columns[x] = probes(x, side, margin, in.width);

  parallel_ranges(cells.height, [&](int begin, int end) HWY_ATTR {
    std::vector<std::int32_t> covers(round_up(in.width, kLanes));
    for (int y = begin; y < end; ++y) {
      const std::array<int, 5> rows = probes(y, side, margin, in.height);
      for (int x = 0; person.data != nullptr && x < in.width; x += kLanes) {
        Ints most = splat(0);
        for (const int row : rows) most = hn::Max(most, load_widened(person.row(row) + x));
        store(most, &covers[x]);
      }
      const BandMeans means(in, y * side, std::min((y + 1) * side, in.height));
      for (int x = 0; x < cells.width; ++x) {
        int cover = 0;
#pragma GCC unroll 5
        for (const int column : columns[x]) cover = std::max(cover, covers[column]);
        Vector4 cell = means.over(x * side, std::min((x + 1) * side, in.width)) *
                       (1.0F * Rgba16::kMax / Pixel::kMax);
        cell.a = std::max(cell.a * (1 - cover / 32.0F), float{kTrace});
        store_pixel(hn::Load(kOnePixel, &cell.r), &cells(x, y));
      }
    }
  });
}

template <AnyPixel Pixel>
void lay_person(InputView<Pixel> in, ConstMaskView person, ConstDeepView cells, int side,
                View<Pixel> out, CpuContext& context) {
  ScratchPlanes scratch(context, cells.size(), 3);
  const std::array colours{scratch.take(), scratch.take(), scratch.take()};
  parallel_rows(cells.height, [&](int y) HWY_ATTR {
    const Floats scale = splat(1.0F * Pixel::kMax / Rgba16::kMax);
    for (int x = 0; x < cells.width; x += kLanes) {
      const Channels cell = load_channels(&cells(x, y));
      store(hn::Mul(to_floats(cell.r), scale), &colours[0](x, y));
      store(hn::Mul(to_floats(cell.g), scale), &colours[1](x, y));
      store(hn::Mul(to_floats(cell.b), scale), &colours[2](x, y));
    }
  });
  parallel_ranges(out.height, [&](int begin, int end) HWY_ATTR {
    CellEnlarger scene(colours, side, out.width);
    for (int y = begin; y < end; ++y) {
      scene.go_to(y);
      const Pixel* const from = in.row(y);
      const std::uint8_t* const covers = person.data != nullptr ? person.row(y) : nullptr;
      Pixel* const to = out.row(y);
      for (int x = 0, width = out.width; x < width; x += kLanes) {
        const Channels own = load_channels(from + x);
        const Floats cover = covers != nullptr
                                 ? hn::Mul(to_floats(load_widened(covers + x)), splat(1.0F / 255))
                                 : splat(0.0F);
        const auto laid = [&](Ints samples, Floats behind) HWY_ATTR {
          return hn::MulAdd(hn::Sub(to_floats(samples), behind), cover, behind);
        };
        store_channels(laid(own.r, scene.at(0, x)), laid(own.g, scene.at(1, x)),
                       laid(own.b, scene.at(2, x)), own.a, to + x);
      }
    }
  });
}

FILTERSCOPE_AT_BOTH_DEPTHS(gather_cells);
FILTERSCOPE_AT_BOTH_DEPTHS(lay_person);

}  // namespace
}  // namespace filterscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filterscope {

FILTERSCOPE_EXPORT(gather_cells);
FILTERSCOPE_EXPORT(lay_person);

template <AnyPixel Pixel>
void gather_scene(View<const Pixel> in, ConstMaskView person, int side, DeepView cells,
                  CpuContext& /*context*/) {
  FILTERSCOPE_DISPATCH(gather_cells, Pixel)(in, person, side, cells);
}

template <AnyPixel Pixel>
void lay_on_cells(InputView<Pixel> in, ConstMaskView person, ConstDeepView cells, int side,
                  View<Pixel> out, CpuContext& context) {
  FILTERSCOPE_DISPATCH(lay_person, Pixel)(in, person, cells, side, out, context);
}

template <AnyPixel Pixel>
void clear_scene(InputView<Pixel> in, ConstMaskView person, View<Pixel> out,
                 CpuContext& /*context*/) {
  fill_pixels(out, [=](int x, int y) {
    Pixel pixel = in(x, y);
    pixel.a = (pixel.a * cover_at(person, x, y) + 127) / 255;
    return pixel.a == 0 ? Pixel{} : pixel;
  });
}

template void gather_scene(ConstImageView, ConstMaskView, int, DeepView, CpuContext&);
template void gather_scene(ConstDeepView, ConstMaskView, int, DeepView, CpuContext&);
template void lay_on_cells(ConstImageView, ConstMaskView, ConstDeepView, int, ImageView,
                           CpuContext&);
template void lay_on_cells(ConstDeepView, ConstMaskView, ConstDeepView, int, DeepView, CpuContext&);
template void clear_scene(ConstImageView, ConstMaskView, ImageView, CpuContext&);
template void clear_scene(ConstDeepView, ConstMaskView, DeepView, CpuContext&);

}  // namespace filterscope
#endif
