#include "ui/actions/save_dialogs.hpp"

#include <fmt/chrono.h>

#include <ctime>

#include "engine/preset_detection.hpp"
#include "filters/presets/preset.hpp"
#include "media/names.hpp"
#include "media/output/partial_file.hpp"

namespace filterscope {

SinkRequest request_for(const FileChoice& choice) {
  return {.target = literal_target(choice.path),
          .overwrite = choice.overwrite,
          .quality = choice.quality};
}

std::string suggested_stem(const EngineSnapshot& snapshot, std::string_view suffix) {
  const std::string stem =
      std::filesystem::path(media::display_name(snapshot.status.input.source.name)).stem();
  return fmt::format("{}-{}", stem.empty() || snapshot.is_live() ? "picture" : stem, suffix);
}

void ask_to_save_frame(Engine& engine, const EngineSnapshot& snapshot, const CanvasState& canvas,
                       FileDialog& dialog) {
  if (!snapshot.latest || snapshot.latest->has_failed) return;
  // A teaching mode or a sweep leaves out the later stages, one of which may hide a face.
  const bool is_chosen = canvas.mode == CanvasMode::picture && canvas.last_stage;
  const Frame frame = is_chosen ? snapshot.latest->shown : snapshot.latest->after;
  const std::string suffix =
      snapshot.is_still() ? "filtered" : std::to_string(frame.time.index + 1);
  dialog.ask({.title = "Save this frame",
              .verb = "Save",
              .stem = suggested_stem(snapshot, suffix),
              .formats = {".png", ".jpg", ".tif"},
              .answer = [&engine, frame](const FileChoice& choice) {
                engine.save_frame(frame, choice.path, choice.overwrite);
              }});
}

void ask_to_record(Engine& engine, const EngineSnapshot& snapshot, FileDialog& dialog) {
  if (!snapshot.status.source || snapshot.is_still()) return;
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  dialog.ask({.title = "Record what plays",
              .verb = "Record",
              .stem = fmt::format("recording-{:%Y%m%d-%H%M%S}", local),
              .formats = {".mp4", ".webm", ".mkv"},
              .has_quality = true,
              .answer = [&](const auto& choice) { engine.start_recording(request_for(choice)); }});
}

void ask_to_save_boxes(Engine& engine, const EngineSnapshot& snapshot, FileDialog& dialog) {
  dialog.ask(
      {.title = "Save boxes as darknet's JSON or as MOT",
       .verb = "Save",
       .stem = suggested_stem(snapshot, "boxes"),
       .formats = {".json", ".txt"},
       .answer = [&](const auto& choice) { engine.export_boxes(choice.path, choice.overwrite); }});
}

void ask_to_save_preset(const Pipeline& pipeline, const Detection& detection, Dialogs& dialogs) {
  const auto save = [&,
                     detector = detector_to_save(detection, pipeline)](const FileChoice& choice) {
    dialogs.toasts.attempt([&] {
      const std::filesystem::path file = choice.path;
      save_file(file, preset_text(pipeline, folder_of_preset(file), detector), choice.overwrite);
      std::error_code absent;
      const std::string name = file.stem();
      const std::string hint =
          equivalent(preset_file(name), file, absent) ? "; -p " + name + " loads it" : "";
      dialogs.toasts.add({Notice::Level::info, "saved " + choice.path + hint});
    });
  };
  dialogs.file.ask({.title = "Save these stages as a preset",
                    .verb = "Save",
                    .stem = "my-preset",
                    .formats = {std::string(kPresetExtension)},
                    .folder = user_preset_folder(),
                    .answer = save});
}

}  // namespace filterscope
