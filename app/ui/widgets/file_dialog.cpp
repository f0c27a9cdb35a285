#include "ui/widgets/file_dialog.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/error.hpp"
#include "media/names.hpp"
#include "ui/widgets/containers.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPopup = "file";

fs::path home() {
  const char* const folder = std::getenv("HOME");
  return folder != nullptr ? folder : "/";
}

}  // namespace

void FileDialog::ask(FileRequest question) {
  question_ = std::move(question);
  is_opening_ = true;
  std::error_code absent;
  if (!question_->folder.empty()) fs::create_directories(question_->folder, absent);
  const fs::path start = question_->folder.empty() ? usual_folder_ : question_->folder;
  enter(fs::is_directory(start, absent) ? start : fs::current_path(absent));
  name_ = saves() ? question_->stem + question_->formats.front() : "";
}

void FileDialog::ask_to_open(std::string title, std::function<void(const std::string&)> open,
                             bool takes_folder) {
  ask({.title = std::move(title),
       .verb = "Open",
       .takes_folder = takes_folder,
       .answer = [open = std::move(open)](const FileChoice& choice) { open(choice.path); }});
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code failure;
  folder_ = fs::weakly_canonical(folder, failure);
  if (question_->folder.empty()) usual_folder_ = folder_;
  entries_.clear();
  for (fs::directory_iterator entry(folder_, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    std::error_code dangling;
    const std::string name = entry->path().filename();
    if (!name.starts_with('.')) entries_.push_back({name, entry->is_directory(dangling)});
  }
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return a.is_folder != b.is_folder ? a.is_folder : media::naturally_before(a.name, b.name);
  });
  problem_ = failure ? "cannot list this folder: " + failure.message() : "";
  would_replace_.clear();
  if (!saves()) name_.clear();
  wants_keyboard_ = true;
}

void FileDialog::draw() {
  if (std::exchange(is_opening_, false)) ImGui::OpenPopup(kPopup);
  if (!question_ || !begin_dialog(kPopup, question_->title, {640, 520})) return;

  draw_places();
  bool is_done = draw_entries();
  is_done |= draw_name();
  if (saves()) draw_format();
  if (question_->more.draw) {
    const std::string before = name_;
    question_->more.draw(name_);
    if (name_ != before) would_replace_.clear();
  }

  if (!problem_.empty()) paragraph(problem_, colour::kWarning);
  const bool warns = !would_replace_.empty();
  const Button cancel{.label = "Cancel", .kind = Button::Kind::raised, .width = px(84)};
  const bool opens_folder = name_.empty() && question_->takes_folder;
  const Button accept{.label = warns          ? "Replace"
                               : opens_folder ? "Open folder"
                                              : std::string_view(question_->verb),
                      .kind = Button::Kind::primary,
                      .enabled = !name_.empty() || opens_folder,
                      .width = px(110)};
  caption(warns ? "A file of this name exists." : "", colour::kWarning,
          ImGui::GetContentRegionAvail().x - width_of(cancel) - width_of(accept) - px(8));
  ImGui::SameLine();
  const bool is_cancelled = button("cancel", cancel) || was_pressed(GLFW_KEY_ESCAPE);
  ImGui::SameLine();
  is_done |= button("accept", accept);

  const std::optional<FileChoice> choice = is_done ? settle() : std::nullopt;
  if (choice || is_cancelled) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  if (choice) question_->answer(*choice);
}

void FileDialog::draw_places() {
  if (button("up", {.icon = Icon::up, .kind = Button::Kind::raised})) enter(folder_.parent_path());
  tooltip("The folder above");
  ImGui::SameLine();
  if (button("home", {.label = "Home", .kind = Button::Kind::raised})) enter(home());
  ImGui::SameLine(0, px(10));
  caption(folder_.string(), colour::kMuted, ImGui::GetContentRegionAvail().x);
}

bool FileDialog::draw_entries() {
  float below = (row_height() + px(4)) * ((saves() ? 3 : 2) + question_->more.rows);
  if (!problem_.empty())
    below +=
        ImGui::CalcTextSize(problem_.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y +
        px(4);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::kField);
  ImGui::BeginChild("entries", {0, -below}, 0);
  ImGui::PopStyleColor();
  std::optional<Entry> clicked;
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(entries_.size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      const Icon icon = entry.is_folder                    ? Icon::folder
                        : media::is_image_name(entry.name) ? Icon::image
                        : media::is_video_name(entry.name) ? Icon::film
                                                           : Icon::blank;
      if (list_row(i, {.icon = icon, .label = entry.name, .selected = entry.name == name_})) {
        clicked = entry;
      }
    }
  }
  if (clicked && clicked->is_folder) ImGui::SetScrollY(0);
  ImGui::EndChild();

  if (!clicked) return false;
  if (clicked->is_folder) {
    enter(folder_ / clicked->name);
    return false;
  }
  would_replace_.clear();
  return std::exchange(name_, clicked->name) == clicked->name && !saves();  // A second click opens.
}

bool FileDialog::draw_name() {
  if (std::exchange(wants_keyboard_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const std::string before = name_;
  const bool entered =
      text_field("##name", name_,
                 question_->takes_folder ? "A name, a path or a stream's URL" : "A name or a path");
  note_control("Name", last_item_rect());
  if (name_ != before) would_replace_.clear();
  return entered && !name_.empty();
}

void FileDialog::draw_format() {
  const std::vector<std::string>& formats = question_->formats;
  const std::string extension = media::extension_of(name_);
  std::size_t chosen = std::ranges::find(formats, extension) - formats.begin();
  if (segments("format", formats, chosen, px(70) * formats.size())) {
    name_ = fs::path(name_).replace_extension(formats[chosen]);
    would_replace_.clear();
  }
  if (!question_->has_quality) return;
  ImGui::SameLine(0, px(12));
  const bool is_lossy = question_->more.is_lossy && question_->more.is_lossy(name_);
  if (!is_lossy && (extension == ".mkv" || extension == ".png")) return caption("Without loss");
  ImGui::SetNextItemWidth(-FLT_MIN);
  double position = quality_ / 100.0;
  if (slider("quality", "Quality", std::to_string(quality_), position)) {
    quality_ = static_cast<int>(std::lround(100 * position));
  }
}

std::optional<FileChoice> FileDialog::settle() {
  if (!saves() && media::is_url(name_)) return FileChoice{name_};
  fs::path path = name_.starts_with("~/") ? home() / name_.substr(2) : folder_ / name_;
  std::error_code absent;
  if (!name_.empty() && fs::is_directory(path, absent)) {
    enter(path);
    name_ = saves() ? question_->stem + question_->formats.front() : "";
    return std::nullopt;
  }
  if (!saves()) return FileChoice{path};

  if (!path.has_extension() && !name_.ends_with("{ext}")) path += question_->formats.front();
  bool exists = fs::exists(path, absent);
  try {
    problem_.clear();
    if (question_->would_replace) exists = question_->would_replace({path, false, quality_});
  } catch (const Error& error) {
    problem_ = error.what();
    would_replace_.clear();
    wants_keyboard_ = true;
    return std::nullopt;
  }
  if (exists && std::exchange(would_replace_, path) != path) {
    wants_keyboard_ = true;
    return std::nullopt;
  }
  return FileChoice{path, exists, quality_};
}

}  // namespace filterscope
