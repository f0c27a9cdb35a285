#include "media/input/nvdec.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "core/error.hpp"

namespace filterscope::media {
namespace {

#if !FILTERSCOPE_WITH_CUDA
std::shared_ptr<Nvdec> open_nvdec() {
  throw Error("cannot use NVDEC: this build has no CUDA; unset FILTERSCOPE_DECODER");
}
#endif

// Small pictures do not repay NVDEC's start.
bool nvdec_helps(const AVCodecParameters& stream, double bits_per_frame) {
  const bool is_deep = stream.format == AV_PIX_FMT_YUV420P10 && stream.codec_id != AV_CODEC_ID_H264;
  if (stream.format != AV_PIX_FMT_YUV420P && stream.format != AV_PIX_FMT_YUVJ420P && !is_deep)
    return false;
  const int pixels = stream.width * stream.height;
  if (pixels < 1280 * 720) return false;
  // NVDEC's time follows the pixels and that of the cores the bits, so many cores win on thin
  // H.264.
  const bool is_thin = bits_per_frame > 0 && bits_per_frame < 0.06 * pixels;
  if (stream.codec_id == AV_CODEC_ID_H264) return !is_thin || most_threads() < 12;
  return stream.codec_id == AV_CODEC_ID_HEVC || stream.codec_id == AV_CODEC_ID_VP9;
}

}  // namespace

std::shared_ptr<Nvdec> choose_nvdec(const AVCodecParameters& stream, double bits_per_frame) {
  const char* const variable = std::getenv("FILTERSCOPE_DECODER");
  const std::string_view wish = variable == nullptr ? "" : variable;
  if (wish == "nvdec") return open_nvdec();
  if (wish == "software") return nullptr;
  if (!wish.empty()) {
    throw UsageError(
        fmt::format("FILTERSCOPE_DECODER is '{}'; it must be nvdec or software", wish));
  }
  try {
    return nvdec_helps(stream, bits_per_frame) ? open_nvdec() : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace filterscope::media
