#include "engine/reading/backdrop_reader.hpp"

#include <algorithm>
#include <cmath>

#include "filters/runtime/files.hpp"
#include "filterscope/error.hpp"
#include "kernels/resample.hpp"

namespace filterscope {

BackdropReader::BackdropReader(Backend& backend, std::string path)
    : backend_(backend),
      path_(std::move(path)),
      uploader_(backend, BoxReader({}, {}, {})),
      converter_(backend),
      queue_(backend.make_queue()) {}

Backdrop BackdropReader::backdrop_for(const Frame& frame, const std::stop_token& stop) {
  if (!last_.problem.empty()) return last_;
  try {
    const Image& image = *frame.image;
    if (advance_to(frame.time.seconds(), stop) || last_.image->size() != image.size() ||
        last_.image->format() != image.format())
      last_ = {fitted_to(image), "", decoded_->alpha};
  } catch (const DeviceLost&) {
    throw;
  } catch (const Error& error) {
    last_ = {nullptr, error.what()};
  }
  return last_;
}

bool BackdropReader::advance_to(double seconds, const std::stop_token& stop) {
  if (!source_) {
    // A preset names the path, so it must be a file, and never a URL or a camera.
    if (const std::string why = why_unreadable(path_); !why.empty()) throw Error(why);
    source_ = open_source(suited_to(backend_, {.name = anchored(path_)}), stop);
    length_ = source_->info().frame_count;
  }
  const SourceInfo& info = source_->info();
  std::int64_t index = std::max<std::int64_t>(std::llround(seconds * info.rate.value()), 0);
  if (length_) index %= std::max<std::int64_t>(*length_, 1);
  const std::int64_t now = decoded_ ? decoded_->time.index : -1;
  if (index == now) return false;

  constexpr int kLongestRead = 30;  // Frames. A seek is quicker than reading further.
  if (index < now || index > now + kLongestRead) source_->seek(index, stop);
  for (std::int64_t reached = index < now ? -1 : now; reached < index;
       reached = decoded_->time.index) {
    auto read = read_past_errors(*source_, stop, [](const ReadError&) {});
    if (std::holds_alternative<SourceEnd>(read)) {
      if (!decoded_) throw Error("cannot read a picture from " + path_);
      length_ = decoded_->time.index + 1;  // The container's count was an estimate.
      break;
    }
    decoded_ = uploader_.upload(std::get<SourceFrame>(std::move(read)));
  }
  return true;
}

std::shared_ptr<const Image> BackdropReader::fitted_to(const Image& image) {
  const Size from = decoded_->image->size(), to = image.size();
  const float wider = 1.0F * from.width * to.height / (1.0F * from.height * to.width);
  const float width = std::min(1 / wider, 1.0F), height = std::min(wider, 1.0F);
  const std::shared_ptr<Image> scaled = backend_.acquire(to, decoded_->image->format());
  queue_->dispatch(*decoded_->image, *scaled, [&](auto in, auto out, auto& context) {
    resample(in, {(1 - width) / 2, (1 - height) / 2, width, height}, out, context);
  });
  queue_->finish();
  return converter_.convert(scaled, image.format(), *queue_);
}

}  // namespace filterscope
