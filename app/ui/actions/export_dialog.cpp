#include "ui/actions/export_dialog.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"
#include "engine/batch/name_pattern.hpp"
#include "filters/runtime/files.hpp"
#include "media/names.hpp"
#include "ui/actions/save_dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace filterscope {
namespace {

// Every frame of a video, as images, goes into a folder: a.png becomes a/NUMBER.png.
std::string numbered(std::string name, std::string_view number) {
  if (media::is_image_name(name)) name.insert(name.rfind('.'), fmt::format("/{}", number));
  return name;
}

class ExportForm {
 public:
  ExportForm(Engine& engine, const EngineSnapshot& snapshot, SourceSettingsEditor& input,
             const Pipeline& pipeline, Dialogs& dialogs)
      : engine_(engine),
        input_(input),
        pipeline_(pipeline),
        dialogs_(dialogs),
        is_still_(snapshot.is_still()),
        has_images_(snapshot.status.source && snapshot.status.source->has_file_names),
        part_(snapshot.status.input.part) {
    if (!part_.is_whole()) offer(Scope::part, "Between the marks");
    offer(Scope::whole, is_still_ ? "This image" : "Every frame");
    if (const auto path = absolute_path(snapshot.status.input.source.name)) {
      std::error_code absent;
      folder_ = is_directory(*path, absent) ? *path : path->parent_path();
      offer(Scope::folder, "Each file of its folder");
    }
  }

  void draw(std::string& name) {
    const Scope before = scope();
    segments("scope", labels_, chosen_, ImGui::GetContentRegionAvail().x);
    if (scope() == Scope::folder && before != Scope::folder) {
      // A folder of images may hold videos too, which should stay videos.
      const std::string ending = has_images_ ? ".{ext}" : media::extension_of(name);
      single_name_ = std::exchange(name, "filtered/{name}" + ending);
    } else if (scope() != Scope::folder && before == Scope::folder) {
      name = single_name_;
    }
    if (media::is_image_name(name)) return caption("");
    caption("Encoder", colour::kMuted, px(64));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    text_field("##encoder", dialogs_.encoder,
               "The format's own, or one of FFmpeg's, such as libsvtav1:preset=8");
    note_control("Encoder", last_item_rect());
  }

  bool has_own_encoder(const std::string& name) const {
    return !trimmed(dialogs_.encoder).empty() && !media::is_image_name(name);
  }

  // Throws Error if the choice cannot be exported.
  bool would_replace(const FileChoice& choice) const {
    const SinkRequest request = request_of(choice);
    if (!request.target.ends_with("{ext}")) check_target(request);
    if (scope() == Scope::folder)
      return batch_for(request.target, [](const std::string&) {}).would_replace();
    std::error_code absent;
    return std::filesystem::exists(is_still_ ? choice.path : numbered(choice.path, "00001"),
                                   absent);
  }

  void start(const FileChoice& choice) const {
    dialogs_.toasts.attempt([&] {
      SinkRequest request = request_of(choice);
      if (scope() == Scope::folder) {
        const Note note = [&](const std::string& text) {
          dialogs_.toasts.add({Notice::Level::info, text});
        };
        return engine_.start_batch(batch_for(request.target, note), request);
      }
      if (!is_still_) request.target = numbered(request.target, "%05d");
      engine_.start_export(std::move(request), scope() == Scope::part ? part_ : TimeRange{});
    });
  }

 private:
  enum class Scope : std::uint8_t { part, whole, folder };

  Scope scope() const { return scopes_[chosen_]; }

  void offer(Scope offered, std::string label) {
    scopes_.push_back(offered);
    labels_.push_back(std::move(label));
  }

  SinkRequest request_of(const FileChoice& choice) const {
    SinkRequest request = request_for(choice);
    if (!has_own_encoder(choice.path)) return request;
    request.encoder = parse_encoder(trimmed(dialogs_.encoder));
    // The slider at rest must not contradict the encoder's keys.
    if (request.quality == FileChoice{}.quality) request.quality.reset();
    return request;
  }

  Batch batch_for(const std::string& pattern, const Note& note) const {
    const std::vector<std::string> folders{folder_};
    std::vector<BatchFile> files;
    for (const std::string& source : batch_sources(folders, note)) {
      const std::string target = fill_target(pattern, source);
      std::error_code absent;
      const bool is_open =
          std::filesystem::equivalent(source, input_.current().source.name, absent);
      files.push_back({is_open ? input_.current() : input_.settings_for({.name = source}),
                       media::is_image_name(source) ? target : numbered(target, "%05d")});
      files.back().input.part = {};
    }
    return {std::move(files), pipeline_};
  }

  Engine& engine_;
  SourceSettingsEditor& input_;
  const Pipeline& pipeline_;
  Dialogs& dialogs_;
  bool is_still_;
  bool has_images_;
  TimeRange part_;
  std::string folder_;
  std::vector<Scope> scopes_;
  std::vector<std::string> labels_;  // One for each scope.
  std::size_t chosen_ = 0;
  std::string single_name_;  // It comes back when the folder is no longer chosen.
};

}  // namespace

void ask_to_export(Engine& engine, const EngineSnapshot& snapshot, SourceSettingsEditor& input,
                   const Pipeline& pipeline, Dialogs& dialogs) {
  if (!snapshot.can_export() || !dialogs.toasts.attempt([&] { check_files(pipeline); })) return;
  std::vector<std::string> formats{".png", ".jpg"};
  if (!snapshot.is_still()) formats.insert(formats.begin(), {".mp4", ".webm", ".mkv"});
  const auto form = std::make_shared<ExportForm>(engine, snapshot, input, pipeline, dialogs);
  dialogs.file.ask({.title = "Export",
                    .verb = "Export",
                    .stem = suggested_stem(snapshot, "filtered"),
                    .formats = std::move(formats),
                    .has_quality = true,
                    .more = {.rows = 2,
                             .draw = std::bind_front(&ExportForm::draw, form),
                             .is_lossy = std::bind_front(&ExportForm::has_own_encoder, form)},
                    .would_replace = std::bind_front(&ExportForm::would_replace, form),
                    .answer = std::bind_front(&ExportForm::start, form)});
}

}  // namespace filterscope
