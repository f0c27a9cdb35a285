#include "tests/reference/network.hpp"

#include <algorithm>
#include <cmath>

namespace filterscope::reference {
namespace {

struct FeatureMap {
  double operator()(int channel, int x, int y) const {
    if (x < 0 || y < 0 || x >= size.width || y >= size.height) return 0;
    return values[(channel * size.height + y) * size.width + x];
  }

  int channels;
  Size size;
  std::vector<double> values;
};

template <typename ValueAt>
FeatureMap feature_map(int channels, Size size, const ValueAt& value_at) {
  FeatureMap map{channels, size};
  for (int channel = 0; channel < channels; ++channel) {
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) map.values.push_back(value_at(channel, x, y));
    }
  }
  return map;
}

struct ConvolutionShape {
  int channels, radius, step;
  bool is_depthwise;
};

FeatureMap convolved(const FeatureMap& in, std::span<const float> parameters, std::size_t table,
                     ConvolutionShape shape) {
  const int sources = shape.is_depthwise ? 1 : in.channels;
  const Size size{in.size.width / shape.step, in.size.height / shape.step};
  return feature_map(shape.channels, size, [&](int channel, int x, int y) {
    std::size_t place = table + channel;
    double sum = parameters[place];
    for (int source = 0; source < sources; ++source) {
      for (int dy = -shape.radius; dy <= shape.radius; ++dy) {
        for (int dx = -shape.radius; dx <= shape.radius; ++dx) {
          place += round_up(shape.channels, kChannelGroup);
          sum += parameters[place] * in(shape.is_depthwise ? channel : source, shape.step * x + dx,
                                        shape.step * y + dy);
        }
      }
    }
    return sum;
  });
}

FeatureMap before_activation(const Layer& layer, std::span<const FeatureMap> maps,
                             std::span<const float> parameters) {
  const FeatureMap& in = maps[layer.input];
  if (layer.kind == Layer::Kind::stem)
    return convolved(in, parameters, layer.first, {layer.channels, 1, 2, false});
  if (layer.kind == Layer::Kind::separable) {
    return convolved(convolved(in, parameters, layer.first, {layer.channels, 0, 1, false}),
                     parameters, layer.depthwise, {layer.channels, 1, 1, true});
  }
  if (layer.kind == Layer::Kind::add_upsampled) {
    return feature_map(in.channels, in.size, [&](int c, int x, int y) {
      return in(c, x, y) + maps[layer.coarse](c, x / 2, y / 2);
    });
  }
  return feature_map(in.channels, {in.size.width / 2, in.size.height / 2},
                     [&](int c, int x, int y) {
                       return std::max({in(c, 2 * x, 2 * y), in(c, 2 * x + 1, 2 * y),
                                        in(c, 2 * x, 2 * y + 1), in(c, 2 * x + 1, 2 * y + 1)});
                     });
}

}  // namespace

std::vector<double> run_network(const SeparableNetwork& network, std::span<const float> planes,
                                Size size) {
  std::vector<FeatureMap> maps{{3, size, {planes.begin(), planes.end()}}};
  std::vector<double> outputs;
  for (const Layer& layer : std::span(network.layers).subspan(1)) {
    FeatureMap map = before_activation(layer, maps, network.parameters);
    for (double& value : map.values) {
      if (layer.activation == Activation::relu || layer.kind == Layer::Kind::stem)
        value = std::max(value, 0.0);
      if (layer.activation == Activation::sigmoid) value = 1 / (1 + std::exp(-value));
    }
    if (layer.is_output) outputs.insert(outputs.end(), map.values.begin(), map.values.end());
    maps.push_back(std::move(map));
  }
  return outputs;
}

}  // namespace filterscope::reference
