#pragma once

#include <filesystem>

#include "media/descriptor.hpp"

namespace filterscope {

// Makes processes take turns to read, change and replace a file. The lock is on the file's folder,
// since replacing a file would discard a lock on it. It is advisory, and does nothing on a file
// system that has no locks.
class FolderLock {
 public:
  // Makes the folder if need be, and waits for the lock.
  explicit FolderLock(const std::filesystem::path& folder);

 private:
  media::Descriptor folder_;
};

}  // namespace filterscope
