#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <memory>

#include "media/descriptor.hpp"

namespace filterscope::media {

struct Unmap {
  std::size_t length = 0;
  void operator()(std::uint8_t* address) const { munmap(address, length); }
};

using Mapping = std::unique_ptr<std::uint8_t, Unmap>;

// Null if it failed, with the cause in errno.
inline Mapping map_shared(const Descriptor& file, std::size_t length, int protection,
                          off_t offset = 0) {
  void* const address = mmap(nullptr, length, protection, MAP_SHARED, file.get(), offset);
  return {address == MAP_FAILED ? nullptr : static_cast<std::uint8_t*>(address), Unmap{length}};
}

}  // namespace filterscope::media
