// The kernels of kernels/lessons, which are built into the program.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace filterscope {

struct Lesson {
  std::string_view title;
  std::string_view summary;
  std::string_view file_name;
  std::string_view source;

  struct Edit {
    std::string_view before;
    std::string_view after;
  };
  std::vector<Edit> answer;  // To its exercise.

  // The source with those edits.
  std::string solution() const;
};

// In the order in which they are taught.
std::span<const Lesson> lessons();

// The lesson with this file name, or null.
const Lesson* find_lesson(std::string_view file_name);

// The least that a new kernel starts from.
const Lesson& starter_kernel();

}  // namespace filterscope
