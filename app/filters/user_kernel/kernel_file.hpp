#pragma once

#include "backend/user_kernel/build.hpp"
#include "filters/user_kernel/declarations.hpp"

namespace filterscope {

// A user's kernel as it was last saved, and what a stage's values mean to it.
class KernelFile {
 public:
  // Throws Error if the file cannot be read, but not for what is wrong in it.
  explicit KernelFile(std::string path);

  const std::string& path() const { return path_; }
  const Declarations& declarations() const { return declarations_; }
  // If not, it can have no race and no barrier.
  bool cooperates() const {
    return text_.find("__shared__") != std::string::npos ||
           text_.find("__syncthreads") != std::string::npos;
  }

  user_kernel::Source source(const GivenValues& given) const;
  user_kernel::Settings settings(const GivenValues& given) const;

  // All that keeps a build of it from running, and the compiler's warnings.
  Diagnostics judge(const user_kernel::Build& build) const;
  // The same without the warnings.
  Diagnostics errors_in(const user_kernel::Build& build) const;

 private:
  std::string_view resolve(std::string_view type, const GivenValues& given) const;

  std::string path_;
  std::string text_;
  Declarations declarations_;
};

// The stage's parameters: the file, those that it declares, and those of the launch.
std::vector<Param> kernel_params(const GivenValues& given);

}  // namespace filterscope
