#include "ui/render/presenter.hpp"

#include "filterscope/error.hpp"
#include "ui/widgets/number_format.hpp"

namespace filterscope {
namespace {

ShareTexture sharing_for([[maybe_unused]] const Backend& backend) {
#if FILTERSCOPE_WITH_CUDA
  if (backend.kind() == BackendKind::cuda) return share_with_cuda;
#endif
  return nullptr;
}

}  // namespace

void ImageTexture::resize(Size size) {
  if (!is_empty() && framebuffer_->size() == size) return;
  shared_.reset();
  framebuffer_.reset();
  framebuffer_ = std::make_unique<Framebuffer>(size);
}

Presenter::Presenter(Backend& backend, InteropMode requested)
    : Presenter(backend, requested, sharing_for(backend)) {}

Presenter::Presenter(Backend& backend, InteropMode requested, ShareTexture share)
    : backend_(backend),
      converter_(backend),
      requested_(requested),
      share_(share),
      queue_(backend.make_queue()) {
  if (share_ != nullptr && requested == InteropMode::off) {
    fall_back("--interop off was given");
  } else {
    choose(PresentPath::interop);
  }
}

void Presenter::choose(PresentPath path) {
  if (share_ == nullptr) return fall_back("the filters run on the CPU");
  why_host_ = path == PresentPath::host ? "chosen in the Device tab" : "";
  // Present one image now, to learn whether interop works before the next frame.
  ImageTexture trial;
  trial.resize({16, 16});
  through_interop(trial, [](SharedTexture&) {});
}

void Presenter::present(std::shared_ptr<const Image> image, ImageTexture& picture) {
  image = converter_.to_8_bit_srgb(std::move(image), *queue_);
  const bool is_warm = !picture.is_empty() && picture.framebuffer().size() == image->size() &&
                       (picture.shared_ != nullptr) == (path() == PresentPath::interop);
  picture.resize(image->size());
  if (!is_timing_ || !is_warm) return transfer(std::move(image), picture);

  glFinish();
  const Clock::time_point began = Clock::now();
  transfer(std::move(image), picture);
  picture.framebuffer().download({0, 0, {1, 1}});  // Waits until OpenGL has the pixels.
  std::optional<double>& cost = costs_.at(static_cast<int>(path()));
  cost = smoothed(cost.value_or(0), 1000 * Seconds(Clock::now() - began).count());
}

void Presenter::transfer(std::shared_ptr<const Image> image, ImageTexture& picture) {
  if (through_interop(picture, [&](SharedTexture& texture) { texture.write(image); })) return;
  picture.framebuffer_->upload(queue_->to_host(std::move(image))->view());
}

std::shared_ptr<const Image> Presenter::fetch(ImageTexture& picture) {
  const std::shared_ptr<Image> image = backend_.acquire(picture.framebuffer().size());
  if (!through_interop(picture, [&](SharedTexture& texture) { texture.read(image->view()); })) {
    const Image on_host = picture.framebuffer().download();
    queue_->ingest(RgbaPlane{on_host.view()}, *image);
    queue_->finish();
  }
  return image;
}

bool Presenter::through_interop(ImageTexture& picture,
                                const std::function<void(SharedTexture&)>& use) {
  if (path() == PresentPath::interop) {
    try {
      if (!picture.shared_) picture.shared_ = share_(picture.framebuffer_->texture());
      use(*picture.shared_);
      return true;
    } catch (const DeviceLost&) {
      throw;
    } catch (const Error& error) {
      fall_back(error.what());
    }
  }
  picture.shared_.reset();
  return false;
}

void Presenter::fall_back(std::string reason) {
  if (requested_ == InteropMode::on) {
    throw Error("--interop on cannot be met: " + reason + "; --interop auto copies via the host");
  }
  why_host_ = std::move(reason);
}

}  // namespace filterscope
