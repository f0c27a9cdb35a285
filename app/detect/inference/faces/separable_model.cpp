// Walks back from each output through the graph, and turns the nodes that it meets into layers.
#include "detect/inference/faces/separable_model.hpp"

#include <onnx_subset.pb.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <fstream>
#include <map>
#include <string_view>
#include <utility>

namespace filterscope::inference {
namespace {

struct UnsupportedStep : std::exception {};

void expect_supported(bool holds) {
  if (!holds) throw UnsupportedStep();
}

// An attribute that is one number, or a list of them.
Shape numbers_of(const onnx::Node& node, std::string_view name, Shape if_absent = {}) {
  for (const onnx::Attribute& each : node.attribute()) {
    if (each.name() != name) continue;
    return each.has_integer() ? Shape{each.integer()}
                              : Shape(each.integers().begin(), each.integers().end());
  }
  return if_absent;
}

std::string text_of(const onnx::Node& node, std::string_view name,
                    const std::string& if_absent = "") {
  const auto found = std::ranges::find(node.attribute(), name, &onnx::Attribute::name);
  return found != node.attribute().end() ? found->text() : if_absent;
}

// Of a convolution or a pooling.
void expect_window(const onnx::Node& node, int step, int padding) {
  expect_supported(numbers_of(node, "strides", {1, 1}) == Shape(2, step) &&
                   numbers_of(node, "pads", Shape(4, 0)) == Shape(4, padding) &&
                   numbers_of(node, "dilations", {1, 1}) == Shape{1, 1} &&
                   text_of(node, "auto_pad", "NOTSET") == "NOTSET");
}

class GraphReader {
 public:
  explicit GraphReader(const onnx::Graph& graph) {
    constexpr int kMostNodes = 1000;  // It bounds the depth of the walk.
    expect_supported(graph.node_size() <= kMostNodes);
    for (const onnx::Node& node : graph.node()) {
      for (const std::string& name : node.output()) makers_[name] = &node;
    }
    for (const onnx::Constant& each : graph.constant()) constants_[each.name()] = &each;
  }

  // The graph moves a map's channels last, and joins its rows. Our output stays in planes.
  void add_output(const YunetOutput& output) {
    const onnx::Node* node = &maker_of(output.name);
    const bool is_score = node->operation() == "Sigmoid";
    if (is_score) node = &before(*node);
    const onnx::Node& transpose = before(*node);
    expect_supported(node->operation() == "Reshape" && transpose.operation() == "Transpose" &&
                     numbers_of(transpose, "perm") == Shape{0, 2, 3, 1});
    Layer layer = separable(before(transpose));
    expect_supported(layer.stride == output.stride && layer.channels == output.columns);
    layer.activation = is_score ? Activation::sigmoid : Activation::none;
    layer.is_output = true;
    network_.layers.push_back(layer);
  }

  SeparableNetwork take() { return std::move(network_); }

 private:
  const onnx::Node& maker_of(const std::string& name) const {
    const auto found = makers_.find(name);
    expect_supported(found != makers_.end() && found->second->domain().empty() &&
                     found->second->output_size() == 1);
    return *found->second;
  }

  static const std::string& input_of(const onnx::Node& node, int index) {
    expect_supported(index < node.input_size());
    return node.input(index);
  }

  const onnx::Node& before(const onnx::Node& node) const { return maker_of(input_of(node, 0)); }

  const onnx::Constant& constant_of(const onnx::Node& node, int index) const {
    constexpr int kFloat = 1;
    const auto found = constants_.find(input_of(node, index));
    expect_supported(found != constants_.end() && found->second->type() == kFloat);
    return *found->second;
  }

  static std::vector<float> floats_in(const onnx::Constant& constant, const Shape& shape) {
    std::size_t count = 1;
    for (const std::int64_t side : shape) count *= side;
    expect_supported(std::ranges::equal(constant.shape(), shape) &&
                     constant.data().size() == count * sizeof(float));
    std::vector<float> values(count);
    std::memcpy(values.data(), constant.data().data(), constant.data().size());
    return values;
  }

  int channels_of(const onnx::Node& convolution) const {
    constexpr int kMostChannels = 128;  // It bounds the memory of the maps.
    const auto& shape = constant_of(convolution, 1).shape();
    expect_supported(!shape.empty() && shape[0] >= 1 && shape[0] <= kMostChannels);
    return static_cast<int>(shape[0]);
  }

  // Returns where its table starts.
  std::size_t convolution(const onnx::Node& node, const Shape& weights, int step, int groups) {
    expect_supported(node.operation() == "Conv" && numbers_of(node, "group", {1}) == Shape{groups});
    expect_window(node, step, static_cast<int>(weights.back() / 2));
    const std::vector<float> biases = floats_in(constant_of(node, 2), {weights.front()});
    const std::vector<float> by_channel = floats_in(constant_of(node, 1), weights);
    const std::size_t taps = by_channel.size() / biases.size();
    const auto pitch = round_up<std::size_t>(biases.size(), kChannelGroup);
    std::vector<float>& all = network_.parameters;
    const std::size_t start = all.size();
    all.resize(start + (1 + taps) * pitch);
    for (std::size_t channel = 0; channel < biases.size(); ++channel) {
      all[start + channel] = biases[channel];
      for (std::size_t tap = 0; tap < taps; ++tap)
        all[start + (1 + tap) * pitch + channel] = by_channel[channel * taps + tap];
    }
    return start;
  }

  // A layer of the same shape as the map that it reads.
  Layer reading(const std::string& map, Layer::Kind kind) {
    const std::size_t input = layer_of(map);
    const Layer& source = network_.layers[input];
    return {.kind = kind, .channels = source.channels, .stride = source.stride, .input = input};
  }

  Layer stem(const onnx::Node& node) {
    const int channels = channels_of(node);
    return {.kind = Layer::Kind::stem,
            .channels = channels,
            .stride = 2,
            .first = convolution(node, {channels, 3, 3, 3}, 2, 1)};
  }

  Layer separable(const onnx::Node& depthwise) {
    const onnx::Node& pointwise = before(depthwise);
    Layer layer = reading(input_of(pointwise, 0), Layer::Kind::separable);
    const int in = layer.channels, out = channels_of(pointwise);
    layer.channels = out;
    layer.first = convolution(pointwise, {out, in, 1, 1}, 1, 1);
    layer.depthwise = convolution(depthwise, {out, 1, 3, 3}, 1, out);
    return layer;
  }

  Layer max_pool(const onnx::Node& node) {
    expect_window(node, 2, 0);
    Layer layer = reading(input_of(node, 0), Layer::Kind::max_pool);
    layer.stride *= 2;
    expect_supported(numbers_of(node, "kernel_shape") == Shape{2, 2} &&
                     layer.stride <= kYunetLargestStride);
    return layer;
  }

  Layer add_upsampled(const onnx::Node& node) {
    const onnx::Node& resize = maker_of(input_of(node, 1));
    expect_supported(
        resize.operation() == "Resize" && text_of(resize, "mode", "nearest") == "nearest" &&
        text_of(resize, "coordinate_transformation_mode") == "asymmetric" &&
        text_of(resize, "nearest_mode") == "floor" && numbers_of(resize, "axes").empty() &&
        floats_in(constant_of(resize, 2), {4}) == std::vector<float>{1, 1, 2, 2});
    Layer layer = reading(input_of(node, 0), Layer::Kind::add_upsampled);
    layer.coarse = layer_of(input_of(resize, 0));
    const Layer& coarse = network_.layers[layer.coarse];
    expect_supported(coarse.channels == layer.channels && coarse.stride == 2 * layer.stride);
    return layer;
  }

  Layer layer_ending_in(const onnx::Node& node) {
    if (node.operation() == "MaxPool") return max_pool(node);
    if (node.operation() == "Add") return add_upsampled(node);
    const bool is_rectified = node.operation() == "Relu";
    const onnx::Node& last = is_rectified ? before(node) : node;
    const std::string& source = input_of(last, 0);
    const bool reads_picture = !makers_.contains(source) && !constants_.contains(source);
    if (reads_picture && is_rectified) return stem(last);
    Layer layer = separable(last);
    layer.activation = is_rectified ? Activation::relu : Activation::none;
    return layer;
  }

  std::size_t layer_of(const std::string& map) {
    // It is 0 until the layer is made, so a cycle is refused.
    const auto [place, is_new] = layers_.try_emplace(map, 0);
    if (is_new) {
      network_.layers.push_back(layer_ending_in(maker_of(map)));
      place->second = network_.layers.size() - 1;
    }
    expect_supported(place->second != 0);
    return place->second;
  }

  std::map<std::string, const onnx::Node*> makers_;
  std::map<std::string, const onnx::Constant*> constants_;
  std::map<std::string, std::size_t> layers_;
  SeparableNetwork network_;
};

}  // namespace

std::optional<SeparableNetwork> read_separable_model(const std::filesystem::path& path,
                                                     std::span<const YunetOutput> outputs) try {
  std::ifstream file(path, std::ios::binary);
  onnx::Model model;
  expect_supported(model.ParseFromIstream(&file));
  GraphReader reader(model.graph());
  for (const YunetOutput& output : outputs) reader.add_output(output);
  return reader.take();
} catch (const UnsupportedStep&) {
  return std::nullopt;
}

}  // namespace filterscope::inference
