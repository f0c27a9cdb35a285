#include "engine/gauge.hpp"

#include <utility>

namespace filterscope {

Reading take_reading(Meter& meter, const Filtered& frame, const std::stop_token& stop) {
  const std::shared_ptr<const Image> clean = frame.clean.fetch ? frame.clean.fetch(stop) : nullptr;
  const Image& first = frame.clean.spoiled ? *frame.clean.spoiled : *frame.before.image;
  const Image& last = *frame.shown.image;
  const Measures input = meter.measure(first, clean.get());
  return {input, &last == &first ? input : meter.measure(last, clean.get()),
          clean ? frame.clean.name : ""};
}

bool is_sampled(const Filtered& frame, std::int64_t count) {
  constexpr int kStride = 30;
  return frame.clean.is_chosen || count % kStride == 0;
}

Gauge::Gauge(Backend& backend, Board& board)
    : board_(board), meter_(backend), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Gauge::run(const std::stop_token& stop) {
  std::string last_failure;
  for (;;) {
    std::shared_ptr<const Filtered> frame;
    {
      auto state = board_.lock();
      if (!state.wait(stop, [&] { return state->to_measure != nullptr; })) return;
      frame = std::exchange(state->to_measure, nullptr);
      state->measuring = true;
    }
    std::shared_ptr<const Reading> reading;
    board_.attempt([&] { reading = std::make_shared<Reading>(take_reading(meter_, *frame, stop)); },
                   last_failure);
    {
      const auto state = board_.lock();
      if (reading) state->tally.count_reading(reading);
      state->measuring = false;
    }
    board_.wake();
  }
}

}  // namespace filterscope
