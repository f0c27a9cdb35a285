#include "ui/presenter.hpp"

#include "core/error.hpp"

namespace filterscope {
namespace {

ShareTexture sharing_for([[maybe_unused]] const Backend& backend) {
#if FILTERSCOPE_WITH_CUDA
  if (backend.kind() == BackendKind::cuda) return share_with_cuda;
#endif
  return nullptr;
}

}  // namespace

Presenter::Presenter(Backend& backend, InteropWish wish)
    : Presenter(backend, wish, sharing_for(backend)) {}

Presenter::Presenter(Backend& backend, InteropWish wish, ShareTexture share)
    : wish_(wish), share_(share), queue_(backend.make_queue()) {
  if (share_ == nullptr) {
    fall_back("the filters run on the CPU");
  } else if (wish == InteropWish::off) {
    fall_back("--interop off was given");
  } else {
    // A trial, so that the path is known before the first frame.
    const Framebuffer trial({16, 16});
    try {
      share_(trial.texture());
    } catch (const Error& error) {
      fall_back(error.what());
    }
  }
}

void Presenter::present(std::shared_ptr<const Image> image, Picture& picture) {
  if (picture.is_empty() || picture.framebuffer_->size() != image->size()) {
    picture.shared_.reset();
    picture.framebuffer_.reset();
    picture.framebuffer_ = std::make_unique<Framebuffer>(image->size());
  }
  if (share_ != nullptr) {
    try {
      if (!picture.shared_) picture.shared_ = share_(picture.framebuffer_->texture());
      picture.shared_->write(image);
      return;
    } catch (const Error& error) {
      fall_back(error.what());
    }
  }
  picture.shared_.reset();
  picture.framebuffer_->upload(queue_->to_host(std::move(image))->view());
}

void Presenter::fall_back(std::string reason) {
  if (wish_ == InteropWish::on) {
    throw Error("--interop on cannot be met: " + reason + "; --interop auto copies via the host");
  }
  share_ = nullptr;
  why_host_ = std::move(reason);
}

}  // namespace filterscope
