// A model with YuNet's kinds of steps and its outputs, few channels, and seeded random weights.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/detect/tiny_onnx.hpp"

namespace filterscope::test {

// The defaults are YuNet's.
struct YunetSteps {
  std::string activation = "Relu";
  std::string pooling = "MaxPool";
  std::string resizing = "nearest";
  proto::Shape padding{1, 1, 1, 1};
  std::int64_t stem_channels = 11;
};

class RandomYunet {
 public:
  explicit RandomYunet(YunetSteps steps = {}) : steps_(std::move(steps)) {
    graph_ = proto::port(proto::kInput, "in", {1, 3, 0, 0});
    const std::int64_t stem = steps_.stem_channels;
    // Small weights, since the levels reach 255.
    std::string map = convolve("in", {stem, 3, 3, 3}, 0.002F, proto::numbers("strides", {2, 2}));
    map = pool(unit(add(steps_.activation, {map}), stem, 36));
    const std::string fine = unit(pool(unit(map, 36, 12)), 12, 12);
    const std::string middle = unit(pool(fine), 12, 12), coarse = unit(pool(middle), 12, 12);
    add_heads(coarse, "32");
    map = unit(merge(middle, coarse), 12, 12);
    add_heads(map, "16");
    add_heads(unit(merge(fine, map), 12, 12), "8");
  }

  std::string file() const { return proto::model(graph_); }

 private:
  std::string add(const std::string& operation, const std::vector<std::string>& inputs,
                  const std::string& attributes = "", std::string name = "") {
    if (name.empty()) name = std::to_string(count_++);
    graph_ += proto::node(operation, inputs, name, attributes);
    return name;
  }

  template <typename Value>
  std::string constant(const proto::Shape& shape, const std::vector<Value>& values) {
    graph_ += proto::constant(std::to_string(count_), shape, values);
    return std::to_string(count_++);
  }

  std::string random_constant(const proto::Shape& shape, float spread) {
    std::vector<float> values(std::reduce(shape.begin(), shape.end(), 1L, std::multiplies{}));
    std::ranges::generate(values, [&] { return std::normal_distribution(0.0F, spread)(random_); });
    return constant(shape, values);
  }

  std::string convolve(const std::string& map, const proto::Shape& weights, float spread,
                       std::string attributes = "") {
    if (weights.back() == 3) attributes += proto::numbers("pads", steps_.padding);
    return add("Conv", {map, random_constant(weights, spread), random_constant({weights[0]}, 0.3F)},
               attributes);
  }

  std::string separable(const std::string& map, std::int64_t in, std::int64_t out) {
    return convolve(convolve(map, {out, in, 1, 1}, 0.3F), {out, 1, 3, 3}, 0.3F,
                    proto::number("group", out));
  }

  std::string unit(const std::string& map, std::int64_t in, std::int64_t out) {
    return add(steps_.activation, {separable(map, in, out)});
  }

  std::string pool(const std::string& map) {
    return add(steps_.pooling, {map},
               proto::numbers("kernel_shape", {2, 2}) + proto::numbers("strides", {2, 2}));
  }

  std::string merge(const std::string& map, const std::string& coarse) {
    const std::string attributes = proto::text("mode", steps_.resizing) +
                                   proto::text("coordinate_transformation_mode", "asymmetric") +
                                   proto::text("nearest_mode", "floor");
    const std::string region = constant<float>({0}, {}),
                      scales = constant<float>({4}, {1, 1, 2, 2});
    return add("Add", {map, add("Resize", {coarse, region, scales}, attributes)});
  }

  void add_heads(const std::string& map, const std::string& stride) {
    for (const std::string part : {"cls_", "obj_", "bbox_"}) {
      const std::int64_t columns = part == "bbox_" ? 4 : 1;
      const std::string last =
          add("Transpose", {separable(map, 12, columns)}, proto::numbers("perm", {0, 2, 3, 1}));
      const std::string shape = constant<std::int64_t>({3}, {1, -1, columns});
      const std::string table =
          add("Reshape", {last, shape}, "", columns == 4 ? part + stride : "");
      if (columns == 1) add("Sigmoid", {table}, "", part + stride);
      graph_ += proto::port(proto::kOutput, part + stride, {1, 0, columns});
    }
  }

  YunetSteps steps_;
  std::string graph_;
  std::mt19937 random_{1};
  int count_ = 0;
};

}  // namespace filterscope::test
