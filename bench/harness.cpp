#include "bench/harness.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "tests/reference/pictures.hpp"

namespace filterscope::bench {
namespace {

// Frames to rotate through. On a GPU they are several times its cache together, so that each is
// read from memory as a video's would be.
class Frames {
 public:
  Frames(Backend& backend, Queue& queue, Size size) {
    const double bytes = backend.kind() == BackendKind::cuda ? 256e6 : 0;
    const int count = std::max(3, static_cast<int>(bytes / (8.0 * size.width * size.height)));
    const Image poison = reference::flat_picture(size, {0xDE, 0x0A, 0xDB, 0x17});
    for (int i = 0; i < count; ++i) {
      inputs_.push_back(backend.acquire(size));
      outputs_.push_back(backend.acquire(size));
      queue.ingest(RgbaPlane{picture(size, i % 2).view()}, *inputs_.back());
      queue.ingest(RgbaPlane{poison.view()}, *outputs_.back());
      queue.finish();
    }
  }

  // The median of as many frames as take about a fifth of a second, and at least three.
  double median_ms(Queue& queue, const Work& work) {
    times(queue, work, 1);
    const float estimate = times(queue, work, 1).front();
    std::vector<float> all =
        times(queue, work, static_cast<int>(std::clamp(200 / estimate, 3.0F, 201.0F)));
    const auto middle = all.begin() + std::ssize(all) / 2;
    std::ranges::nth_element(all, middle);
    return *middle;
  }

  std::string verify_first(Queue& queue, const Verifier& verify) const {
    const auto output = queue.to_host(outputs_.front());
    return verify(picture(output->size(), 0).view(), output->view());
  }

 private:
  static const Image& picture(Size size, unsigned seed) {
    static std::map<std::tuple<int, int, unsigned>, Image> made;
    const std::tuple key{size.width, size.height, seed};
    if (!made.contains(key)) made.emplace(key, reference::noisy_scene(size, seed));
    return made.at(key);
  }

  std::vector<float> times(Queue& queue, const Work& work, int count) {
    queue.mark();
    for (int i = 0; i < count; ++i) {
      next_ = (next_ + 1) % inputs_.size();
      work(inputs_[next_]->view(), outputs_[next_]->view());
      queue.mark();
    }
    return queue.finish();
  }

  std::vector<std::shared_ptr<Image>> inputs_;
  std::vector<std::shared_ptr<Image>> outputs_;
  std::size_t next_ = -1;
};

bool has_rejected = false;

void run_row(benchmark::State& state, const Row& row) {
  Backend& backend = shared_backend(row.backend);
  const auto queue = backend.make_queue();
  Frames frames(backend, *queue, row.size);
  const Trial trial = row.prepare(backend, *queue);

  double ours = 0;
  while (state.KeepRunning()) {
    ours = frames.median_ms(*queue, trial.ours);
    state.SetIterationTime(ours / 1000);
  }
  if (const std::string fault = frames.verify_first(*queue, trial.verify); !fault.empty()) {
    reject_output(fault);
  }

  double peer_ms = 0;
  std::string against;
  for (const Peer& peer : trial.peers) {
    const double milliseconds = frames.median_ms(*queue, peer.work);
    if (peer_ms != 0 && milliseconds >= peer_ms) continue;
    peer_ms = milliseconds;
    against = fmt::format("against {}  ", peer.name);
  }
  const double copy = frames.median_ms(
      *queue, [&](auto in, auto out) { queue->copy(bytes_of(in), bytes_of(out)); });
  if (peer_ms != 0 && peer_ms < copy / 2)
    reject_output("the peer beat a copy, so it was not timed");
  state.counters["floor_ms"] = std::max(copy, trial.arithmetic_floor.value_or(0));
  if (peer_ms != 0) {
    state.counters["peer_ms"] = peer_ms;
    state.counters["ratio"] = peer_ms / ours;
  }
  state.SetLabel(against + verdict(row.target, ours, peer_ms / ours));
}

}  // namespace

void reject_output(const std::string& fault) {
  has_rejected = true;
  throw Error("wrong output: " + fault);
}

bool has_rejected_output() {
  return has_rejected;
}

Backend& shared_backend(BackendKind kind) {
  static std::map<BackendKind, std::unique_ptr<Backend>> backends;
  if (!backends[kind]) backends[kind] = choose_backend(kind).backend;
  return *backends[kind];
}

std::string verdict(const Target& target, double milliseconds, double ratio) {
  if (target.milliseconds) {
    return fmt::format("target {} ms {}", *target.milliseconds,
                       milliseconds <= *target.milliseconds ? "met" : "MISSED");
  }
  if (target.ratio) {
    return fmt::format("target {}x {}", *target.ratio, ratio >= *target.ratio ? "met" : "MISSED");
  }
  return "";
}

void add_row(Row row) {
  const std::string name = fmt::format("{}/{}", name_of(row.backend), row.name);
  add_timed(name, [row = std::move(row)](benchmark::State& state) { run_row(state, row); });
}

void add_timed(const std::string& name, std::function<void(benchmark::State&)> time) {
  const auto run = [time = std::move(time)](benchmark::State& state) {
    try {
      time(state);
    } catch (const Error& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

}  // namespace filterscope::bench
