#include "backend/user_kernel/wire.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace filterscope::user_kernel {
namespace {

// Repeats `move(bytes, size)`, which is a send or a receive, until all have gone or come.
template <typename Byte, typename Move>
bool transfer(pollfd wish, Byte* bytes, std::size_t size, const WaitLimit& wait_limit, Move move) {
  const int slice_ms = wait_limit.is_endless() ? -1 : 10;
  while (size > 0) {
    if (poll(&wish, 1, slice_ms) <= 0) {
      if (wait_limit.is_reached()) return false;
      continue;
    }
    const ssize_t moved = move(bytes, size);
    if (moved < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (moved <= 0) return false;
    bytes += moved;
    size -= moved;
  }
  return true;
}

}  // namespace

std::string packed_rows(ConstImageView picture) {
  std::string bytes;
  bytes.reserve(sizeof(Rgba) * picture.width * picture.height);
  for (int y = 0; y < picture.height; ++y)
    bytes.append(reinterpret_cast<const char*>(picture.row(y)), sizeof(Rgba) * picture.width);
  return bytes;
}

ConstByteView rows_in(const std::string& bytes, Size size) {
  const int row_bytes = size.width * static_cast<int>(sizeof(Rgba));
  return {reinterpret_cast<const std::byte*>(bytes.data()), row_bytes, size.height, row_bytes};
}

void append(Message& message, const Build& build) {
  message.insert(message.end(), {packed(build.kind), build.log, build.binary, build.checked});
  for (const Pass& pass : build.passes) {
    message.insert(message.end(), {pass.entry, pass.symbol, packed(pass.signature)});
  }
}

Build build_in(std::span<const std::string> parts) {
  Build build{unpacked<BackendKind>(parts[0]), parts[1], parts[2], parts[3]};
  for (parts = parts.subspan(4); !parts.empty(); parts = parts.subspan(3)) {
    build.passes.push_back({parts[0], parts[1], unpacked<Signature>(parts[2])});
  }
  return build;
}

MessageSocket::~MessageSocket() {
  close(socket_);
}

bool MessageSocket::send(const Message& message, const WaitLimit& wait_limit) const {
  const auto put = [&](const std::string& text) {
    return transfer({socket_, POLLOUT}, text.data(), text.size(), wait_limit,
                    [&](const char* bytes, std::size_t size) {
                      return ::send(socket_, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);
                    });
  };
  bool is_sent = put(packed(message.size()));
  for (const std::string& part : message)
    is_sent = is_sent && put(packed(part.size())) && put(part);
  return is_sent;
}

std::optional<Message> MessageSocket::receive(const WaitLimit& wait_limit) const {
  const auto get = [&](void* into, std::size_t count) {
    return transfer(
        {socket_, POLLIN}, static_cast<char*>(into), count, wait_limit,
        [&](char* bytes, std::size_t size) { return recv(socket_, bytes, size, MSG_DONTWAIT); });
  };
  std::size_t size = 0;
  if (!get(&size, sizeof size)) return std::nullopt;
  Message message(size);
  for (std::string& part : message) {
    if (!get(&size, sizeof size)) return std::nullopt;
    part.resize(size);
    if (!get(part.data(), size)) return std::nullopt;
  }
  return message;
}

}  // namespace filterscope::user_kernel
