#include "media/descriptor.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

namespace filterscope::media {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool Descriptor::await_input() const {
  constexpr int kMilliseconds = 50;
  pollfd wish{.fd = number_, .events = POLLIN};
  return poll(&wish, 1, kMilliseconds) > 0;
}

int write_all(int descriptor, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(written);
    } else if (errno != EINTR) {
      return -errno;
    }
  }
  return 0;
}

}  // namespace filterscope::media
