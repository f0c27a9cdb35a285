#include "filters/stages/light_meter.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "filters/runtime/stage_host.hpp"
#include "filters/stages/faces.hpp"

namespace filterscope {
namespace {

constexpr Size kMeterGrid{64, 48};
constexpr float kDarkest = 1e-4F;  // Keeps a logarithm finite.

// Of `measure` over the samples that `counts` accepts; none if they are too few.
template <typename Counts, typename Measure>
std::optional<float> percentile(const std::vector<LightSample>& samples, float share,
                                const Counts& counts, const Measure& measure) {
  std::vector<float> values;
  for (const LightSample& sample : samples) {
    if (counts(sample)) values.push_back(std::invoke(measure, sample));
  }
  if (values.size() < 4) return std::nullopt;
  const auto at = values.begin() + static_cast<int>(share * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

float warmth_of(const LightSample& sample) {
  return std::log((sample.r + kDarkest) / (sample.b + kDarkest));
}

// The stops that bring `light` to within a range. It goes twice as far as that needs, up to
// `ideal`, so that the correction grows from nothing at the range's ends.
float stops_into(float light, float least, float ideal, float most) {
  const auto stops_to = [&](float target) { return std::log2(target / (light + kDarkest)); };
  if (light < least) return std::min(2 * stops_to(least), stops_to(ideal));
  return light > most ? std::max(2 * stops_to(most), stops_to(ideal)) : 0;
}

// A band across the face, if the top of what the mask covers is a head.
std::vector<Box> head_in(ConstMaskView mask, Size picture) {
  const auto width_at = [&](int y) {
    return std::count_if(mask.row(y), mask.row(y) + mask.width,
                         [](int cover) { return cover > 127; });
  };
  int top = 0;
  while (top < mask.height && width_at(top) < 3) ++top;
  // Someone who sits at a camera fills a good part of the picture, down to its lower edge.
  std::ptrdiff_t area = 0;
  for (int y = top; y < mask.height; ++y) area += width_at(y);
  if (12 * area < mask.width * mask.height || 8 * width_at(mask.height - 1) < mask.width) return {};
  // A head is this many times as tall as it is wide at its middle.
  constexpr float kTallness = 1.2F;
  const float rows_per_column =
      kTallness * picture.width * mask.height / (1.0F * picture.height * mask.width);
  int rows = 3;
  while (top + rows < mask.height && rows < rows_per_column * width_at(top + rows / 2)) ++rows;
  const float height = 1.0F * rows / mask.height;
  return {{0.5F, 1.0F * top / mask.height + 0.6F * height, 100, 0.7F * height}};
}

}  // namespace

LightCorrection judge_light(const std::vector<LightSample>& samples) {
  const auto any = [](const LightSample&) { return true; };
  const auto on_face = [](const LightSample& sample) { return sample.is_face; };
  const auto brightest = [](const LightSample& sample) {
    return std::max({sample.r, sample.g, sample.b});
  };
  LightCorrection correction{.highlight = percentile(samples, 0.99F, any, brightest).value_or(1)};

  // The ranges are wide, since skin and scenes differ. A face is judged by its lighter parts, which
  // leaves out hair and beard.
  const float scene = percentile(samples, 0.9F, any, &LightSample::luminance).value_or(0.5F);
  const std::optional<float> face = percentile(samples, 0.8F, on_face, &LightSample::luminance);
  const float by_scene = std::max(stops_into(scene, 0.2F, 0.45F, 1), 0.0F);
  // A dark face in a bright scene may be in shadow, or dark by nature, so it gains a stop and a
  // half at most.
  correction.stops =
      face ? std::min(stops_into(*face, 0.11F, 0.24F, 0.8F), by_scene + 1.5F) : by_scene;
  correction.stops = std::clamp(correction.stops, -1.0F, 5.0F);

  // Most scenes hold something bright that is white or grey. If even the coolest of the bright
  // samples are warm, it is the lamp that is.
  const float middle = percentile(samples, 0.5F, any, &LightSample::luminance).value_or(0);
  const auto is_lit = [&](const LightSample& sample) {
    return !sample.is_face && sample.luminance() >= middle &&
           std::min({sample.r, sample.g, sample.b}) < 0.9F;
  };
  const auto beyond = [](float value, float allowed) {
    return std::clamp(2 * (value - allowed), 0.0F, std::max(value, 0.0F));
  };
  float too_warm = beyond(percentile(samples, 0.03F, is_lit, warmth_of).value_or(0), 0.35F);
  // Skin is warm under any good light, so it tells a coloured wall from a coloured lamp. With no
  // face, a blue picture is more likely to be sky or water, and is left alone.
  float too_cold = 0;
  if (const auto skin = percentile(samples, 0.6F, on_face, warmth_of)) {
    too_warm = std::clamp(*skin - 0.8F, 0.0F, too_warm);
    too_cold =
        std::clamp(0.6F - *skin, 0.0F,
                   beyond(-percentile(samples, 0.97F, is_lit, warmth_of).value_or(0), 0.35F));
  }
  correction.warmth = std::clamp(too_cold - too_warm, -2.0F, 1.0F);
  return correction;
}

LightCorrection SteadyCorrection::update(const LightCorrection& measured,
                                         std::optional<float> seconds) {
  const float highlight = std::log2(measured.highlight + kDarkest);
  if (!seconds) {
    stops_ = {measured.stops, measured.stops};
    warmth_ = {measured.warmth, measured.warmth};
    highlight_ = {highlight, highlight};
    return measured;
  }
  // When a lamp comes on, a gain that lingered would dazzle.
  const bool is_dazzling = measured.stops < stops_.current - 1;
  const float rate = is_dazzling ? 0.8F : 1 - std::exp(-*seconds / 0.4F);
  stops_.follow(measured.stops, 0.3F, rate);
  warmth_.follow(measured.warmth, 0.12F, rate);
  highlight_.follow(highlight, 0.3F, rate);
  return {stops_.current, warmth_.current, std::exp2(highlight_.current)};
}

// It starts to move once it is out by `slack`, and then goes all the way.
void SteadyCorrection::Follower::follow(float measured, float slack, float rate) {
  smoothed = std::lerp(smoothed, measured, rate);
  const float near = slack / 20;
  const bool is_needless = measured == 0 && std::abs(smoothed) < near;
  is_moving = is_moving || is_needless || std::abs(smoothed - current) > slack;
  if (!is_moving) return;
  current = std::lerp(current, smoothed, rate);
  is_moving = std::abs(smoothed - current) > near;
  if (!is_moving && is_needless) current = 0;
}

std::vector<LightSample> LightSampler::sample(const StageCall& call,
                                              const std::array<ToneCurve, 3>& to_light) {
  // Any wait for the mask comes before the first launch, from which the stage is timed.
  const std::optional<Mask> mask = call.frame.person().mask;
  // Each sample is the mean of a few scattered pixels, which takes out much of the noise.
  keep_spare(scattered_, call.backend, {4 * kMeterGrid.width, 4 * kMeterGrid.height},
             call.in->format());
  keep_spare(thumbnail_, call.backend, kMeterGrid, call.in->format());
  call.queue.dispatch(*call.in, *scattered_, [](auto in, auto out, auto& context) {
    resample_nearest(in, {}, out, context);
  });
  call.queue.dispatch(*scattered_, *thumbnail_,
                      [](auto in, auto out, auto& context) { resample(in, {}, out, context); });
  std::vector<Box> faces = faces_among(call.frame.annotations.boxes);
  std::optional<Plane<std::uint8_t>> person;
  if (faces.empty() && mask) {
    if (!mask_) mask_.emplace(call.backend, kMeterGrid);
    call.queue.dispatch(
        [&](auto& context) { resample_nearest(mask->cover, {}, mask_->view(), context); });
    faces = head_in(person.emplace(mask_->to_host(call.queue)).view(), call.in->size());
  }
  const auto is_face = [&](int x, int y) {
    return (!person || person->view()(x, y) == 255) &&
           std::ranges::any_of(faces, [&](const Box& face) {
             return std::hypot(((x + 0.5F) / kMeterGrid.width - face.center_x) / face.width,
                               ((y + 0.5F) / kMeterGrid.height - face.center_y) / face.height) <
                    0.45F;
           });
  };

  const std::shared_ptr<const Image> thumbnail = call.queue.to_host(thumbnail_);
  std::vector<LightSample> samples;
  thumbnail->format().visit([&]<typename Pixel>(Pixel) {
    const View<const Pixel> pixels = thumbnail->view<Pixel>();
    const auto light = [&](int channel, float sample) {
      return to_light[channel](sample / Pixel::kMax);
    };
    for (int y = 0; y < pixels.height; ++y) {
      for (int x = 0; x < pixels.width; ++x) {
        const Pixel p = pixels(x, y);
        // Pure black is a bar beside the picture, or else says nothing.
        if (p.a > 0 && p.r + p.g + p.b > 0)
          samples.push_back({light(0, p.r), light(1, p.g), light(2, p.b), is_face(x, y)});
      }
    }
  });
  return samples;
}

}  // namespace filterscope
