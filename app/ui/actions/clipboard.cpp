#include "ui/actions/clipboard.hpp"

#include <fmt/ranges.h>
#include <imgui.h>

#include <algorithm>

#include "media/camera.hpp"
#include "media/names.hpp"
#include "ui/state/saved_boxes.hpp"

namespace filterscope {

std::vector<std::string> input_arguments(const SourceSettings& input) {
  // A file's whole path works from any folder, and is never taken for an option.
  const auto located = [](const std::string& name) {
    return absolute_path(name).value_or(name).string();
  };
  std::vector<std::string> words{located(input.source.name)};
  const auto add = [&](const char* option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  if (input.source.camera_mode) add("--camera-mode", to_text(*input.source.camera_mode));
  if (input.part.start > 0) add("--start", timestamp_text(input.part.start));
  if (input.part.end) add("--end", timestamp_text(*input.part.end));
  if (input.mirror) words.emplace_back("--mirror");
  if (!input.person_model.empty())
    words.insert(words.end(), {"--person-model", input.person_model});
  if (input.sdr) words.emplace_back("--sdr");
  add("--reference", located(input.reference));
  const Detection& detection = input.detection;
  add("--boxes", located(input.boxes.from));
  for (const std::string& from : input.more_boxes) add("--boxes", located(from));
  if (input.boxes.offset != 0) words.push_back(fmt::format("--box-offset={}", input.boxes.offset));
  // A later edit may have hidden one of them again.
  if (input.edits.tracks.empty())
    add("--spare", fmt::to_string(fmt::join(input.edits.spared_ids, ",")));
  add("--detect", located(detection.detector));
  add("--names", located(input.boxes.names));
  if (detection.track) words.emplace_back("--track");
  for (const auto& [key, value] : detection.values)
    add("--detect-option", key + "=" + to_text(value));
  return words;
}

void copy_equivalent(const Equivalent& equivalent, Toasts& toasts) {
  if (equivalent.text.empty()) return toasts.add({Notice::Level::warning, equivalent.why_none});
  ImGui::SetClipboardText(equivalent.text.c_str());
  toasts.add({Notice::Level::info, "copied: " + equivalent.text});
}

void copy_as_command(const SourceSettings& input, const Pipeline& stages, Toasts& toasts) {
  std::vector<std::string> words = input_arguments(input);
  bool has_secrets = false;
  for (std::string& word : words) {
    if (word == "-" || media::display_name(word) == word) continue;
    word = media::display_name(word);
    has_secrets = true;
  }
  std::ranges::move(filter_arguments(stages), std::back_inserter(words));
  copy_equivalent({command_line(words)}, toasts);
  if (has_secrets) {
    toasts.add({Notice::Level::warning,
                "the command lacks the URL's user, password and query; put them back to run it"});
  }
  if (!input.edits.own.empty() || !input.edits.hidden.empty() || !input.edits.tracks.empty()) {
    toasts.add({Notice::Level::warning,
                "a command has no words for your edits of the boxes; save the boxes, and give them "
                "to --boxes"});
  }
}

}  // namespace filterscope
