#pragma once

#include <filesystem>
#include <string>

namespace filterscope {

// A text file that is being edited here, and perhaps elsewhere too. Its functions throw Error.
class EditedFile {
 public:
  explicit EditedFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  std::string& text() { return text_; }
  // Counts the times that the text was replaced other than through text().
  int generation() const { return generation_; }

  bool is_changed() const { return text_ != saved_; }
  // Another program has saved it while there were changes here.
  bool is_in_conflict() const { return is_in_conflict_; }

  void replace(std::string text);
  // Returns whether the file has changed on disk. Its text is taken unless that would lose edits.
  bool reload();
  void discard_changes();
  // Throws if another program has saved the file meanwhile; a second call overwrites that.
  void save();
  // Writes the changes beside the file, for when the user cannot be asked. Returns the path.
  std::filesystem::path save_backup() const;

 private:
  std::filesystem::path path_;
  std::string saved_;
  std::string text_;
  int generation_ = 0;
  bool is_in_conflict_ = false;
};

}  // namespace filterscope
