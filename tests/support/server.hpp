#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>
#include <thread>

namespace filterscope::test {

// A server's end of one connection.
class Connection {
 public:
  Connection(int socket, std::stop_token stop) : socket_(socket), stop_(std::move(stop)) {}

  // Up to a blank line; empty once the client or the server has gone.
  std::string read_request() const;
  // It gives up once the client has gone or the server ends.
  void send(std::string_view bytes) const;
  // Says nothing until the server ends.
  void stall() const;

 private:
  int socket_;
  std::stop_token stop_;
};

// Listens on a free port of the loopback interface, and serves each connection on a thread.
class Server {
 public:
  // `serve` also gets the connection's number, from 0.
  explicit Server(std::function<void(const Connection&, int)> serve);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  std::string url(std::string_view scheme = "http") const;
  int connections() const { return connections_; }

 private:
  int socket_;
  int port_ = 0;
  std::atomic<int> connections_ = 0;
  std::jthread thread_;
};

// Answers a request with a whole body.
void serve_file(const Connection& client, std::string_view body);

}  // namespace filterscope::test
