// Writes the smallest ONNX network that gives a chosen table, whatever its picture.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace filterscope::test {

// Protocol Buffers, as far as this needs them.
namespace proto {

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

}  // namespace proto

// A convolution with no weights, over all of an 8x8 picture, has only its bias to give.
inline std::string tiny_onnx(const std::vector<float>& table, int rows,
                             const std::string& last_step = "Reshape") {
  using proto::field;
  using Shape = std::vector<std::int64_t>;
  const auto count = std::ssize(table);
  const auto tensor = [](const std::string& name, const Shape& shape, int type,
                         const auto& values) {
    std::string text;
    for (const std::int64_t side : shape) text += field(1, side);
    const std::string bytes(reinterpret_cast<const char*>(values.data()),
                            std::span(values).size_bytes());
    return field(5, text + field(2, type) + field(8, name) + field(9, bytes));
  };
  const auto port = [](int direction, const std::string& name, const Shape& shape) {
    std::string sides;
    for (const std::int64_t side : shape) sides += field(1, field(1, side));
    return field(direction, field(1, name) + field(2, field(1, field(1, 1) + field(2, sides))));
  };
  const Shape result{1, rows, count / rows};
  const std::string kernel =
      field(5, field(1, "kernel_shape") + field(8, 8) + field(8, 8) + field(20, 7));
  const std::string graph =
      field(1, field(1, "in") + field(1, "w") + field(1, "b") + field(2, "flat") +
                   field(4, "Conv") + kernel) +
      field(1, field(1, "flat") + field(1, "shape") + field(2, "out") + field(4, last_step)) +
      tensor("w", {count, 3, 8, 8}, 1, std::vector<float>(count * 3 * 64)) +
      tensor("b", {count}, 1, table) + tensor("shape", {3}, 7, result) +
      port(11, "in", {1, 3, 8, 8}) + port(12, "out", result);
  return field(1, 7) + field(7, graph) + field(8, field(2, 12));
}

}  // namespace filterscope::test
