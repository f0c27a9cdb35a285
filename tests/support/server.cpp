#include "tests/support/server.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <system_error>
#include <vector>

namespace filterscope::test {
namespace {

bool await(int socket, short events, const std::stop_token& stop) {
  for (pollfd wish{socket, events}; !stop.stop_requested();) {
    if (poll(&wish, 1, 20) > 0) return true;
  }
  return false;
}

}  // namespace

std::string Connection::read_request() const {
  std::string request;
  for (char byte = 0; !request.ends_with("\r\n\r\n"); request += byte) {
    if (!await(socket_, POLLIN, stop_) || recv(socket_, &byte, 1, 0) != 1) return "";
  }
  return request;
}

void Connection::send(std::string_view bytes) const {
  while (!bytes.empty() && await(socket_, POLLOUT, stop_)) {
    const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0) return;
    bytes.remove_prefix(sent);
  }
}

void Connection::stall() const {
  await(-1, 0, stop_);
}

Server::Server(std::function<void(const Connection&, int)> serve)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* const general = reinterpret_cast<sockaddr*>(&address);
  socklen_t length = sizeof address;
  if (bind(socket_, general, length) != 0 || listen(socket_, 8) != 0 ||
      getsockname(socket_, general, &length) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread([this, serve = std::move(serve)](const std::stop_token& stop) {
    std::vector<std::jthread> clients;
    while (await(socket_, POLLIN, stop)) {
      const int client = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC);
      clients.emplace_back([&, client, number = connections_++] {
        serve(Connection(client, stop), number);
        close(client);
      });
    }
  });
}

Server::~Server() {
  thread_ = {};
  close(socket_);
}

std::string Server::url(std::string_view scheme) const {
  return fmt::format("{}://127.0.0.1:{}", scheme, port_);
}

void serve_file(const Connection& client, std::string_view body) {
  client.read_request();
  client.send(fmt::format("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", body.size()));
  client.send(body);
}

}  // namespace filterscope::test
