#include <cuda_runtime_api.h>

#include "kernels/cuda/check.hpp"
#include "media/input/nvdec.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}

namespace filterscope::media {
namespace {

constexpr std::string_view kAction = "use NVDEC";

AVHWFramesContext& frames_in(const AVBufferRef& reference) {
  return *reinterpret_cast<AVHWFramesContext*>(reference.data);
}

class CudaNvdec final : public Nvdec {
 public:
  // FFmpeg shares the primary context only if that blocks as it waits, as the back end's does.
  CudaNvdec() {
    AVBufferRef* device = nullptr;
    check_av(av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, "0", nullptr,
                                    AV_CUDA_USE_PRIMARY_CONTEXT),
             kAction);
    device_.reset(device);
  }

  AVBufferRef* device() const override { return device_.get(); }

  OwnedFrame detach(const AVFrame& frame) override {
    fit_pool(size_of(frame), frames_in(*frame.hw_frames_ctx).sw_format);
    OwnedFrame copy = make_frame();
    check_av(av_hwframe_get_buffer(pool_.get(), copy.get(), 0), kAction);
    copy->width = frame.width;
    copy->height = frame.height;
    check_av(av_hwframe_transfer_data(copy.get(), &frame, 0), kAction);
    check_av(av_frame_copy_props(copy.get(), &frame), kAction);
    // FFmpeg works on the default stream, which the back end's streams do not wait for.
    check_cuda(cudaStreamSynchronize(cudaStreamLegacy));
    return copy;
  }

 private:
  void fit_pool(Size size, AVPixelFormat format) {
    if (pool_ && size == size_ && frames_in(*pool_).sw_format == format) return;
    OwnedBuffer pool(allocated(av_hwframe_ctx_alloc(device_.get())));
    AVHWFramesContext& frames = frames_in(*pool);
    frames.format = AV_PIX_FMT_CUDA;
    frames.sw_format = format;
    frames.width = round_up(size.width, 2);
    frames.height = round_up(size.height, 2);
    check_av(av_hwframe_ctx_init(pool.get()), kAction);
    pool_ = std::move(pool);
    size_ = size;
  }

  OwnedBuffer device_;
  OwnedBuffer pool_;
  Size size_;
};

}  // namespace

std::shared_ptr<Nvdec> open_nvdec() {
  return std::make_shared<CudaNvdec>();
}

}  // namespace filterscope::media
