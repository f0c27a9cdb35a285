#include "bench/cpu_peers.hpp"

#if FILTERSCOPE_WITH_OPENCV
#include <opencv2/imgproc.hpp>
#include <opencv2/photo.hpp>

namespace filterscope::bench {
namespace {

cv::Mat as_mat(ConstImageView view) {
  return {view.height, view.width, CV_8UC4, const_cast<Rgba*>(view.data),
          static_cast<std::size_t>(view.pitch)};
}

}  // namespace

Peer cpu_peer(const BlurParams& params) {
  const int side = 2 * static_cast<int>(params.radius) + 1;
  return {"OpenCV " CV_VERSION, [=](ConstImageView in, ImageView out) {
            if (params.kind == BlurKind::box) {
              cv::blur(as_mat(in), as_mat(out), {side, side});
            } else {
              cv::GaussianBlur(as_mat(in), as_mat(out), {side, side}, params.radius / 3);
            }
          }};
}

// OpenCV would count alpha as a fourth colour. Dropping it takes under 1% of the time.
Peer cpu_peer(const NlmParams& params) {
  return {"OpenCV " CV_VERSION, [params, rgb = cv::Mat(), denoised = cv::Mat()](
                                    ConstImageView in, ImageView /*out*/) mutable {
            cv::cvtColor(as_mat(in), rgb, cv::COLOR_RGBA2RGB);
            cv::fastNlMeansDenoising(rgb, denoised, params.strength, 2 * params.patch + 1,
                                     2 * params.search + 1);
          }};
}

}  // namespace filterscope::bench

#else
#include <array>
#include <cmath>
#include <numeric>

#include "kernels/cpu/parallel.hpp"
#include "kernels/pixel_math.hpp"

namespace filterscope::bench {
namespace {

class WeightedMean {
 public:
  void add(float weight, Rgba pixel) {
    r_ += weight * pixel.r;
    g_ += weight * pixel.g;
    b_ += weight * pixel.b;
    total_ += weight;
  }
  Rgba pixel() const {
    return {to_level(r_ / total_), to_level(g_ / total_), to_level(b_ / total_), 255};
  }

 private:
  float r_ = 0, g_ = 0, b_ = 0, total_ = 0;
};

Rgba mirrored(ConstImageView in, int x, int y) {
  return in(mirror(x, in.width), mirror(y, in.height));
}

void blur_along(ConstImageView in, ImageView out, const BlurTaps& taps, int step_x, int step_y) {
  const int radius = taps.radius(Alpha::opaque);
  fill_pixels(out, [&](int x, int y) {
    WeightedMean mean;
    for (int i = -radius; i <= radius; ++i) {
      mean.add(taps[std::abs(i)], mirrored(in, x + i * step_x, y + i * step_y));
    }
    return mean.pixel();
  });
}

// Adds each pixel's neighbour at one offset. Patches along the row share their columns.
void add_offset(ConstImageView in, int y, int dx, int dy, const NlmParams& params,
                std::vector<WeightedMean>& means) {
  const int side = 2 * params.patch + 1;
  std::vector<int> columns(in.width + side - 1);
  for (int row = y - params.patch; row <= y + params.patch; ++row) {
    for (int x = -params.patch; x < in.width + params.patch; ++x) {
      const Rgba a = mirrored(in, x, row);
      const Rgba b = mirrored(in, x + dx, row + dy);
      for (const int d : {a.r - b.r, a.g - b.g, a.b - b.b}) columns[x + params.patch] += d * d;
    }
  }
  const float scale = -1 / (3 * side * side * params.strength * params.strength);
  for (int x = 0; x < in.width; ++x) {
    const int distance = std::accumulate(&columns[x], &columns[x] + side, 0);
    means[x].add(std::exp(scale * distance), mirrored(in, x + dx, y + dy));
  }
}

}  // namespace

Peer cpu_peer(const BlurParams& params) {
  const auto between = std::make_shared<Image>(k1080p);
  return {"plain loops", [between, taps = BlurTaps(params)](ConstImageView in, ImageView out) {
            blur_along(in, between->view(), taps, 1, 0);
            blur_along(between->view(), out, taps, 0, 1);
          }};
}

Peer cpu_peer(const NlmParams& params) {
  return {"plain loops", [params](ConstImageView in, ImageView out) {
            parallel_rows(in.height, [&](int y) {
              std::vector<WeightedMean> means(in.width);
              for (int dy = -params.search; dy <= params.search; ++dy) {
                for (int dx = -params.search; dx <= params.search; ++dx)
                  add_offset(in, y, dx, dy, params, means);
              }
              for (int x = 0; x < in.width; ++x) out(x, y) = means[x].pixel();
            });
          }};
}

}  // namespace filterscope::bench
#endif
