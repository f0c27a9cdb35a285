// Finds memory for each feature map, and launches the kernels in separable_layers.cuh.
#include "kernels/separable_network.hpp"

#include <algorithm>
#include <span>

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/separable_layers.cuh"

namespace filterscope {
namespace {

using namespace layers;

// For each layer, the last one that reads its map.
std::vector<std::size_t> last_readers(std::span<const Layer> all) {
  std::vector<std::size_t> last(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    last[i] = last[all[i].input] = i;
    if (all[i].kind == Layer::Kind::add_upsampled) last[all[i].coarse] = i;
  }
  return last;
}

// A map that is no output takes the slot of an earlier one that nothing will read again.
std::vector<FeatureMaps> place_maps(const SeparableNetwork& network, const PictureBatch& batch,
                                    float* outputs, CudaContext& context) {
  struct Slot {
    std::size_t start, values, last_reader;
  };
  const std::vector<std::size_t> last = last_readers(network.layers);
  std::vector<Slot> slots;
  std::vector<std::size_t> starts;
  std::size_t scratch_values = 0, output_values = 0;
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    const std::size_t values = network.layers[i].values(batch.size);
    if (network.layers[i].is_output) {
      starts.push_back(std::exchange(output_values, output_values + values));
      continue;
    }
    auto slot = std::find_if(slots.begin(), slots.end(), [&](const Slot& each) {
      return each.last_reader < i && each.values >= values;
    });
    if (slot == slots.end())
      slot = slots.insert(slot, {std::exchange(scratch_values, scratch_values + values), values});
    slot->last_reader = last[i];
    starts.push_back(slot->start);
  }

  auto* const scratch =
      reinterpret_cast<float*>(context.scratch(batch.count * scratch_values * sizeof(float)));
  std::vector<FeatureMaps> maps;
  for (const Layer& layer : network.layers) {
    maps.push_back({(layer.is_output ? outputs : scratch) + starts[maps.size()],
                    layer.is_output ? output_values : scratch_values, layer.size(batch.size),
                    layer.channels});
  }
  return maps;
}

auto separable_kernel_with(Activation activation) {
  using enum Activation;
  if (activation == none) return separable_kernel<none>;
  return activation == relu ? separable_kernel<relu> : separable_kernel<sigmoid>;
}

void run_layer(const Layer& layer, std::span<const FeatureMaps> maps, FeatureMaps out,
               const float* parameters, int pictures, CudaContext& context) {
  const FeatureMaps in = maps[layer.input];
  const int groups = ceil_div(out.channels, kChannelGroup);
  const auto coefficients = [&](std::size_t start) {
    return Coefficients{reinterpret_cast<const ChannelGroup*>(parameters + start), groups};
  };
  const auto bytes = [&](const FeatureMaps& each) {
    return 1.0 * sizeof(float) * pictures * each.channels * each.size.width * each.size.height;
  };
  const Traffic traffic({1, 1}, bytes(in), bytes(out));
  const auto each_cell = [&](std::string_view name, int planes) -> Launch {
    constexpr int kThreads = 256;
    const int cells = planes * out.size.width * out.size.height;
    return {name, dim3(ceil_div(cells, kThreads), 1, pictures), dim3(kThreads), traffic};
  };

  switch (layer.kind) {
    case Layer::Kind::picture:
      return;
    case Layer::Kind::stem:
      return launch(context, stem_kernel, each_cell("stem", 1), in, coefficients(layer.first), out);
    case Layer::Kind::max_pool:
      return launch(context, max_pool_kernel, each_cell("max pool", out.channels), in, out);
    case Layer::Kind::add_upsampled:
      return launch(context, add_upsampled_kernel, each_cell("add upsampled", out.channels), in,
                    maps[layer.coarse], out);
    case Layer::Kind::separable:
      const int warps = std::min(groups, kMostWarps);
      const dim3 grid(ceil_div(groups, warps) * ceil_div(out.size.width, kWarpCells.width),
                      ceil_div(out.size.height, kWarpCells.height), pictures);
      return launch(context, separable_kernel_with(layer.activation),
                    {"separable", grid, dim3(kWarpSize, warps), traffic}, in,
                    coefficients(layer.first), coefficients(layer.depthwise), out);
  }
}

}  // namespace

void run_network(const SeparableNetwork& network, const PictureBatch& batch, float* outputs,
                 CudaContext& context) {
  const std::vector<FeatureMaps> maps = place_maps(network, batch, outputs, context);
  const float* const parameters = context.upload(std::span(network.parameters));
  for (int i = 0; i < batch.count; ++i) batch.write(i, maps.front().data + i * maps.front().step);
  for (std::size_t i = 0; i < maps.size(); ++i)
    run_layer(network.layers[i], maps, maps[i], parameters, batch.count, context);
}

}  // namespace filterscope
