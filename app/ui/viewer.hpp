#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "engine/engine.hpp"

namespace filterscope {

enum class InteropMode : std::uint8_t { automatic, on, off };
enum class PresentPath : std::uint8_t { interop, host };

struct ViewerWindow;

struct ViewerOptions {
  SourceSettings input;
  std::unique_ptr<Source> source;  // Opened from `input`; if null, the window opens it and retries.
  std::shared_ptr<PersonSegmenter> segmenter;  // Opened from `input` too; may be null.
  Pipeline pipeline;
  bool restores = false;           // The stages of the last window take the place of these.
  std::string unconfirmed_preset;  // Its stages run code, so the window asks first.
  PlaybackOutputs writes;          // Its `overwrite` is the screenshot's too.
  std::optional<VirtualCameraRequest> virtual_camera;  // It is on from the start.
  InteropMode interop = InteropMode::automatic;
  std::optional<std::int64_t> frames;
  std::string screenshot;
  bool samples_quality = false;  // For --stats.
  bool remember = true;  // The window loads and saves its state, and no script depends on it.
  std::string warning;   // It is shown at the start.
  Note report;           // Receives the warnings and errors that the window shows.
  std::stop_token stop;  // Closes the window.
};

struct ViewerResult {
  RunStats stats;
  PresentPath present = PresentPath::host;
  Pipeline pipeline;  // As the user left it.
  Detection detection;
  // After a loss of the GPU: the arguments of the process that is to take over. Otherwise empty.
  std::vector<std::string> restart;
};

// The default stages of a window.
inline const std::vector<std::string> kDefaultWindowStages{"nlm", "blur", "boxes"};

// The OpenGL renderer that a window would get, or why there is none.
std::string describe_renderer();

// Shows the window until it closes. Call it on the main thread. Throws Error.
ViewerResult run_viewer(ViewerWindow& window, const BackendChoice& backend, ViewerOptions options);

}  // namespace filterscope
