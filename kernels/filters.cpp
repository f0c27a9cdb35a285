#include "filterscope/filters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <functional>

#include "kernels/buffer.hpp"
#include "kernels/filters_device.hpp"

namespace filterscope {
namespace {

class CpuFiltersDevice final : public Filters::Device, private CpuContext {
 public:
  std::variant<CpuContext*, CudaContext*> context() override {
    return static_cast<CpuContext*>(this);
  }
  std::byte* staging(std::size_t bytes) override { return at_least(staging_, bytes); }
  void copy(ConstByteView from, ByteView to) override {
    for (int y = 0; y < from.height; ++y) std::copy_n(from.row(y), from.width, to.row(y));
  }

 private:
  std::byte* scratch(std::size_t bytes) override { return at_least(scratch_, bytes); }

  static std::byte* at_least(Buffer& buffer, std::size_t bytes) {
    if (buffer.size() < bytes) buffer = Buffer::on_host(bytes);
    return buffer.data();
  }

  Buffer scratch_;
  Buffer staging_;
};

void require_within(const char* name, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw Error(fmt::format("{} is {:g}, and must be from {:g} to {:g}", name, value, least, most));
}

template <AnyPixel Pixel>
void require_usable(View<const Pixel> view, Size size) {
  constexpr int kMostSide = 16384;
  require_within("the width", view.width, 1, kMostSide);
  require_within("the height", view.height, 1, kMostSide);
  if (view.size() != size) throw Error("the input and the output differ in size");
  constexpr std::ptrdiff_t kPixel = sizeof(Pixel);
  if (view.data == nullptr || view.pitch < view.width * kPixel || view.pitch % kPixel != 0) {
    throw Error("a view needs pixels, and a pitch in bytes that holds a row and is whole pixels");
  }
}

// A kernel needs aligned rows, and may use what follows a row up to the next aligned byte.
bool suits_kernels(ConstByteView view) {
  return reinterpret_cast<std::uintptr_t>(view.data) % kRowAlignment == 0 &&
         view.pitch % kRowAlignment == 0 && view.width % kRowAlignment == 0;
}

bool overlap(ConstByteView a, ConstByteView b) {
  const auto end = [](ConstByteView view) { return view.row(view.height - 1) + view.width; };
  return std::less{}(a.data, end(b)) && std::less{}(b.data, end(a));
}

// Calls `kernel(in, out, context)`, on aligned copies where the caller's views do not suit it.
template <AnyPixel Pixel, typename Kernel>
void run_staged(Filters::Device& device, InputView<Pixel> in, View<Pixel> out,
                const Kernel& kernel) {
  require_usable(in, in.size());
  require_usable<Pixel>(out, in.size());
  const bool stages_in = !suits_kernels(bytes_of(in)) || overlap(bytes_of(in), bytes_of(out));
  const bool stages_out = !suits_kernels(bytes_of(out));
  const std::ptrdiff_t pitch = aligned_pitch<Pixel>(in.width), bytes = pitch * in.height;
  std::byte* const memory = device.staging(bytes * (int{stages_in} + int{stages_out}));
  const auto image_at = [&](std::ptrdiff_t offset) {
    return View<Pixel>{reinterpret_cast<Pixel*>(memory + offset), in.width, in.height, pitch};
  };
  if (stages_in) {
    device.copy(bytes_of(in), bytes_of(image_at(0)));
    in = image_at(0);
  }
  const View<Pixel> written = stages_out ? image_at(stages_in ? bytes : 0) : out;
  const auto context = device.context();
  if (auto* const* cpu = std::get_if<CpuContext*>(&context)) {
    kernel(in, written, **cpu);
  } else if constexpr (FILTERSCOPE_WITH_CUDA) {
    kernel(in, written, *std::get<CudaContext*>(context));
  }
  if (stages_out) device.copy(bytes_of(written), bytes_of(out));
}

}  // namespace

Filters::Filters(std::unique_ptr<Device> device) : device_(std::move(device)) {}
Filters::Filters(Filters&& other) noexcept = default;
Filters& Filters::operator=(Filters&& other) noexcept = default;
Filters::~Filters() = default;

Filters Filters::on_cpu() {
  return Filters(std::make_unique<CpuFiltersDevice>());
}

Filters Filters::on_cuda([[maybe_unused]] Stream stream) {
#if FILTERSCOPE_WITH_CUDA
  return Filters(make_cuda_filters_device(stream));
#else
  throw Error("this build of filterscope has no CUDA; use Filters::on_cpu()");
#endif
}

template <AnyPixel Pixel>
void Filters::blur(InputView<Pixel> in, View<Pixel> out, const BlurParams& params, Alpha alpha) {
  require_within("radius", params.radius, 0, BlurParams::kMaxRadius);
  require_within("passes", params.passes, 1, BlurParams::kMaxPasses);
  std::optional<BlurTaps>& kept = device_->taps;
  const BlurTaps& taps = kept && kept->params() == params ? *kept : kept.emplace(params);
  run_staged(*device_, in, out, [&](auto from, auto to, auto& context) {
    filterscope::blur(from, to, alpha, taps, context);
  });
}

template <AnyPixel Pixel>
void Filters::nlm(InputView<Pixel> in, View<Pixel> out, const NlmParams& params, Alpha alpha) {
  require_within("search", params.search, 1, NlmParams::kMaxSearch);
  require_within("patch", params.patch, 0, NlmParams::kMaxPatch);
  require_within("strength", params.strength, 0.25, 255);
  require_within("noise", params.noise, 0, 100);
  require_within("falloff", params.falloff, 0, 50);
  require_within("mix", params.mix, 0, 1);
  require_within("chroma", params.chroma, 0.25, 8);
  run_staged(*device_, in, out, [&](auto from, auto to, auto& context) {
    filterscope::nlm(from, to, alpha, params, context);
  });
}

template void Filters::blur(ConstImageView, ImageView, const BlurParams&, Alpha);
template void Filters::blur(ConstDeepView, DeepView, const BlurParams&, Alpha);
template void Filters::nlm(ConstImageView, ImageView, const NlmParams&, Alpha);
template void Filters::nlm(ConstDeepView, DeepView, const NlmParams&, Alpha);

}  // namespace filterscope
