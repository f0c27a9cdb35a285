#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/box.hpp"
#include "core/crop.hpp"
#include "core/image.hpp"
#include "core/orientation.hpp"

namespace filterscope {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Rational {
  int numerator = 0;
  int denominator = 1;

  double value() const { return static_cast<double>(numerator) / denominator; }
  bool operator==(const Rational&) const = default;
};

// Where a frame stands in its source.
struct FrameTime {
  std::int64_t index = 0;      // Among the decoded frames, from 0.
  std::int64_t pts = 0;        // In ticks, as the container has it, but for jumps of its clock.
  std::int64_t duration = 0;   // In ticks.
  Rational tick{1, 30};        // Seconds.
  Clock::time_point captured;  // When a live source took the picture; otherwise when it was read.

  std::int64_t frames_lost = 0;  // Before this one, to damage. A repeated frame counts as -1.

  // As a program that reads the whole source numbers the frame, from 0.
  std::int64_t number() const { return index + frames_lost; }
  double seconds() const { return static_cast<double>(pts) * tick.value(); }
};

// The picture as OpenCV gives it to a detector: upright, but with no crop tag or pixel aspect ratio
// applied.
struct StoredPicture {
  Size size;
  Crop shown;               // The part that the frame shows.
  Orientation orientation;  // How it was turned upright.
};

// How much of each pixel belongs to something, from 0 to 255. It is in the back end's memory.
struct Mask {
  View<const std::uint8_t> cover;
  std::shared_ptr<const void> owner;  // Keeps the memory alive.
};

struct Person {
  std::optional<Mask> mask;  // Of the image's size. Without it, a stage hides all that it might.
  std::string problem;       // Why there is none.
};

// A picture from a file that a stage names, made to match a frame's image.
struct Backdrop {
  std::shared_ptr<const Image> image;  // Null if it cannot be had.
  std::string problem;                 // Why not.
  Alpha alpha = Alpha::opaque;
};

// Compressed sound and subtitles. Only the media layer looks inside.
struct AudioPacket;
using AudioPackets = std::vector<std::shared_ptr<const AudioPacket>>;

// One picture with all that belongs to it, from its upload to the screen or the encoder.
// Immutable once another thread can see it, and by then no work on its pixels is in flight.
struct Frame {
  std::shared_ptr<const Image> image;
  Alpha alpha = Alpha::opaque;
  FrameTime time;
  Annotations annotations;
  // Frames that follow on from each other share this. It changes at a discontinuity: a seek, a
  // loop, a pause of a live source, or a new source.
  std::uint64_t segment = 0;
  AudioPackets audio;     // What was read since the frame before.
  std::string file_name;  // Of an image.
  std::optional<StoredPicture> stored;
  // These are supplied only if a stage needs them.
  std::shared_future<Person>
      pending_person;  // Stages that do not ask for it run while it is found.
  std::map<std::string, Backdrop> backdrops;  // By path.

  // Waits until the person has been looked for. It throws what that work threw.
  Person person() const { return pending_person.valid() ? pending_person.get() : Person{}; }
  void set_person(Person known) {
    std::promise<Person> promise;
    promise.set_value(std::move(known));
    pending_person = promise.get_future();
  }

  // The images of a folder may be unrelated, so nothing carries over from one to the next.
  bool stands_alone() const { return !file_name.empty(); }

  // Takes over the sound of an earlier frame that is dropped.
  void replace(Frame dropped) {
    dropped.audio.insert(dropped.audio.end(), audio.begin(), audio.end());
    audio = std::move(dropped.audio);
  }
};

}  // namespace filterscope
