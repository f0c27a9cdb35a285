#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "core/error.hpp"

namespace filterscope::media {

// Unwinds work that was asked to stop.
class Stopped : public Error {
 public:
  Stopped() : Error("stopped before the source was ready") {}
};

// Owns a file descriptor, or holds -1.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  // Waits a moment, short enough to honour a stop. True if a read would not block.
  bool await_input() const;

 private:
  int number_;
};

// Returns 0, or the negated errno, which is also FFmpeg's code for it.
int write_all(int descriptor, std::span<const std::uint8_t> bytes);

}  // namespace filterscope::media
