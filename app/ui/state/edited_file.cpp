#include "ui/state/edited_file.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "filters/runtime/files.hpp"
#include "media/output/partial_file.hpp"

namespace filterscope {
namespace {

std::string read_code(const std::filesystem::path& path) {
  std::string text = read_text(path, kMaxKernelBytes);
  if (is_utf8(text)) return text;
  throw Error(fmt::format("{} is not UTF-8 text; use another editor for it", path.string()));
}

}  // namespace

EditedFile::EditedFile(std::filesystem::path path)
    : path_(std::move(path)), saved_(read_code(path_)), text_(saved_) {}

void EditedFile::replace(std::string text) {
  text_ = std::move(text);
  ++generation_;
}

bool EditedFile::reload() {
  const bool has_changes = is_changed();
  std::string now;
  try {
    now = read_code(path_);
  } catch (const Error&) {
    return false;  // Some editors remove a file on the way to saving it.
  }
  if (now == saved_) return false;
  saved_ = std::move(now);
  is_in_conflict_ = has_changes && is_changed();
  if (!has_changes) replace(saved_);
  return true;
}

void EditedFile::discard_changes() {
  replace(saved_);
  is_in_conflict_ = false;
}

std::filesystem::path EditedFile::save_backup() const {
  std::filesystem::path beside = path_.string() + ".unsaved";
  save_file(beside, text_);
  return beside;
}

void EditedFile::save() {
  const bool was_in_conflict = is_in_conflict_;
  reload();
  if (is_in_conflict_ && !was_in_conflict) {
    throw Error(fmt::format("another program has saved {}; save again to replace its text",
                            path_.string()));
  }
  save_file(path_, text_);
  saved_ = text_;
  is_in_conflict_ = false;
}

}  // namespace filterscope
