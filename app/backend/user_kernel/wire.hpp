// Messages between this program and a copy of it.
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <type_traits>
#include <vector>

#include "backend/user_kernel/build.hpp"
#include "core/frame.hpp"

namespace filterscope::user_kernel {

using Message = std::vector<std::string>;

template <typename Plain>
std::string packed(const Plain& value) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename Plain>
Plain unpacked(const std::string& bytes) {
  Plain value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

template <typename Plain>
std::string packed_list(const std::vector<Plain>& values) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Plain)};
}

template <typename Plain>
std::vector<Plain> unpacked_list(const std::string& bytes) {
  std::vector<Plain> values(bytes.size() / sizeof(Plain));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(Plain));
  return values;
}

// The rows of a picture on the host, with no gaps between them.
std::string packed_rows(ConstImageView picture);
ConstByteView rows_in(const std::string& bytes, Size size);

// A build takes up the rest of a message.
void append(Message& message, const Build& build);
Build build_in(std::span<const std::string> parts);

// When a wait gives up.
struct WaitLimit {
  Clock::time_point deadline = Clock::time_point::max();
  std::stop_token stop;

  bool is_endless() const { return deadline == Clock::time_point::max() && !stop.stop_possible(); }
  bool is_reached() const { return stop.stop_requested() || Clock::now() > deadline; }
};

// One end of a pair of sockets, which it owns. A call fails if the other end has closed, or at
// its deadline.
class MessageSocket {
 public:
  explicit MessageSocket(int socket) : socket_(socket) {}
  MessageSocket(const MessageSocket&) = delete;
  MessageSocket& operator=(const MessageSocket&) = delete;
  ~MessageSocket();

  int socket() const { return socket_; }
  bool send(const Message& message, const WaitLimit& wait_limit = {}) const;
  std::optional<Message> receive(const WaitLimit& wait_limit = {}) const;

 private:
  int socket_;
};

}  // namespace filterscope::user_kernel
