#include "engine/processor.hpp"

#include <utility>

namespace filterscope {

Processor::Processor(Backend& backend, Board& board)
    : backend_(backend),
      board_(board),
      runner_(backend),
      queue_(backend.make_queue()),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Processor::run(const std::stop_token& stop) {
  while (const std::optional<Job> job = next_job(stop)) {
    const std::optional<RunResult> result = filter(*job);
    publish(*job, result.value_or(RunResult{current_.frame, {}}));

    if (job->recording && result) {
      job->recording->add({.frame = result->frame,
                           .sound = std::move(current_.sound),
                           .after_cut = current_.after_cut});
    } else if (job->recording) {
      // The window goes on with the unfiltered picture, but that may show what a filter hid.
      job->recording->writer().abandon();
    }
    {
      const auto state = board_.lock();
      state->filtering = state->recomputing = false;
    }
    board_.wake();
  }
}

std::optional<Processor::Job> Processor::next_job(const std::stop_token& stop) {
  auto state = board_.lock();
  if (!state.wait(stop, [&] { return state->waiting || state->stale; })) return std::nullopt;

  state->stale = false;
  Job job{state->pipeline, state->status.input.mirror};
  if (state->waiting) {
    current_ = *std::exchange(state->waiting, std::nullopt);
    job.is_new = true;
    job.recording = state->recording;
    if (state->frames_left && --*state->frames_left == 0) state->status.playing = false;
  }
  state->filtering = job.is_new;
  state->recomputing = !job.is_new;
  return job;
}

std::optional<RunResult> Processor::filter(const Job& job) {
  try {
    if (current_.mirrored != job.mirror) mirror(current_, backend_, *queue_);
    RunResult result = runner_.run(job.pipeline, current_.frame);
    failure_.clear();
    return result;
  } catch (const std::exception& error) {
    if (std::exchange(failure_, error.what()) != error.what()) {
      board_.tell(Notice::Level::error, failure_);
    }
    return std::nullopt;
  }
}

void Processor::publish(const Job& job, const RunResult& result) {
  {
    const auto state = board_.lock();
    state->latest =
        std::make_shared<Filtered>(Filtered{current_.frame, result.frame, result.times});
    if (job.is_new) {
      state->rate.tick(Clock::now());
      state->tally.count_frame(result.times);
    }
  }
  if (job.recording) board_.wake();  // The picture is not to wait for the encoder.
}

}  // namespace filterscope
