#include "media/checksum.hpp"

#include <array>

#include "media/ffmpeg/av.hpp"

extern "C" {
#include <libavutil/hash.h>
}

namespace filterscope {

std::string sha256(std::string_view bytes) {
  AVHashContext* allocated = nullptr;
  media::check_av(av_hash_alloc(&allocated, "SHA256"), "compute a checksum");
  const std::unique_ptr<AVHashContext, media::FreeWith<av_hash_freep>> hash(allocated);
  av_hash_init(hash.get());
  av_hash_update(hash.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  std::array<std::uint8_t, 2 * AV_HASH_MAX_SIZE + 1> digits{};
  av_hash_final_hex(hash.get(), digits.data(), digits.size());
  return reinterpret_cast<const char*>(digits.data());
}

}  // namespace filterscope
