// Writes the smallest ONNX models that the tests need.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace filterscope::test {

// Protocol Buffers, and the parts of onnx.proto, as far as this needs them.
namespace proto {

using Shape = std::vector<std::int64_t>;  // A side of 0 is left open.

inline std::string varint(std::uint64_t value) {
  return value < 128 ? std::string(1, static_cast<char>(value))
                     : static_cast<char>(value | 128) + varint(value >> 7);
}
inline std::string field(int number, std::uint64_t value) {
  return varint(number << 3) + varint(value);
}
inline std::string field(int number, const std::string& bytes) {
  return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

template <typename Value>
std::string constant(const std::string& name, const Shape& shape,
                     const std::vector<Value>& values) {
  std::string sides;
  for (const std::int64_t side : shape) sides += field(1, side);
  const std::string bytes(reinterpret_cast<const char*>(values.data()),
                          std::span(values).size_bytes());
  const int type = std::is_same_v<Value, float> ? 1 : 7;
  return field(5, sides + field(2, type) + field(8, name) + field(9, bytes));
}

inline constexpr int kInput = 11, kOutput = 12;

inline std::string port(int direction, const std::string& name, const Shape& shape) {
  std::string sides;
  for (const std::int64_t side : shape) sides += field(1, side > 0 ? field(1, side) : "");
  return field(direction, field(1, name) + field(2, field(1, field(1, 1) + field(2, sides))));
}

// Three kinds of attribute of a node.
inline std::string number(const std::string& name, std::int64_t value) {
  return field(5, field(1, name) + field(20, 2) + field(3, value));
}
inline std::string text(const std::string& name, const std::string& value) {
  return field(5, field(1, name) + field(20, 3) + field(4, value));
}
inline std::string numbers(const std::string& name, const Shape& values) {
  std::string list;
  for (const std::int64_t value : values) list += field(8, value);
  return field(5, field(1, name) + field(20, 7) + list);
}

inline std::string node(const std::string& operation, const std::vector<std::string>& inputs,
                        const std::string& output, const std::string& attributes = "") {
  std::string names;
  for (const std::string& input : inputs) names += field(1, input);
  return field(1, names + field(2, output) + field(4, operation) + attributes);
}

inline std::string model(const std::string& graph) {
  return field(1, 7) + field(7, graph) + field(8, field(2, 12));
}

}  // namespace proto

// A model that gives fixed outputs, whatever its picture.
struct ConstantModel {
  struct Output {
    proto::Shape shape;
    std::vector<float> values;  // The rest are 0.
  };

  std::vector<Output> outputs;
  std::map<std::string, std::string> metadata;
  proto::Shape input{1, 3, 32, 32};  // Its grids of strides 8, 16 and 32 have 21 cells.
  std::string last_step = "Reshape";
};

// A convolution with no weights has only its bias to give.
inline std::string tiny_onnx(const ConstantModel& model) {
  using namespace proto;
  std::string graph = port(kInput, "in", model.input) + node("GlobalAveragePool", {"in"}, "mean");
  for (int number = 0; auto [shape, values] : model.outputs) {
    const std::string out = "out" + std::to_string(number++);
    std::int64_t count = 1;
    for (const std::int64_t side : shape) count *= side;
    values.resize(count);
    graph += node("Conv", {"mean", out + "w", out + "b"}, out + "flat") +
             node(model.last_step, {out + "flat", out + "shape"}, out) +
             constant(out + "w", {count, 3, 1, 1}, std::vector<float>(count * 3)) +
             constant(out + "b", {count}, values) +
             constant(out + "shape", {std::ssize(shape)}, shape) + port(kOutput, out, shape);
  }
  std::string file = proto::model(graph);
  for (const auto& [key, value] : model.metadata)
    file += field(14, field(1, key) + field(2, value));
  return file;
}

// A model whose one output is the first channel of its input.
inline std::string first_channel_onnx(const proto::Shape& input) {
  using namespace proto;
  return model(port(kInput, "in", input) + node("Conv", {"in", "w"}, "out") +
               constant("w", {1, 3, 1, 1}, std::vector<float>{1, 0, 0}) +
               port(kOutput, "out", {input[0], 1, input[2], input[3]}));
}

}  // namespace filterscope::test
