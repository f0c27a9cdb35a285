#include "ui/actions/kernel_editor.hpp"

#include "core/user_folder.hpp"
#include "filters/runtime/registry.hpp"
#include "media/output/partial_file.hpp"

namespace filterscope {

bool KernelEditor::edits(const StageConfig& stage) const {
  std::error_code absent;
  return file && stage.type().runs_code &&
         std::filesystem::equivalent(to_text(stage.value("file")), file->path(), absent);
}

StageConfig* KernelEditor::stage_in(Pipeline& pipeline) const {
  const auto found = std::ranges::find_if(
      pipeline, [&](const StageConfig& each) { return each.enabled && edits(each); });
  return found != pipeline.end() ? &*found : nullptr;
}

void KernelEditor::open(const StageConfig& stage) {
  close(
      [this, path = to_text(stage.value("file"))] { toasts.attempt([&] { file.emplace(path); }); });
}

void KernelEditor::open_lesson(const Lesson& lesson, Pipeline& pipeline, SideTab& tab) {
  close([&] {
    const std::filesystem::path copy =
        user_folder("XDG_DATA_HOME", ".local/share") / "lessons" / lesson.file_name;
    std::error_code absent;
    if (!exists(copy, absent) && !toasts.attempt([&] { save_file(copy, lesson.source, false); }))
      return;
    StageConfig stage(find_stage_type("kernel"));
    stage.set("file", copy.string());
    pipeline = {stage};
    tab = SideTab::filters;
    open(stage);
  });
}

void KernelEditor::save() {
  toasts.attempt([&] { file->save(); });
}

void KernelEditor::close(std::function<void()> next) {
  if (has_changes()) {
    after_closing = std::move(next);
    return;
  }
  file.reset();
  after_closing = nullptr;
  next();
}

}  // namespace filterscope
