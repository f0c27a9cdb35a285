// Non-local means on deep pixels. It has the plan of nlm_kernel.cuh: a tile in shared memory, two
// columns of a few rows in each lane's registers, and a matrix product across each patch.
//
// dp4a takes only bytes, so here a lane compares its two columns at once in half precision, which
// holds the top 11 bits of a sample. The neighbours are averaged in floats, with all 16.
// The rate at which instructions issue bounds the speed.
#include <numbers>
#include <utility>

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/nlm_common.cuh"
#include "kernels/cuda/tensor_cores.hpp"

namespace filterscope {
namespace {

using namespace nlm_cuda;

constexpr int kTilePitch = kColumns + 2 * NlmParams::kMaxSearch;

// As many as the registers hold.
constexpr int lane_rows(int patch, bool is_plain) {
  return is_plain || patch <= 4 ? 6 : 4;
}
constexpr Size block_output(int patch, bool is_plain) {
  return {kColumns - 2 * patch, kWarps * lane_rows(patch, is_plain)};
}
constexpr int tile_rows(int patch, bool is_plain, int search) {
  return block_output(patch, is_plain).height + 2 * (patch + search);
}
constexpr int tile_bytes(int patch, bool is_plain, int search) {
  return sizeof(Rgba16) * kTilePitch * tile_rows(patch, is_plain, search);
}
static_assert(tile_bytes(NlmParams::kMaxPatch, true, NlmParams::kMaxSearch) <= 64 * 1024,
              "compute 7.5 gives a block no more shared memory than this");

// The top 11 bits of a sample, read as a half, are that integer times 2^-24. This factor brings
// their squares into a half's range, where a level is then kPatchLevel.
constexpr float kPatchScale = 0x1p15F;
constexpr double kPatchLevel = Rgba16::kLevel / 32.0 * 0x1p-24 * kPatchScale;

// With s as a patch's sum and r as the offset's length, a weight is 2 to the power of
//   min(slope s + allowance, 0) + falloff r^2.
struct Weighting {
  float slope, allowance, falloff;
  float chroma_factor;  // Scales the first term for colour.
};

// A lane's two pixels of one row, as a patch sees them.
struct PatchRow {
  __half2 channel[3];

  PatchRow() = default;
  __device__ PatchRow(uint2 left, uint2 right) {
    for (int c = 0; c < 3; ++c)
      channel[c] = as_half2(channel_pair(left, right, c) >> 5 & 0x07FF07FF);
  }
};

// Green, the differences of red and blue from it, and 1: all times alpha. Unless kPlain, brightness
// stands in green's place, and the differences get a weight of their own.
template <bool kPlain>
__device__ float4 terms_of(uint2 pixel) {
  // A sample in the low bits of 2^23 is added to it, which is quicker than a conversion.
  const auto raised = [](unsigned word, unsigned half) {
    return __uint_as_float(__byte_perm(word, 0x4B000000, half));
  };
  const float green = raised(pixel.x, 0x7432);
  const float4 terms{green - 0x1p23F, raised(pixel.x, 0x7410) - green,
                     raised(pixel.y, 0x7410) - green, 1};
  if (kPlain) return terms;
  const float alpha = raised(pixel.y, 0x7432) - 0x1p23F;
  return {alpha * (terms.x + (terms.y + terms.z) * (1.0F / 3)), alpha * terms.y, alpha * terms.z,
          alpha};
}

// What one lane keeps in registers. kPlain is for an opaque picture, with `chroma` at 1.
template <int kPatch, bool kPlain, Across kAcross>
class Lane {
 public:
  static constexpr int kRows = lane_rows(kPatch, kPlain);

  // `column` points at the top of the lane's first column, kPatch rows above its first output.
  __device__ Lane(const uint2* column, const Weighting& weighting)
      : column_(column), weighting_(weighting), product_(1) {}

  // While the tile holds the frame to be denoised.
  __device__ void take_own_pixels() {
#pragma unroll
    for (int row = 0; row < kSpan; ++row) {
      own_[row] = {column_[row * kTilePitch], column_[row * kTilePitch + 1]};
      for (__half2& sample : own_[row].channel) sample *= __float2half2_rn(kPatchScale);
    }
  }

  // Adds the offsets (dx, dy), (dx, dy + 1) and so on: `count` of them, or kRun if that is fewer.
  __device__ void add_run(int dx, int dy, int count) {
    const uint2* const column = column_ + dy * kTilePitch + dx;
    PatchRow other[kSpan + kRun - 1];
    float4 terms[kRows + kRun - 1][2];
#pragma unroll
    for (int step = 0; step < kRun; ++step) {
      if (step > 0 && step >= count) break;
#pragma unroll
      for (int row = step == 0 ? 0 : step + kSpan - 1; row < step + kSpan; ++row) {
        other[row] = {column[row * kTilePitch], column[row * kTilePitch + 1]};
      }
#pragma unroll
      for (int row = step == 0 ? 0 : step + kRows - 1; row < step + kRows; ++row) {
        for (int c = 0; c < 2; ++c)
          terms[row][c] = terms_of<kPlain>(column[(row + kPatch) * kTilePitch + c]);
      }
      const float x = dx;
      const float y = static_cast<float>(dy) + step;
      add_offset(other + step, terms + step, weighting_.falloff * (x * x + y * y));
    }
  }

  __device__ Rgba16 result(int row, int c, float mix, Rgba16 own) const {
    if (own.a == 0) return own;
    const Sums& sums = sums_[row][c];
    const float scale = 1 / (kPlain ? sums.total : sums.colour_total);
    const float red = sums.red * scale, blue = sums.blue * scale;
    const float green = sums.first / sums.total - (kPlain ? 0 : (red + blue) * (1.0F / 3));
    const auto mixed = [mix](float was, float now) { return was + mix * (now - was); };
    return with_colour(own, mixed(own.r, green + red), mixed(own.g, green),
                       mixed(own.b, green + blue));
  }

 private:
  static constexpr int kSide = 2 * kPatch + 1;
  static constexpr int kSpan = kRows + 2 * kPatch;

  struct Sums {
    float first = 0, red = 0, blue = 0, total = 0, colour_total = 0;
  };

  // `most` is the exponent that a perfect match gets at this offset.
  __device__ void add_offset(const PatchRow* other, const float4 (*terms)[2], float most) {
    // A half is too coarse for the difference of two running totals. So the rows are cut into
    // groups of a patch's height, and a patch is the end of one group plus the start of the next.
    __half2 squares[kSpan], to_end[kSpan], from_start[kSpan];
#pragma unroll
    for (int row = 0; row < kSpan; ++row) {
      for (int c = 0; c < 3; ++c) {
        const __half2 gap =
            __hfma2(other[row].channel[c], __float2half2_rn(-kPatchScale), own_[row].channel[c]);
        squares[row] = c == 0 ? gap * gap : __hfma2(gap, gap, squares[row]);
      }
      from_start[row] = row % kSide == 0 ? squares[row] : from_start[row - 1] + squares[row];
    }
#pragma unroll
    for (int row = kSpan - 1; row >= 0; --row) {
      const bool is_last = row % kSide == kSide - 1 || row == kSpan - 1;
      to_end[row] = is_last ? squares[row] : to_end[row + 1] + squares[row];
    }
    const auto down = [&](int row) {
      return to_bits(row % kSide == 0 ? to_end[row] : to_end[row] + from_start[row + kSide - 1]);
    };
#pragma unroll
    for (int row = 0; row < kRows; row += 2) {
      const float4 patches = across(down(row), down(row + 1));
      add_neighbour(sums_[row][0], terms[row][0], patches.x, most);
      add_neighbour(sums_[row][1], terms[row][1], patches.y, most);
      add_neighbour(sums_[row + 1][0], terms[row + 1][0], patches.z, most);
      add_neighbour(sums_[row + 1][1], terms[row + 1][1], patches.w, most);
    }
  }

  __device__ float4 across(HalfPair upper, HalfPair lower) const {
    if constexpr (kAcross == Across::product) return product_(upper, lower, {});
    const float2 first = sums_by_shuffles<kPatch>(to_floats(upper).x, to_floats(upper).y);
    const float2 second = sums_by_shuffles<kPatch>(to_floats(lower).x, to_floats(lower).y);
    return {first.x, first.y, second.x, second.y};
  }

  __device__ void add_neighbour(Sums& sums, float4 terms, float patch, float most) const {
    const float exponent = fminf(weighting_.slope * patch + (weighting_.allowance + most), most);
    const float weight = exp2_fast(exponent);
    const float factor = weighting_.chroma_factor;
    const float colour_weight =
        kPlain ? weight : exp2_fast(factor * exponent + most * (1 - factor));
    sums.first += weight * terms.x;
    sums.red += colour_weight * terms.y;
    sums.blue += colour_weight * terms.z;
    sums.total += weight * terms.w;
    if (!kPlain) sums.colour_total += colour_weight * terms.w;
  }

  const uint2* column_;
  const Weighting& weighting_;
  BandProduct<kPatch> product_;
  PatchRow own_[kSpan];  // Times kPatchScale.
  Sums sums_[kRows][2];
};

// Copies the pixels from `corner` into the tile, a column for each thread. Invisible ones turn
// black.
__device__ void load_tile(uint2* tile, View<const uint2> in, int2 corner, Size size) {
  const int column = threadIdx.y * kWarpSize + threadIdx.x;
  if (column >= size.width) return;
  const int x = mirror(corner.x + column, in.width);
  constexpr int kBatch = 16;  // Reads that are in flight together.
  for (int first = 0; first < size.height; first += kBatch) {
    int rows[kBatch];
    uint2 pixels[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) rows[i] = corner.y + min(first + i, size.height - 1);
    if (corner.y < 0 || corner.y + size.height > in.height) {
#pragma unroll
      for (int& y : rows) y = mirror(y, in.height);
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) pixels[i] = __ldg(&in(x, rows[i]));
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (first + i < size.height)
        tile[(first + i) * kTilePitch + column] = pixels[i].y >> 16 == 0 ? uint2{} : pixels[i];
    }
  }
}

template <int kPatch, bool kPlain, Across kAcross>
__global__ __launch_bounds__(kThreads,
                             2) void deep_nlm_kernel(const __grid_constant__ Frames<Rgba16> frames,
                                                     View<uint2> out, int search, float mix,
                                                     const __grid_constant__ Weighting weighting) {
  extern __shared__ uint2 tile[];
  constexpr Size kOutput = block_output(kPatch, kPlain);
  constexpr int kRows = lane_rows(kPatch, kPlain);
  const int left = blockIdx.x * kOutput.width - kPatch;
  const int top = blockIdx.y * kOutput.height;
  const int first_row = threadIdx.y * kRows;
  const int first_column = 2 * threadIdx.x;

  Lane<kPatch, kPlain, kAcross> lane(
      tile + (first_row + search) * kTilePitch + search + first_column, weighting);
  for (int frame = 0;;) {
    load_tile(tile, frames.views[frame], {left - search, top - search - kPatch},
              {kColumns + 2 * search, tile_rows(kPatch, kPlain, search)});
    __syncthreads();
    if (frame == 0) lane.take_own_pixels();
    for (int dx = -search; dx <= search; ++dx) {
#pragma unroll 1
      for (int dy = -search; dy <= search; dy += kRun) lane.add_run(dx, dy, search - dy + 1);
    }
    if (++frame == frames.count) break;
    __syncthreads();
  }

#pragma unroll
  for (int row = 0; row < kRows; ++row) {
#pragma unroll
    for (int c = 0; c < 2; ++c) {
      const int column = first_column + c;
      const int x = left + column, y = top + first_row + row;
      const uint2 own = frames.views[0](min(max(x, 0), out.width - 1), min(y, out.height - 1));
      const uint2 pixel = to_word(lane.result(row, c, mix, from_word(own)));
      if (column >= kPatch && column < kColumns - kPatch && out.contains(x, y)) out(x, y) = pixel;
    }
  }
}

template <int... kPatch>
auto kernel_for(bool is_plain, int patch, std::integer_sequence<int, kPatch...>) {
  if (is_plain) return std::array{deep_nlm_kernel<kPatch, true, Across::product>...}.at(patch);
  return uses_tensor_cores()
             ? std::array{deep_nlm_kernel<kPatch, false, Across::product>...}.at(patch)
             : std::array{deep_nlm_kernel<kPatch, false, Across::shuffles>...}.at(patch);
}

Weighting weighting_for(const NlmParams& params) {
  const auto square = [](double value) { return value * value; };
  const double per_square_level = -std::numbers::log2e / square(params.strength);
  return {static_cast<float>(per_square_level / (3 * square((2 * params.patch + 1) * kPatchLevel))),
          static_cast<float>(-per_square_level * 2 * square(params.noise)),
          static_cast<float>(-std::numbers::log2e * params.falloff / square(2 * params.search + 1)),
          static_cast<float>(1 / square(params.chroma))};
}

}  // namespace

void nlm(ConstDeepView in, DeepView out, Alpha alpha, const NlmParams& params, CudaContext& context,
         std::span<const ConstDeepView> earlier) {
  const Frames<Rgba16> frames(in, earlier);
  const bool is_plain = alpha == Alpha::opaque && params.chroma == 1 && uses_tensor_cores();
  const auto kernel = kernel_for(is_plain, params.patch,
                                 std::make_integer_sequence<int, NlmParams::kMaxPatch + 1>());
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  tile_bytes(params.patch, is_plain, NlmParams::kMaxSearch)));
  const std::size_t shared = tile_bytes(params.patch, is_plain, params.search);
  const Size each = block_output(params.patch, is_plain);
  const dim3 grid(ceil_div(out.width, each.width), ceil_div(out.height, each.height));
  const Traffic traffic(out.size(), 1.0 * sizeof(Rgba16) * frames.count, sizeof(Rgba16));
  launch(context, kernel, {"deep_nlm", grid, dim3(kWarpSize, kWarps), traffic, shared}, frames,
         as_words(out), params.search, params.mix, weighting_for(params));
}

}  // namespace filterscope
