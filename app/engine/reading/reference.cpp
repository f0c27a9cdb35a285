#include "engine/reading/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "engine/writing/output_clock.hpp"
#include "media/demo/demo.hpp"
#include "media/names.hpp"

namespace filterscope {

ReferenceReader::ReferenceReader(Backend& backend, std::unique_ptr<Source> source,
                                 const SourceInfo& other)
    : backend_(backend),
      source_(std::move(source)),
      uploader_(backend, BoxReader({}, {}, {})),
      queue_(backend.make_queue()) {
  const auto has_times = [](const SourceInfo& info) {
    return info.kind == SourceKind::clip && !info.has_file_names;
  };
  if (source_ && has_times(source_->info()) && has_times(other)) other_start_ = other.start_seconds;
}

std::shared_ptr<const Image> ReferenceReader::image_for(const Frame& frame, bool mirror,
                                                        const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  if (!source_) source_ = make_clean_demo_source();
  const std::int64_t index = source_->info().kind == SourceKind::still ? 0 : frame.time.index;
  const Frame* const clean =
      other_start_
          ? frame_near(frame.time.seconds() - *other_start_ + source_->info().start_seconds, stop)
          : frame_at(index, stop);
  if (clean == nullptr || clean->image->size() != frame.image->size()) return nullptr;
  return mirror ? mirrored(*clean, backend_, *queue_).image : clean->image;
}

const Frame* ReferenceReader::frame_at(std::int64_t index, const std::stop_token& stop) {
  const std::int64_t next = last_ ? last_->time.index + 1 : 0;
  if (source_->info().seekable && index != next && index != next - 1) {
    source_->seek(index, stop);
    last_.reset();
  }
  while ((!last_ || last_->time.index < index) && read_next(stop)) {
  }
  return last_ && last_->time.index == index ? &*last_ : nullptr;
}

const Frame* ReferenceReader::frame_near(double seconds, const std::stop_token& stop) {
  constexpr double kLongestRead = 2;  // Seconds. A seek is quicker than reading further.
  const SourceInfo& info = source_->info();
  // Containers round times to as little as a millisecond.
  const double rounding = std::min(0.002, 0.25 / info.rate.value());
  const double earliest = previous_ ? previous_->time.seconds()
                          : last_   ? last_->time.seconds()
                                    : info.start_seconds;
  if (info.seekable && (seconds < earliest - rounding || seconds > earliest + kLongestRead)) {
    // Where the rate varies the guess may be late, and then earlier ones are tried.
    const std::int64_t guess = std::llround((seconds - info.start_seconds) * info.rate.value());
    for (std::int64_t back = 0;; back = 2 * back + 1) {
      source_->seek(std::max<std::int64_t>(guess - back, 0), stop);
      last_.reset();
      if (!read_next(stop) || back >= guess ||
          (last_ && last_->time.seconds() <= seconds + rounding))
        break;
    }
  }
  while ((!last_ || last_->time.seconds() < seconds - rounding) && read_next(stop)) {
  }
  if (!last_ || seconds > last_->time.seconds() + duration_of(last_->time).count() - rounding)
    return nullptr;
  const auto distance = [&](const Frame& each) { return std::abs(each.time.seconds() - seconds); };
  return previous_ && distance(*previous_) < distance(*last_) + rounding ? &*previous_ : &*last_;
}

bool ReferenceReader::read_next(const std::stop_token& stop) {
  auto read = read_past_errors(*source_, stop, [](const ReadError&) {});
  if (std::holds_alternative<SourceEnd>(read)) return false;
  previous_ = std::exchange(last_, uploader_.upload(std::get<SourceFrame>(std::move(read))));
  return true;
}

std::shared_ptr<ReferenceReader> open_reference(Backend& backend, const SourceSettings& input,
                                                const SourceInfo& source, const OpenSource& opener,
                                                const std::stop_token& stop) {
  if (input.reference.empty()) {
    return input.source.name == "demo" ? std::make_shared<ReferenceReader>(backend, nullptr, source)
                                       : nullptr;
  }
  std::unique_ptr<Source> clean = opener(suited_to(backend, {.name = input.reference}), stop);
  const SourceInfo& info = clean->info();
  if (info.kind == SourceKind::live) {
    throw Error(fmt::format("the reference {} is live; give an image or a video", info.name));
  }
  if (info.size != source.size) {
    throw Error(fmt::format(
        "the reference {} is {}x{}, and the source {}x{}; give one of that size", info.name,
        info.size.width, info.size.height, source.size.width, source.size.height));
  }
  return std::make_shared<ReferenceReader>(backend, std::move(clean), source);
}

std::optional<StageConfig::Id> noise_stage(const Pipeline& pipeline) {
  const auto found = std::ranges::find_if(pipeline, [](const StageConfig& stage) {
    return stage.enabled && stage.type().name == "noise";
  });
  return found != pipeline.end() ? std::optional(found->id()) : std::nullopt;
}

ReferenceFrame clean_for(const ProcessedFrame& filtered, const Pipeline& pipeline,
                         const SourceSettings& input,
                         const std::shared_ptr<ReferenceReader>& reference) {
  const bool is_file = !input.reference.empty();
  if (const StageRun* noise = filtered.find(noise_stage(pipeline)); noise != nullptr && !is_file) {
    return {"the input of noise", true,
            [image = noise->in](const std::stop_token&) { return image; }, noise->out};
  }
  if (!reference) return {};
  return {is_file ? media::display_name(input.reference) : "the clean demo", is_file,
          [reference, frame = filtered.before, mirror = input.mirror](const std::stop_token& stop) {
            return reference->image_for(frame, mirror, stop);
          }};
}

}  // namespace filterscope
