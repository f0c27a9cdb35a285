#include "media/byte_stream.hpp"

#include <fmt/core.h>

#include <vector>

#include "media/input/demuxer.hpp"
#include "media/names.hpp"

namespace filterscope {

class ByteStream::Reader {
 public:
  Reader(const std::string& address, std::stop_token stop, std::chrono::microseconds patience)
      : name(media::display_name(address)), stop_(std::move(stop)) {
    media::silence_ffmpeg();
    const AVIOInterruptCB interrupt{
        [](void* self) -> int { return static_cast<Reader*>(self)->stop_.stop_requested(); }, this};
    if (!media::is_url(address)) {
      local_.emplace(address, interrupt);
      return;
    }
    media::Options options;
    options.set("protocol_whitelist", "http,https,httpproxy,tcp,tls");
    options.set("rw_timeout", patience.count());
    AVIOContext* opened = nullptr;
    const int status =
        avio_open2(&opened, address.c_str(), AVIO_FLAG_READ, &interrupt, options.address());
    remote_.reset(opened);
    if (status < 0) {
      throw Error(fmt::format("cannot open '{}': {}; check the address and the server", name,
                              media::error_text(status)));
    }
  }

  AVIOContext* context() const { return local_ ? local_->context() : remote_.get(); }

  std::string name;
  std::vector<char> buffer = std::vector<char>(1 << 16);

 private:
  std::stop_token stop_;
  std::optional<media::LocalInput> local_;
  std::unique_ptr<AVIOContext, media::FreeWith<avio_closep>> remote_;
};

ByteStream::ByteStream(const std::string& address, std::stop_token stop,
                       std::chrono::seconds patience)
    : reader_(std::make_unique<Reader>(address, std::move(stop), patience)) {}

ByteStream::~ByteStream() = default;

const std::string& ByteStream::name() const {
  return reader_->name;
}

std::optional<std::int64_t> ByteStream::size() const {
  const std::int64_t bytes = avio_size(reader_->context());
  return bytes >= 0 ? std::optional(bytes) : std::nullopt;
}

std::string_view ByteStream::read() {
  std::vector<char>& buffer = reader_->buffer;
  AVIOContext* const context = reader_->context();
  const int count = avio_read_partial(context, reinterpret_cast<unsigned char*>(buffer.data()),
                                      static_cast<int>(buffer.size()));
  if (count == AVERROR_EOF) return {};
  media::check_av(count, fmt::format("read '{}'", name()));
  return {buffer.data(), static_cast<std::size_t>(count)};
}

bool is_live_address(const std::string& address) {
  std::error_code absent;
  if (address == "-") return !std::filesystem::is_regular_file("/dev/stdin", absent);
  return media::is_url(address) || std::filesystem::is_other(address, absent);
}

}  // namespace filterscope
