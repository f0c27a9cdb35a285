#include "backend/user_kernel/cpu/block_runner.hpp"

#include <boost/context/protected_fixedsize_stack.hpp>

#include "backend/user_kernel/cpu/frame_ring.hpp"

namespace filterscope::user_kernel {
namespace {

using boost::context::fiber;

constexpr std::size_t kStackBytes = 256 << 10;

thread_local BlockRunner* running = nullptr;

}  // namespace

const Runtime& BlockRunner::runtime() {
  static const Runtime table{
      .give_up =
          [](MistakeKind why, int line) {
            throw Mistake{line, why};
          },
      .barrier =
          [](bool vote, int line) {
            running->wait(State::at_barrier, line, 0, vote ? 1 : 0);
            return running->votes_;
          },
      .gather =
          [](LaneMask lanes, Bits value, int line) {
            running->wait(State::gathering, line, lanes, value);
            Gathered gathered{running->met_};
            std::ranges::copy(running->values_, gathered.values);
            return gathered;
          },
      .fetch =
          [](unsigned long long texture, const float(&at)[3], float(&rgba)[4]) {
            if (running->monitor_) running->monitor_->access(nullptr, nullptr, 0, Access::texture);
            reinterpret_cast<const FrameRing*>(texture)->sample(at, rgba);
          },
      .enter = [](const void* code) { running->monitor_->enter(code); },
      .leave = [] { running->monitor_->leave(); },
      .step = [](const void* code) { running->monitor_->step(code); },
      .access =
          [](const void* code, const volatile void* at, unsigned long bytes, Access kind) {
            const auto* const first = static_cast<const std::byte*>(const_cast<const void*>(at));
            if (running->monitor_) running->monitor_->access(code, first, bytes, kind);
          }};
  return table;
}

std::optional<Mistake> BlockRunner::run(const BlockWork& work, Index block, Monitor* monitor,
                                        std::optional<int> only_warp) {
  running = this;
  work_ = &work;
  place_ = work.place;
  place_.block = block;
  monitor_ = monitor;
  mistake_.reset();
  first_ = only_warp.value_or(0) * kWarpLanes;
  end_ = only_warp ? std::min(first_ + kWarpLanes, work.threads()) : work.threads();
  threads_.resize(work.threads());
  for (Thread& thread : threads_) thread.state = State::ready;
  if (monitor_) monitor_->on_block_start(work.threads());

  do {
    for (int warp = first_ / kWarpLanes; warp * kWarpLanes < end_; ++warp) run_warp(warp);
  } while (!has_failed() && release_barrier());
  if (has_failed()) threads_.clear();  // That unwinds the fibres that wait.
  return mistake_;
}

// Until each of its threads has ended or waits at a barrier.
void BlockRunner::run_warp(int warp) {
  const int first = warp * kWarpLanes, end = std::min(first + kWarpLanes, end_);
  do {
    for (int thread = first; thread < end && !has_failed(); ++thread) {
      if (threads_[thread].state == State::ready) resume(thread);
    }
  } while (!has_failed() && release_gathering(warp));
}

void BlockRunner::resume(int thread) {
  current_ = thread;
  fiber fibre = std::move(threads_[thread].fibre);
  if (!fibre) {
    if (idle_.empty()) idle_.push_back(make_fibre());
    fibre = std::move(idle_.back());
    idle_.pop_back();
  }
  fibre = std::move(fibre).resume();
  Thread& last = threads_[current_];
  (last.state == State::done ? idle_.emplace_back() : last.fibre) = std::move(fibre);
}

// A fibre serves one thread after another, so a kernel that never waits needs only one.
fiber BlockRunner::make_fibre() {
  return {std::allocator_arg, boost::context::protected_fixedsize_stack(kStackBytes),
          [this](fiber&& scheduler) -> fiber {
            for (scheduler_ = std::move(scheduler);; scheduler_ = std::move(scheduler_).resume()) {
              do run_current_thread();
              while (move_on());
            }
          }};
}

// To the warp's next thread if that has not started, which saves two switches of fibres.
bool BlockRunner::move_on() {
  const int next = current_ + 1;
  if (next == end_ || next % kWarpLanes == 0 || has_failed()) return false;
  if (threads_[next].state != State::ready || threads_[next].fibre) return false;
  current_ = next;
  return true;
}

void BlockRunner::run_current_thread() {
  const auto thread = static_cast<unsigned>(current_);
  place_.thread = {thread % place_.block_size.x, thread / place_.block_size.x};
  if (monitor_) monitor_->on_thread_start(current_, __builtin_frame_address(0));
  try {
    work_->run_thread(place_, work_->arguments.data());
  } catch (const Mistake& mistake) {
    mistake_ = mistake;
  }
  if (monitor_) monitor_->on_yield();
  threads_[thread].state = State::done;
}

void BlockRunner::wait(State state, int line, LaneMask lanes, Bits value) {
  Thread& thread = threads_[current_];
  thread.state = state;
  thread.line = line;
  thread.lanes = lanes;
  thread.value = value;
  if (monitor_) monitor_->on_yield();
  scheduler_ = std::move(scheduler_).resume();
  if (monitor_) monitor_->on_resume(current_);
}

// Lets the first group of lanes that is complete go on. Returns whether there was one.
bool BlockRunner::release_gathering(int warp) {
  const int first = warp * kWarpLanes;
  const std::span lanes = std::span(threads_).subspan(first, std::min(kWarpLanes, end_ - first));
  const auto mask_of = [&](const auto& is_wanted) {
    LaneMask mask = 0;
    for (int lane = 0; const Thread& each : lanes) mask |= LaneMask{is_wanted(each)} << lane++;
    return mask;
  };

  const Thread* stuck = nullptr;
  for (const Thread& one : lanes) {
    if (one.state != State::gathering) continue;
    const LaneMask met = mask_of([&](const Thread& other) {
      return other.state == State::gathering && other.lanes == one.lanes &&
             (one.lanes != 0 || other.line == one.line);
    });
    const LaneMask alive = mask_of([](const Thread& other) { return other.state != State::done; });
    if ((one.lanes & alive & ~met) != 0) {
      stuck = &one;
      continue;
    }
    // __activemask() names no lanes, and orders no accesses.
    if (monitor_ && one.lanes != 0) monitor_->on_warp_barrier(warp);
    met_ = met;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if ((met >> lane & 1) == 0) continue;
      lanes[lane].state = State::ready;
      values_.at(lane) = lanes[lane].value;
    }
    return true;
  }
  if (stuck != nullptr) mistake_ = {stuck->line, MistakeKind::warp};
  return false;
}

// Returns whether any thread was waiting.
bool BlockRunner::release_barrier() {
  const std::span threads = std::span(threads_).subspan(first_, end_ - first_);
  const auto first = std::ranges::find(threads, State::at_barrier, &Thread::state);
  if (first == threads.end()) return false;
  votes_ = {};
  for (Thread& each : threads) {
    const bool waits = each.state == State::at_barrier;
    if (!mistake_ && (!waits || each.line != first->line))
      mistake_ = {
          .line = first->line, .kind = MistakeKind::barrier, .other_line = waits ? each.line : 0};
    if (!waits) continue;
    votes_.yes += static_cast<int>(each.value);
    ++votes_.all;
    each.state = State::ready;
  }
  if (monitor_) monitor_->on_barrier();
  return true;
}

}  // namespace filterscope::user_kernel
