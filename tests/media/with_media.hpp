#pragma once

#include "media/source.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/probe.hpp"
#include "tests/support/program.hpp"

namespace filterscope::test {

struct Played {
  std::vector<Frame> frames;  // On the host.
  std::vector<std::string> read_errors;
};

// Reads sources as the engine does, so that on CUDA large videos come through NVDEC.
class WithMedia : public OnBackend, public Workplace {
 protected:
  std::unique_ptr<Source> open(const std::string& name) {
    return open_source({.name = name.find("://") == std::string::npos ? path(name) : name,
                        .device_frames = GetParam() == BackendKind::cuda});
  }

  Played play(Source& source, std::size_t most_frames = SIZE_MAX) {
    Played played;
    while (played.frames.size() < most_frames && played.read_errors.size() < 20) {
      const SourceRead read = source.read({});
      if (const auto* read_error = std::get_if<ReadError>(&read)) {
        played.read_errors.push_back(read_error->message);
      } else if (const auto* frame = std::get_if<SourceFrame>(&read)) {
        played.frames.push_back(converted(*frame));

      } else {
        break;
      }
    }
    return played;
  }

  Played play(const std::string& name) { return play(*open(name)); }
  Image first_picture(const std::string& name) {
    return from_backend(play(*open(name), 1).frames.at(0).image);
  }

  static testing::AssertionResult is_near(Rgba actual, Rgba expected, int levels) {
    return within(levels, reference::flat_picture({1, 1}, actual),
                  reference::flat_picture({1, 1}, expected));
  }

 private:
  Frame converted(const SourceFrame& frame) {
    const auto image = backend().acquire(frame.size(), frame.format);
    std::visit([&](const auto& planes) { queue().ingest(planes, *image); }, frame.planes);
    return {std::make_shared<Image>(from_backend(image)), frame.alpha(), frame.time};
  }
};

}  // namespace filterscope::test
