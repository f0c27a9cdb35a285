// Four passes over the grid, and one over the pixels. Reading the picture twice bounds the speed.
#include "kernels/person_mask.hpp"

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {
namespace refining {

using Rules = MaskRefinement;

// The colour's three factors and, in `a`, the constant that best give the probabilities in a
// window.
FILTERSCOPE_HOST_DEVICE inline Vector4 fit_window(View<const Vector4> cells, int x, int y) {
  const Vector4 own = cells(x, y);
  float spread = 0;
  for_each_near(cells.size(), x, y, Rules::kRadius,
                [&](int i, int j) { spread = std::max(spread, fabsf(cells(i, j).a - own.a)); });
  if (spread < 1e-3F) return {0, 0, 0, own.a};  // Most windows lie far from the person's outline.

  // Each channel's products with all four. They are taken from the middle cell, to keep their
  // digits.
  Vector4 mean, red, green, blue;
  const float share = 1.0F / for_each_near(cells.size(), x, y, Rules::kRadius, [&](int i, int j) {
                        const Vector4 cell = cells(i, j) - own;
                        mean += cell, red += cell * cell.r, green += cell * cell.g,
                            blue += cell * cell.b;
                      });
  mean = mean * share;
  red = red * share - mean * mean.r + Vector4{.r = Rules::kColourNoise};
  green = green * share - mean * mean.g + Vector4{.g = Rules::kColourNoise};
  blue = blue * share - mean * mean.b + Vector4{.b = Rules::kColourNoise};

  // Those are three equations, with their right sides in `a`. Gaussian elimination solves them.
  green = green - red * (green.r / red.r);
  blue = blue - red * (blue.r / red.r);
  blue = blue - green * (blue.g / green.g);
  const float b = blue.a / blue.b;
  const float g = (green.a - green.b * b) / green.g;
  const float r = (red.a - red.g * g - red.b * b) / red.r;
  mean += own;
  return {r, g, b, mean.a - r * mean.r - g * mean.g - b * mean.b};
}

FILTERSCOPE_HOST_DEVICE inline float steepened(float fit) {
  return std::min(std::max((fit - 0.5F) * Rules::kSteepness + 0.5F, 0.0F), 1.0F);
}

struct alignas(8) CellPlan {
  float stillness;  // From 0 to 1.
  float
      cover;  // That of every pixel in the cell, whatever its colour; negative if they may differ.
};

FILTERSCOPE_HOST_DEVICE inline CellPlan plan_cell(View<const Vector4> fits,
                                                  View<const Vector4> cells,
                                                  View<const Vector4> earlier, int x, int y) {
  float least = HUGE_VALF, most = -HUGE_VALF, change = 0;
  for_each_near(fits.size(), x, y, 1, [&](int i, int j) {
    const Vector4 fit = fits(i, j);
    const float middle = fit.a + (fit.r + fit.g + fit.b) / 2;
    const float reach = (fabsf(fit.r) + fabsf(fit.g) + fabsf(fit.b)) / 2;
    least = std::min(least, middle - reach);
    most = std::max(most, middle + reach);
    const Vector4 step = earlier.data != nullptr ? cells(i, j) - earlier(i, j) : Vector4{1, 1, 1};
    change = std::max(change, (fabsf(step.r) + fabsf(step.g) + fabsf(step.b)) * (255.0F / 3));
  });
  const float motion =
      std::min(std::max((change - Rules::kStill) / (Rules::kMoving - Rules::kStill), 0.0F), 1.0F);
  return {1 - motion, steepened(least) == steepened(most) ? steepened(least) : -1};
}

}  // namespace refining

void refine_mask(ConstImageView picture, View<const float> probability, RefinedMask earlier,
                 RefinedMask out, CudaContext& context) {
  using namespace refining;
  const int side = Rules::cell_side(picture.size());
  const View<Vector4> cells = out.cells;
  const auto scratch = context.scratch_images<Vector4, Vector4, CellPlan>(cells.size());
  const View<Vector4> windows = std::get<0>(scratch), fits = std::get<1>(scratch);
  const View<CellPlan> plans = std::get<2>(scratch);

  fill_pixels(cells, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    Vector4 cell = cell_mean(picture, side, x, y) * (1.0F / 255);
    cell.a = bilinear(probability.size(), (x + 0.5F) * side * probability.width / picture.width,
                      (y + 0.5F) * side * probability.height / picture.height, probability);
    return cell;
  });
  fill_pixels(windows, context,
              [=] FILTERSCOPE_HOST_DEVICE(int x, int y) { return fit_window(cells, x, y); });
  fill_pixels(fits, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    Vector4 sum;
    const int count = for_each_near(cells.size(), x, y, Rules::kRadius,
                                    [&](int i, int j) { sum += windows(i, j); });
    return sum * (1.0F / count);
  });
  fill_pixels(plans, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) {
    return plan_cell(fits, cells, earlier.cells, x, y);
  });

  const float per_pixel = 1.0F / side;
  fill_pixels(out.mask, context, [=] FILTERSCOPE_HOST_DEVICE(int x, int y) -> std::uint8_t {
    const float u = (x + 0.5F) * per_pixel, v = (y + 0.5F) * per_pixel;
    auto [stillness, cover] = plans(static_cast<int>(u), static_cast<int>(v));
    if (cover < 0) {
      const Vector4 fit = bilinear(fits.size(), u, v, fits);
      const Rgba pixel = picture(x, y);
      cover =
          steepened(fit.a + (fit.r * pixel.r + fit.g * pixel.g + fit.b * pixel.b) * (1.0F / 255));
    }
    const int target = to_level(255 * cover);
    if (earlier.mask.data == nullptr || earlier.mask(x, y) == target) return target;
    const float lag = earlier.mask(x, y) - target;
    const float slack = Rules::kSlack * 4 * cover * (1 - cover);
    const float ignored = std::min(std::max(lag, -slack), slack);
    // Rounding towards the target lets the mask arrive there.
    return target +
           static_cast<int>(stillness * (ignored + (lag - ignored) * (1 - Rules::kStillRate)));
  });
}

}  // namespace filterscope
