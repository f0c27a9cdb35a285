// The one place that spreads CPU work over threads.
#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

#include "filterscope/context.hpp"

namespace filterscope {

int thread_count();

void run_ranges(int count, const std::function<void(int begin, int end)>& work);

// Calls `work(begin, end)` on disjoint ranges that cover 0..count-1, on all cores, and waits.
template <typename Work>
void parallel_ranges(int count, const Work& work) {
  run_ranges(count, std::cref(work));  // A std::function holds a reference without allocating.
}

// Calls `work(y)` for each of `count` rows, on all cores, and waits.
template <typename Work>
void parallel_rows(int count, const Work& work) {
  parallel_ranges(count, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) work(y);
  });
}

// Calls `work` on this thread. After a stop its parallel loops end early, and leave their results
// undefined.
void run_until(const std::stop_token& stop, const std::function<void()>& work);

// Uninitialised, aligned working memory of the calling thread, which stays in its core's cache from
// one piece of work to the next. The thread's next call reuses it.
std::byte* thread_scratch_bytes(std::size_t bytes);

template <typename Element>
Element* thread_scratch(std::size_t count = 1) {
  return reinterpret_cast<Element*>(thread_scratch_bytes(count * sizeof(Element)));
}

// Sets each pixel of `out`, or each cell of a grid, to `pixel_at(x, y)`.
template <typename Element, typename PixelAt>
void fill_pixels(View<Element> out, const PixelAt& pixel_at) {
  parallel_rows(out.height, [&](int y) {
    const PixelAt own = pixel_at;  // No store can change a local copy, so it stays in registers.
    Element* const row = out.row(y);
    for (int x = 0, width = out.width; x < width; ++x) row[x] = own(x, y);
  });
}

// The same, with the arguments that it has in CUDA.
template <typename Element, typename PixelAt>
void fill_pixels(View<Element> out, CpuContext& /*context*/, const PixelAt& pixel_at,
                 double /*bytes_read*/ = 0) {
  fill_pixels(out, pixel_at);
}

}  // namespace filterscope
