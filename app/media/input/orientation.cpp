#include "media/input/orientation.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "media/ffmpeg/versions.hpp"

namespace filterscope::media {
namespace {

// The matrix takes (x, y) to (a x + c y, b x + d y). Its angle alone would lose the mirror images.
Orientation from_display_matrix(std::span<const std::uint8_t> bytes) {
  std::array<std::int32_t, 9> matrix{};
  if (bytes.size() < sizeof matrix) return {};
  std::memcpy(matrix.data(), bytes.data(), sizeof matrix);
  const double a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
  if (std::abs(b) > std::abs(a)) return {true, c < 0, b < 0};
  return {false, a < 0, d < 0};
}

// FFmpeg reads a PNG's eXIf chunk only from version 8.
Orientation from_png(const Demuxer& png) {
  constexpr int kSignature = 8, kChunkHead = 8, kChecksum = 4, kMostExifBytes = 0xFFFE;
  for (std::int64_t at = kSignature;;) {
    const std::string head = png.bytes_at(at, kChunkHead);
    if (head.size() < kChunkHead || head.ends_with("IEND") || head[4] == 0) return {};
    const std::int64_t size = AV_RB32(head.data());
    at += kChunkHead + size + kChecksum;
    if (!head.ends_with("eXIf")) continue;
    const std::string bytes =
        std::string("Exif\0\0", 6) +
        png.bytes_at(at - kChecksum - size,
                     static_cast<int>(std::min<std::int64_t>(size, kMostExifBytes)));
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        allocated(exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()),
                                          bytes.size())),
        exif_data_unref);
    const ExifEntry* const entry =
        exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->size < 2) return {};
    return orientation_from_exif(exif_get_short(entry->data, exif_data_get_byte_order(exif.get())));
  }
}

}  // namespace

Orientation orientation_from_exif(long number) {
  if (number < 1 || number > 8) return {};
  const long corner = (number - 1) % 4;
  return {number > 4, corner == 1 || corner == 2, corner >= 2};
}

Orientation orientation_of(const Demuxer& demuxer) {
  const AVStream& stream = demuxer.video();
  if (demuxer.holds_images() && stream.codecpar->codec_id == AV_CODEC_ID_PNG)
    return from_png(demuxer);
  return from_display_matrix(side_data_of(stream, AV_PKT_DATA_DISPLAYMATRIX));
}

std::optional<Orientation> orientation_of(const AVFrame& frame) {
  if (const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX)) {
    return from_display_matrix({side->data, side->size});
  }
  if (const AVDictionaryEntry* tag = av_dict_get(frame.metadata, "Orientation", nullptr, 0)) {
    return orientation_from_exif(std::strtol(tag->value, nullptr, 10));
  }
  return {};
}

}  // namespace filterscope::media
