#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace filterscope {

struct FileChoice {
  std::string path;
  bool overwrite = false;  // The user has agreed to replace it.
  int quality = 75;
};

// The caller's own controls, under the formats. Both functions get the name as it stands.
struct FileDialogRows {
  int rows = 0;
  std::function<void(std::string& name)> draw;
  std::function<bool(const std::string& name)> is_lossy;  // Though the format is not by itself.
};

struct FileRequest {
  std::string title;
  std::string verb;  // On the button.
  // To save: the name to suggest, without an extension, and the extensions. To open, neither.
  std::string stem;
  std::vector<std::string> formats;
  std::filesystem::path folder;  // Where to start, if not where the last question ended.
  bool has_quality = false;
  bool takes_folder = false;  // To open: whether the folder itself is an answer.
  FileDialogRows more;
  // To save, if a choice writes other files than the one that it names. It may throw Error, which
  // the dialog then shows.
  std::function<bool(const FileChoice&)> would_replace;
  std::function<void(const FileChoice&)> answer;
};

// Asks for a file to open or to save, over the rest of the window.
class FileDialog {
 public:
  static constexpr bool kOrFolder = true;

  void ask(FileRequest question);
  void ask_to_open(std::string title, std::function<void(const std::string& path)> open,
                   bool takes_folder = false);
  void start_in(const std::filesystem::path& folder) { usual_folder_ = folder; }
  void draw();

 private:
  struct Entry {
    std::string name;
    bool is_folder = false;
  };

  bool saves() const { return !question_->formats.empty(); }
  void enter(const std::filesystem::path& folder);
  void draw_places();
  // These return whether the user is done choosing.
  bool draw_entries();
  bool draw_name();
  void draw_format();
  std::optional<FileChoice> settle();

  std::optional<FileRequest> question_;
  bool is_opening_ = false;
  bool wants_keyboard_ = false;
  std::filesystem::path folder_;
  std::filesystem::path usual_folder_;
  std::vector<Entry> entries_;
  std::string name_;
  std::string problem_;
  std::string would_replace_;  // The path that the user was warned about.
  int quality_ = FileChoice{}.quality;
};

}  // namespace filterscope
