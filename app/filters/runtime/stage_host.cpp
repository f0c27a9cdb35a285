#include "filters/runtime/stage_host.hpp"

#include <algorithm>

#include "filters/runtime/pipeline.hpp"
#include "kernels/align_frame.hpp"

namespace filterscope {

void StageHost::run(StageCall call) {
  const StageType& type = call.config.type();
  if (!stage_) stage_ = type.create();
  const StageNeeds needs = type.needs(call.config);
  add_earlier_frames(call, needs.earlier_frames);
  if (needs.eight_bits && call.in->format().is_deep()) return run_at_8_bits(call);
  stage_->run(call);
}

void StageHost::add_earlier_frames(StageCall& call, int count) {
  const Continuity::Step step = continuity_.see(call.frame);
  if (step == Continuity::Step::discontinuity) {
    history_.clear();
    aligned_.clear();
    history_length_ = 0;
  }
  history_length_ = std::max(history_length_, count);
  if (history_length_ == 0) return;

  if (history_.empty() || step == Continuity::Step::next) {
    if (std::ssize(history_) <= history_length_)
      history_.push_back({call.backend.acquire_like(*call.in)});
    std::rotate(history_.begin(), history_.end() - 1, history_.end());
  }
  call.queue.copy(*call.in, *history_.front().image);
  history_.front().alpha = call.alpha;

  earlier_.clear();
  for (int age = 1; age <= count && age < std::ssize(history_); ++age) {
    if (std::ssize(aligned_) < age) aligned_.push_back(call.backend.acquire_like(*call.in));
    call.queue.dispatch(*call.in, *aligned_[age - 1], [&](auto now, auto out, auto& context) {
      align_frame(now, history_[age].image->view_like(now), out, context);
    });
    earlier_.push_back(aligned_[age - 1].get());
    if (history_[age].alpha == Alpha::translucent) call.alpha = Alpha::translucent;
  }
  call.earlier = earlier_;
}

void StageHost::run_at_8_bits(StageCall call) {
  const ConstDeepView in = call.in->view<Rgba16>();
  const DeepView out = call.out->view<Rgba16>();
  const PixelFormat narrow{8, call.in->format().colours};
  call.in = &keep_spare(narrow_in_, call.backend, in.size(), narrow);
  call.out = &keep_spare(narrow_out_, call.backend, in.size(), narrow);
  call.queue.dispatch(
      [&](auto& context) { convert_colours(in, narrow_in_->view(), nullptr, context); });
  stage_->run(call);
  call.queue.dispatch([&](auto& context) { merge_edit(in, narrow_out_->view(), out, context); });
}

Image& keep_spare(std::shared_ptr<Image>& image, Backend& backend, Size size,
                  const PixelFormat& format) {
  if (!image || image->size() != size || image->format() != format)
    image = backend.acquire(size, format);
  return *image;
}

}  // namespace filterscope
