// What a user's kernel is compiled after. docs/kernels.md describes it, and is a promise.
#pragma once

#include "kernels/user_kernel/arguments.hpp"

// cpu/emulation.cuh has what the host's compiler needs in place of the parts for NVRTC.
#ifdef __CUDACC__
#define FILTERSCOPE_COLD
#define FILTERSCOPE_COPIES(Pixel, Word)
#endif

// ---- Pixels. A level is from 0 to 255 in both types. ----

struct alignas(16) Color {
  float r, g, b, a;

  Color() = default;
  FILTERSCOPE_COPIES(Color, FourFloats)
  __device__ Color(float red, float green, float blue, float alpha = 255)
      : r(red), g(green), b(blue), a(alpha) {}
};

struct alignas(4) Color8 {
  unsigned char r, g, b, a;

  Color8() = default;
  FILTERSCOPE_COPIES(Color8, Word)
  __device__ Color8(Color c) : r(level(c.r)), g(level(c.g)), b(level(c.b)), a(level(c.a)) {}
  __device__ Color8(float red, float green, float blue, float alpha = 255)
      : Color8(Color(red, green, blue, alpha)) {}
  __device__ operator Color() const {
#ifdef FILTERSCOPE_VECTOR_ARITHMETIC
    return filterscope::user_kernel::widened<Color>(*this);
#else
    const Color8 word = *this;
    return {float(word.r), float(word.g), float(word.b), float(word.a)};
#endif
  }

 private:
  // NaN gives 0.
  __device__ static unsigned char level(float value) {
    return __float2int_rn(fminf(fmaxf(value, 0), 255));
  }
};

#ifdef FILTERSCOPE_VECTOR_ARITHMETIC
FILTERSCOPE_VECTOR_ARITHMETIC(Color)
#else
__device__ inline Color operator+(Color p, Color q) {
  return {p.r + q.r, p.g + q.g, p.b + q.b, p.a + q.a};
}
__device__ inline Color operator-(Color p, Color q) {
  return {p.r - q.r, p.g - q.g, p.b - q.b, p.a - q.a};
}
__device__ inline Color operator*(Color p, float k) {
  return {p.r * k, p.g * k, p.b * k, p.a * k};
}
#endif
__device__ inline Color operator*(float k, Color p) {
  return p * k;
}
__device__ inline Color operator/(Color p, float k) {
  return p * (1 / k);
}
__device__ inline Color& operator+=(Color& p, Color q) {
  return p = p + q;
}
__device__ inline Color& operator-=(Color& p, Color q) {
  return p = p - q;
}
__device__ inline Color& operator*=(Color& p, float k) {
  return p = p * k;
}
__device__ inline Color& operator/=(Color& p, float k) {
  return p = p / k;
}
__device__ inline Color mix(Color from, Color to, float amount) {
  return from + amount * (to - from);
}

// ---- What the views are made of ----

extern "C" {
__device__ filterscope::user_kernel::Mailbox filterscope_mailbox;
}

namespace filterscope::user_kernel {

template <typename Type>
constexpr bool is_pixel = false;
template <>
constexpr bool is_pixel<Color8> = true;
template <>
constexpr bool is_pixel<Color> = true;

// Where writes outside the output go.
__device__ Color spare_pixel;

FILTERSCOPE_COLD __device__ inline void note_miss(MistakeKind kind, int x, int y, int line) {
  const auto field = [](int at) {
    return min(max(at, -kMissOrigin), kMissOrigin - 1) + kMissOrigin;
  };
  Miss miss = Miss(kind) << kMissLineBits | (line & ((1 << kMissLineBits) - 1));
  miss = (miss << kMissCoordinateBits | field(y)) << kMissCoordinateBits | field(x);
  if (miss < filterscope_mailbox.miss) atomicMin(&filterscope_mailbox.miss, miss);
}

#ifdef __CUDACC__
__device__ inline void give_up(MistakeKind why, int line) {
  note_miss(why, 0, 0, line);
  asm volatile("exit;");
}

__device__ inline unsigned dynamic_shared_bytes() {
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}

template <typename Element>
__device__ Element* shared_address(Element* memory) {
  return memory;
}
#endif

// Reflects at both ends without repeating them, as often as it takes.
__device__ inline int mirror(int at, int size) {
#ifndef __CUDACC__
  if (unsigned(at) < unsigned(size)) [[likely]]
    return at;
#endif
  const unsigned last = size - 1;
  unsigned folded = abs(at);
  if (folded > 2 * last) folded = last == 0 ? 0 : folded % (2 * last);
  return min(folded, 2 * last - folded);
}

// Laid out as a Plane.
template <typename Pixel>
class Picture {
  static_assert(is_pixel<Pixel>, "a picture's pixels are Color8 or Color");

  char* const data_;
  const int pitch_;

 public:
  const int width;
  const int height;

  Picture() = delete;

  __device__ bool contains(int x, int y) const {
    return unsigned(x) < unsigned(width) && unsigned(y) < unsigned(height);
  }

 protected:
  __device__ Pixel& at(int x, int y) const {
    __builtin_assume(__isGlobal(data_));
    return reinterpret_cast<Pixel*>(data_ + size_t(unsigned(y)) * unsigned(pitch_))[unsigned(x)];
  }
};

// Member by member, a Color8 would take four loads.
__device__ inline Color8 load(const Color8& pixel) {
  const uchar4 word = __ldg(reinterpret_cast<const uchar4*>(&pixel));
  Color8 result;
  result.r = word.x, result.g = word.y, result.b = word.z, result.a = word.w;
  return result;
}

__device__ inline Color load(const Color& pixel) {
  const float4 word = __ldg(reinterpret_cast<const float4*>(&pixel));
  return {word.x, word.y, word.z, word.w};
}

}  // namespace filterscope::user_kernel

// ---- A kernel's arguments ----

template <typename Pixel>
class Input : public filterscope::user_kernel::Picture<Pixel> {
 public:
  __device__ const Pixel operator()(int x, int y, int line = __builtin_LINE()) const {
    if (this->contains(x, y)) return filterscope::user_kernel::load(this->at(x, y));
    filterscope::user_kernel::note_miss(filterscope::user_kernel::MistakeKind::input, x, y, line);
    return Pixel{};
  }
  __device__ const Pixel mirrored(int x, int y) const {
    using namespace filterscope::user_kernel;
    return load(this->at(mirror(x, this->width), mirror(y, this->height)));
  }
  __device__ const Pixel clamped(int x, int y) const {
    return filterscope::user_kernel::load(
        this->at(min(max(x, 0), this->width - 1), min(max(y, 0), this->height - 1)));
  }
};

template <typename Pixel>
class Output : public filterscope::user_kernel::Picture<Pixel> {
 public:
  __device__ Pixel& operator()(int x, int y, int line = __builtin_LINE()) const {
    using namespace filterscope::user_kernel;
    if (this->contains(x, y)) return this->at(x, y);
    note_miss(MistakeKind::output, x, y, line);
    return reinterpret_cast<Pixel&>(spare_pixel) = Pixel{};
  }
};

class Original : public Input<Color8> {};

template <int frames>
class History {
  static_assert(frames >= 1 && frames <= filterscope::user_kernel::kMaxHistory,
                "a History holds from 1 to 32 frames");

  const filterscope::user_kernel::Stack stack_;

 public:
  History() = delete;

  __device__ Color operator()(float x, float y, float age) const {
    // Coordinates are fractions of the texture, since only then can time wrap around the ring.
    const float slot = stack_.newest - fminf(fmaxf(age, 0), min(frames, stack_.earlier));
    const float4 c = tex3D<float4>(stack_.texture, (x + 0.5f) / stack_.width,
                                   (y + 0.5f) / stack_.height, (slot + 0.5f) / stack_.slots);
    return Color(c.x, c.y, c.z, c.w) * 255;
  }
};

struct Time : filterscope::user_kernel::Moment {};

struct Params;

// ---- Shared memory ----

template <typename Element>
class Tile {
 public:
  const int width;
  const int height;

  // Over `extern __shared__ Element memory[]`.
  __device__ Tile(Element (&memory)[], int columns, int rows)
      : Tile(memory, filterscope::user_kernel::dynamic_shared_bytes() / sizeof(Element), columns,
             rows) {}
  template <unsigned size>
  __device__ Tile(Element (&memory)[size], int columns, int rows)
      : Tile(memory, size, columns, rows) {}

  __device__ Element& operator()(int x, int y, int line = __builtin_LINE()) const {
    if (unsigned(x) < unsigned(width) && unsigned(y) < rows_held_) return memory_[y * width + x];
    filterscope::user_kernel::note_miss(filterscope::user_kernel::MistakeKind::tile, x, y, line);
    __shared__ Element spare;
    return spare = Element{};
  }

 private:
  __device__ Tile(Element* memory, unsigned size, int columns, int rows)
      : width(columns),
        height(rows),
        memory_(filterscope::user_kernel::shared_address(memory)),
        rows_held_(columns > 0 && rows > 0 ? min(unsigned(rows), size / columns) : 0) {}

  Element* const memory_;
  const unsigned rows_held_;  // Fewer than `height` if the memory is too small.
};

// ---- How the host learns what a kernel asks for: from the mangled name of described<...> ----

namespace filterscope::user_kernel {

template <typename Type>
constexpr Signature kind_of = unknown;
template <>
constexpr Signature kind_of<Input<Color8>> = input_8;
template <>
constexpr Signature kind_of<Input<Color>> = input_float;
template <>
constexpr Signature kind_of<Output<Color8>> = output_8;
template <>
constexpr Signature kind_of<Output<Color>> = output_float;
template <>
constexpr Signature kind_of<Original> = original;
template <>
constexpr Signature kind_of<Params> = params;
template <>
constexpr Signature kind_of<Time> = time;
template <int frames>
constexpr Signature kind_of<History<frames>> = history + frames;

template <typename Function>
constexpr Signature signature_of = unknown;
template <>
constexpr Signature signature_of<void (*)()> = end_of_arguments;
template <typename First, typename... Rest>
constexpr Signature signature_of<void (*)(First, Rest...)> =
    sizeof...(Rest) < sizeof(Signature) ? kind_of<First> | signature_of<void (*)(Rest...)> << 8
                                        : unknown;

template <Signature signature>
__device__ char described;

}  // namespace filterscope::user_kernel

// CUDA's own would cost the process its GPU.
#undef assert
#define assert(...)                                   \
  ((__VA_ARGS__) ? void()                             \
                 : filterscope::user_kernel::give_up( \
                       filterscope::user_kernel::MistakeKind::assertion, __LINE__))
