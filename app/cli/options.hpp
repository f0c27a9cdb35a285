// The command line, parsed and checked.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "engine/batch/name_pattern.hpp"
#include "ui/viewer.hpp"

namespace filterscope {

enum class Task : std::uint8_t { filter, info, list_filters, list_cameras, check_kernel };

struct Options {
  Task task = Task::filter;

  std::string kernel_to_check;

  std::vector<std::string> sources;  // As they were given. The input has the first.
  bool names_source = false;
  SourceSettings input;
  Pipeline pipeline;          // With the default stages, if none were given.
  bool names_stages = false;  // With -f or -p.
  std::string preset;
  bool preset_runs_code = false;
  std::string save_preset;
  std::optional<BackendKind> backend;
  std::optional<std::int64_t> frames;

  std::string output;
  std::optional<int> quality;
  std::optional<EncoderChoice> encoder;
  bool overwrite = false;
  std::string stats;
  std::string save_boxes;

  bool window = false;  // Asked for, or implied by the lack of an output.
  InteropMode interop = InteropMode::automatic;
  std::string screenshot;

  bool is_batch() const {
    return sources.size() > 1 || is_name_pattern(output) || is_name_pattern(save_boxes) ||
           is_name_pattern(stats);
  }

  bool measures() const { return !stats.empty() || !input.reference.empty(); }

  // -o, unless it only turns on the window's virtual camera.
  bool has_fixed_output() const {
    return !output.empty() && !(window && is_virtual_camera(output));
  }

  // A run that a script may depend on neither loads nor saves the window's state.
  bool is_scripted() const {
    return has_fixed_output() || frames || !stats.empty() || !screenshot.empty() ||
           !save_boxes.empty();
  }

  // No option names stages, so the window restores those of its last run.
  bool restores() const { return !names_stages && !input.asks_for_boxes() && !is_scripted(); }

  // Its source comes back with them, unless an option is about the source or sends it elsewhere.
  bool restores_source() const {
    return restores() && !names_source && output.empty() && input.part.is_whole() &&
           input.reference.empty() && input.edits.spared_ids.empty();
  }
};

// What --help or --version prints.
struct HelpText {
  std::string text;
};

// Throws UsageError, or Error for a bad preset or a stage's file that cannot be read.
std::variant<Options, HelpText> parse_options(int argc, const char* const* argv);

// A built-in preset's stages are those for the CPU until this is called.
Options suited_to(BackendKind backend, Options options);

}  // namespace filterscope
