// The cube is a 3D texture, whose cache keeps neighbours in all three directions close together.
//
// A thread owns a few pixels, as in fill_pixels.cuh, and nothing is in shared memory. The texture
// units bound the speed. They blend the eight points around a place in one fetch, but with weights
// of only 8 fractional bits. Where a cube is so steep that this could show, the thread
// fetches the eight points and blends them itself.
#include "kernels/lut.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/cuda/fill_pixels.cuh"

namespace filterscope {

struct DeviceTable {
  DeviceTable() = default;
  DeviceTable(const DeviceTable&) = delete;
  DeviceTable& operator=(const DeviceTable&) = delete;
  ~DeviceTable() {
    if (texture != 0) warn_cuda(cudaDestroyTextureObject(texture));
    warn_cuda(cudaFreeArray(points));
    warn_cuda(cudaFree(curves));
  }

  Curves* curves = nullptr;
  cudaArray_t points = nullptr;
  cudaTextureObject_t texture = 0;
  float blending_error = 0;  // The most, in levels, if the texture does the blending.
};

namespace {

// Levels: half a step of 8 bits, or one of 10.
template <AnyPixel Pixel>
constexpr float kMostError = kIsDeep<Pixel> ? 0.25F : 0.5F;

// The middle of texel i is at i + 0.5.
__device__ float4 fetch(cudaTextureObject_t cube, float r, float g, float b) {
  return tex3D<float4>(cube, r + 0.5F, g + 0.5F, b + 0.5F);
}

__device__ float4 between(float4 from, float4 to, float part) {
  return {from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part,
          from.z + (to.z - from.z) * part};
}

__device__ float4 fetch_and_blend(cudaTextureObject_t cube, CubeCell r, CubeCell g, CubeCell b) {
  const auto on_edge = [&](int at_g, int at_b) {
    return between(fetch(cube, r.below, at_g, at_b), fetch(cube, r.below + 1, at_g, at_b), r.part);
  };
  const auto on_face = [&](int at_b) {
    return between(on_edge(g.below, at_b), on_edge(g.below + 1, at_b), g.part);
  };
  return between(on_face(b.below), on_face(b.below + 1), b.part);
}

template <bool TextureBlends, AnyPixel Pixel>
void look_up(InputView<Pixel> in, View<Pixel> out, const Curves* curves, cudaTextureObject_t cube,
             int side, CudaContext& context) {
  fill_pixels(out, context, [=] __device__(int x, int y) {
    const Pixel pixel = in(x, y);
    const float r = curves->r(pixel.r);
    const float g = curves->g(pixel.g);
    const float b = curves->b(pixel.b);
    const float4 colour =
        TextureBlends ? fetch(cube, r, g, b)
                      : fetch_and_blend(cube, cell_at(r, side), cell_at(g, side), cell_at(b, side));
    return with_colour(pixel, colour.x * Pixel::kLevel, colour.y * Pixel::kLevel,
                       colour.z * Pixel::kLevel);
  });
}

// The most, in levels, by which one channel of a point differs from the next along one axis.
float steepest_step(const ColourTable& table, float CubePoint::*channel, std::size_t stride) {
  float steepest = 0;
  const std::size_t block = stride * table.side;
  for (std::size_t start = 0; start < table.points.size(); start += block) {
    for (std::size_t i = start; i + stride < start + block; ++i) {
      const float step = table.points[i + stride].*channel - table.points[i].*channel;
      steepest = std::max(steepest, std::abs(step));
    }
  }
  return steepest;
}

// A texture rounds the place to 1/256 of a cell, and then the weights of the eight points. Together
// that is at most a hundredth of the rise across a cell.
float blending_error_of(const ColourTable& table) {
  const std::size_t side = table.side;
  const auto rise = [&](float CubePoint::*channel) {
    return steepest_step(table, channel, 1) + steepest_step(table, channel, side) +
           steepest_step(table, channel, side * side);
  };
  return std::max({rise(&CubePoint::r), rise(&CubePoint::g), rise(&CubePoint::b)}) / 100;
}

void upload_cube(const ColourTable& table, DeviceTable& device, Stream stream) {
  const std::size_t side = table.side;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaMemcpy3DParms copy{};
  copy.extent = make_cudaExtent(side, side, side);
  check_cuda(cudaMalloc3DArray(&device.points, &format, copy.extent));
  copy.srcPtr = make_cudaPitchedPtr(const_cast<CubePoint*>(table.points.data()),
                                    side * sizeof(CubePoint), side, side);
  copy.dstArray = device.points;
  copy.kind = cudaMemcpyHostToDevice;
  check_cuda(cudaMemcpy3DAsync(&copy, stream));

  device.blending_error = blending_error_of(table);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = device.points;
  cudaTextureDesc sampling{};
  std::fill_n(sampling.addressMode, 3, cudaAddressModeClamp);
  sampling.filterMode =
      device.blending_error < kMostError<Rgba> ? cudaFilterModeLinear : cudaFilterModePoint;
  check_cuda(cudaCreateTextureObject(&device.texture, &resource, &sampling, nullptr));
}

std::shared_ptr<const DeviceTable> upload(const ColourTable& table, Stream stream) {
  const auto device = std::make_shared<DeviceTable>();
  check_cuda(cudaMalloc(&device->curves, sizeof(Curves)));
  check_cuda(cudaMemcpyAsync(device->curves, &table.curves, sizeof(Curves), cudaMemcpyHostToDevice,
                             stream));
  if (table.side != 0) upload_cube(table, *device, stream);
  check_cuda(cudaStreamSynchronize(stream));  // Any stream may use it from now on.
  return device;
}

}  // namespace

template <AnyPixel Pixel>
void lut(InputView<Pixel> in, View<Pixel> out, ColourTable& table, CudaContext& context) {
  if (!table.on_device) table.on_device = upload(table, context.stream());
  const DeviceTable& device = *table.on_device;
  const Curves* const curves = device.curves;
  if (table.side == 0) {
    fill_pixels(out, context,
                [=] __device__(int x, int y) { return curved_pixel(in(x, y), *curves); });
  } else if (device.blending_error < kMostError<Pixel>) {
    look_up<true>(in, out, curves, device.texture, table.side, context);
  } else {
    look_up<false>(in, out, curves, device.texture, table.side, context);
  }
}

template void lut(ConstImageView, ImageView, ColourTable&, CudaContext&);
template void lut(ConstDeepView, DeepView, ColourTable&, CudaContext&);

}  // namespace filterscope
