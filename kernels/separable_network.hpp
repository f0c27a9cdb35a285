// A small convolutional network of the kind that the face detector YuNet is, on the GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "filterscope/context.hpp"

namespace filterscope {

enum class Activation : std::uint8_t { none, relu, sigmoid };

// A convolution's parameters are a table with a column for each output channel. Its first row has
// the biases, and the others the weights of the taps: by input channel, row and column. Zeros pad
// each row to a multiple of this.
inline constexpr int kChannelGroup = 8;

// Each layer makes one feature map: a plane of floats for each channel. A convolution reads zeros
// outside its input.
struct Layer {
  enum class Kind : std::uint8_t {
    picture,        // The network's input, of three channels.
    stem,           // A 3x3 convolution of the picture, at every second pixel, and ReLU.
    separable,      // A 1x1 convolution, and then a 3x3 one of each channel by itself.
    max_pool,       // The largest of each 2x2 cells.
    add_upsampled,  // `input` plus `coarse`, of which a cell covers 2x2.
  };

  Size size(Size picture) const { return {picture.width / stride, picture.height / stride}; }
  std::size_t values(Size picture) const {
    return std::size_t{1} * channels * size(picture).width * size(picture).height;
  }

  Kind kind = Kind::picture;
  int channels = 3;
  int stride = 1;             // Pixels of the picture to a cell of the map, each way.
  std::size_t input = 0;      // An earlier layer.
  std::size_t coarse = 0;     // Another.
  std::size_t first = 0;      // Where its first convolution's table starts among the parameters,
  std::size_t depthwise = 0;  // and where that of the second does.
  Activation activation = Activation::none;  // Of a separable layer.
  bool is_output = false;
};

struct SeparableNetwork {
  // For one picture: the maps of the output layers, in their order.
  std::size_t output_values(Size picture) const {
    std::size_t sum = 0;
    for (const Layer& layer : layers) sum += layer.is_output ? layer.values(picture) : 0;
    return sum;
  }

  std::vector<Layer> layers{Layer{}};  // The first is the picture.
  std::vector<float> parameters;
};

// Pictures that go through a network together.
struct PictureBatch {
  Size size;  // Both sides are multiples of every layer's stride.
  int count;
  // Enqueues the writing of one picture's three planes. It must not use the context's scratch.
  std::function<void(int index, float* planes)> write;
};

// Writes the output values of one picture after those of the other.
void run_network(const SeparableNetwork& network, const PictureBatch& batch, float* outputs,
                 CudaContext& context);

}  // namespace filterscope
