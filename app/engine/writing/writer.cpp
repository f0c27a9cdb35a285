#include "engine/writing/writer.hpp"

#include "backend/format_converter.hpp"
#include "core/finally.hpp"

namespace filterscope {

Writer::Writer(Backend& backend, std::unique_ptr<Sink> sink)
    : needs_pixels_(sink->needs_pixels()),
      formats_(sink->formats()),
      outcome_(std::async(std::launch::async, [this, &backend, sink = std::move(sink)]() mutable {
        return encode(backend, std::move(sink));
      })) {}

Writer::~Writer() {
  abandon();
  outcome_.wait();
}

bool Writer::write(Frame frame) {
  if (!needs_pixels_) frame.image.reset();
  return to_download_.push(std::move(frame));
}

void Writer::end(AudioPackets last_audio) {
  decide(Ending::whole, std::move(last_audio));
}

void Writer::abandon() {
  decide(Ending::abandoned, {});
}

void Writer::decide(Ending ending, AudioPackets last_audio) {
  const std::scoped_lock lock(deciding_);
  if (ending_ != Ending::undecided) return;
  last_audio_ = std::move(last_audio);
  ending_ = ending;
  to_download_.close();
}

void Writer::download(Backend& backend, Sink& sink) {
  const Finally close([&] {
    to_download_.close();
    to_encode_.close();
  });
  const std::unique_ptr<Queue> queue = backend.make_queue();
  FormatConverter converter(backend);
  std::optional<PixelFormat> format;
  while (std::optional<Frame> frame = to_download_.pop()) {
    if (needs_pixels_) {
      if (!format || formats_.may_vary) format = formats_.nearest_to(*frame);
      frame->image = converter.convert(std::move(frame->image), *format, *queue);
    }
    if (!to_encode_.push(
            {sink.prepare(*frame, backend, *queue), std::move(frame->audio), frame->time.captured}))
      return;
  }
}

bool Writer::encode(Backend& backend, std::unique_ptr<Sink> sink) {
  std::future<void> downloader = std::async(std::launch::async, [&] { download(backend, *sink); });
  const Finally close([&] {
    to_download_.close();
    to_encode_.close();
  });
  while (const std::optional<Prepared> frame = to_encode_.pop()) {
    if (ending_ == Ending::abandoned) return false;
    frame->write();
    latency_ms_.add(static_cast<float>(1000 * Seconds(Clock::now() - frame->captured).count()));
    sink->write_audio(frame->audio);
    ++frames_written_;
  }
  downloader.get();
  if (ending_ != Ending::whole) return false;
  sink->write_audio(last_audio_);
  sink->finish();
  return true;
}

}  // namespace filterscope
