#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace filterscope {

// The bytes of a file, a pipe or an HTTP address. Its functions throw Error, soon after a stop too.
class ByteStream {
 public:
  // `address` is "-" for standard input. A server may be silent for `patience`, or with 0 for ever.
  ByteStream(const std::string& address, std::stop_token stop, std::chrono::seconds patience = {});
  ~ByteStream();

  // As people know it.
  const std::string& name() const;
  // Where that is known.
  std::optional<std::int64_t> size() const;
  // Waits for some bytes, which last until the next call. Empty at the end.
  std::string_view read();

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

// Whether reading this address may have to wait for another program.
bool is_live_address(const std::string& address);

}  // namespace filterscope
