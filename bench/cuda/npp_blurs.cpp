#include "bench/cuda/peers.hpp"

#if FILTERSCOPE_WITH_NPP
#include <fmt/core.h>
#include <nppi_filtering_functions.h>

#include <cmath>

#include "backend/cuda/handles.hpp"
#include "core/error.hpp"

namespace filterscope::bench {
namespace {

// NPP repeats the edge pixel, since these functions cannot mirror; the work is the same.
constexpr NppiBorderType kBorder = NPP_BORDER_REPLICATE;

void check_npp(NppStatus status) {
  if (status != NPP_SUCCESS)
    throw Error(fmt::format("NPP failed with {}", static_cast<int>(status)));
}

NppStreamContext stream_context(Stream stream) {
  cudaDeviceProp device{};
  check_cuda(cudaGetDeviceProperties(&device, 0));
  return {stream,
          0,
          device.multiProcessorCount,
          device.maxThreadsPerMultiProcessor,
          device.maxThreadsPerBlock,
          device.sharedMemPerBlock,
          device.major,
          device.minor,
          cudaStreamNonBlocking};
}

// Calls an NPP filter: they all start with the same seven arguments.
template <typename Filter, typename... Rest>
void call(Filter filter, ConstImageView in, ImageView out, Rest... rest) {
  const NppiSize size{in.width, in.height};
  check_npp(filter(&in.data->r, static_cast<int>(in.pitch), size, NppiPoint{0, 0}, &out.data->r,
                   static_cast<int>(out.pitch), size, rest...));
}

template <typename Element>
std::shared_ptr<const Element> on_device(const std::vector<Element>& table) {
  const auto buffer = std::make_shared<Buffer>(allocate_device(table.size() * sizeof(Element)));
  check_cuda(cudaMemcpy(buffer->data(), table.data(), buffer->size(), cudaMemcpyHostToDevice));
  return {buffer, reinterpret_cast<const Element*>(buffer->data())};
}

}  // namespace

std::vector<Peer> npp_blurs(CudaContext& context, Size size, const BlurParams& params) {
  // Asking for the stream starts the timer, so each call does.
  const auto npp = [&context, device = stream_context(context.stream())] {
    NppStreamContext current = device;
    current.hStream = context.stream();
    return current;
  };
  const int reach = static_cast<int>(std::ceil(params.radius));
  const int side = 2 * reach + 1;

  constexpr int kDivisor = 1 << 16;
  const BlurTaps taps({params.kind, params.radius});
  std::vector<Npp32f> real(side);
  std::vector<Npp32s> whole(side);
  for (int i = 0; i < side; ++i) {
    real[i] = taps[std::abs(i - reach)];
    whole[i] = static_cast<Npp32s>(std::lround(real[i] * kDivisor));
  }

  std::vector<Peer> routes;
  const auto add = [&](const char* name, auto rows, auto columns) {
    routes.push_back({name, [=, &context](ConstImageView in, ImageView out) {
                        const ImageView between = context.scratch_image<Rgba>(size);
                        for (int pass = 0; pass < params.passes; ++pass) {
                          rows(pass == 0 ? in : ConstImageView(out), between);
                          columns(between, out);
                        }
                      }});
  };
  const auto by_whole = [=, table = on_device(whole)](auto filter) {
    return [=](auto in, auto out) {
      call(filter, in, out, table.get(), side, reach, kDivisor, kBorder, npp());
    };
  };
  const auto by_real = [=, table = on_device(real)](auto filter) {
    return
        [=](auto in, auto out) { call(filter, in, out, table.get(), side, reach, kBorder, npp()); };
  };
  const auto box = [=](int across, int down) {
    return [=](auto in, auto out) {
      call(nppiFilterBoxBorder_8u_C4R_Ctx, in, out, NppiSize{2 * across + 1, 2 * down + 1},
           NppiPoint{across, down}, kBorder, npp());
    };
  };

  add("NPP rows, columns", by_whole(nppiFilterRowBorder_8u_C4R_Ctx),
      by_whole(nppiFilterColumnBorder_8u_C4R_Ctx));
  add("NPP float rows, columns", by_real(nppiFilterRowBorder32f_8u_C4R_Ctx),
      by_real(nppiFilterColumnBorder32f_8u_C4R_Ctx));
  if (params.kind == BlurKind::box) {
    add("NPP box rows, columns", box(reach, 0), box(0, reach));
    if (params.passes == 1) routes.push_back({"NPP box", box(reach, reach)});
  }
  return routes;
}

}  // namespace filterscope::bench
#else
namespace filterscope::bench {

std::vector<Peer> npp_blurs(CudaContext& /*context*/, Size /*size*/, const BlurParams& /*params*/) {
  return {};
}

}  // namespace filterscope::bench
#endif
