#include "media/output/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

namespace filterscope {

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code reported_on_writing;
  std::filesystem::create_directories(folder, reported_on_writing);
  folder_ = media::Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (folder_ && flock(folder_.get(), LOCK_EX) != 0 && errno == EINTR) continue;
}

}  // namespace filterscope
