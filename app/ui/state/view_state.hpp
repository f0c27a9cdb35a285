#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/box.hpp"
#include "detect/tracking/clip_tracks.hpp"
#include "media/camera.hpp"
#include "ui/render/tile_viewport.hpp"
#include "ui/state/sweep.hpp"
#include "ui/state/window_settings.hpp"

namespace filterscope {

// What the canvas shows. All but the first are about one stage, the subject.
enum class CanvasMode : std::uint8_t {
  picture,
  sweep,
  weights,
  matches,
  ladder,
  two_blurs,
  warp,
  exercise
};

// A box of the user's that the pointer is making, moving or resizing.
struct BoxDrag {
  Box start;
  Point grip;  // In fractions of the source.
  bool resizes = false;
  std::int64_t keyframe = 0;
  bool has_moved = false;
};

// Where the review of a clip's tracks stands.
struct ReviewState {
  std::optional<TrackAnchor> chosen;
  std::optional<DoubtfulMoment> moment;  // The one that was stepped to last.
  bool scrolls_to_chosen = false;
};

// The canvas's mode, its zoom and its tools.
struct CanvasState {
  CanvasMode mode = CanvasMode::picture;
  StageConfig::Id subject = 0;                // In the plain mode, the stage that was changed last.
  std::string last_key;                       // The subject's parameter that was changed last.
  std::optional<StageConfig::Id> last_stage;  // The picture is shown as this one leaves it.
  ViewTransform transform;
  double wipe = 0.5;  // A fraction of the canvas's width.
  bool magnifies = false;

  Sweep sweep;
  std::vector<StageConfig> variants;  // Of the subject, for the ladder or the matches.
  TileViewport tile_viewport;

  bool draws_boxes = false;
  std::optional<std::size_t> selected_box;
  std::optional<BoxDrag> box_drag;

  bool is_about_a_kernel() const {
    return mode == CanvasMode::warp || mode == CanvasMode::exercise;
  }
  bool shows_tiles() const {
    return mode == CanvasMode::sweep || mode == CanvasMode::ladder || mode == CanvasMode::two_blurs;
  }
};

// How the document is shown. None of it changes an output.
struct ViewState {
  WindowSettings settings;
  CanvasState canvas;
  ReviewState review;
  std::set<StageConfig::Id> unfolded_cards;      // They show their advanced parameters.
  std::map<double, std::int64_t> marked_frames;  // The frame at which each time was marked.
  bool toggles_full_screen = false;
  // These two are as they were when their menu opened.
  std::vector<Camera> cameras;
  std::vector<std::filesystem::path> presets;
};

}  // namespace filterscope
