#include "core/temporary_folder.hpp"

#include <cstdlib>
#include <fstream>

#include "core/error.hpp"

namespace filterscope {

TemporaryFolder::TemporaryFolder() {
  std::error_code failure;
  std::string name = std::filesystem::temp_directory_path(failure) / "filterscope-XXXXXX";
  if (failure || mkdtemp(name.data()) == nullptr)
    throw Error("cannot make a temporary folder; set TMPDIR to a folder that can be written");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(const std::filesystem::path& name,
                                             std::string_view content) const {
  std::filesystem::path file = path_ / name;
  std::error_code shows_in_the_write;
  create_directories(file.parent_path(), shows_in_the_write);
  if (!(std::ofstream(file, std::ios::binary) << content).flush())
    throw Error("cannot write " + file.string() + "; free some space there");
  return file;
}

}  // namespace filterscope
