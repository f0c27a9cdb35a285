// FFmpeg's encoder of TIFF embeds no ICC profile, so LibTIFF writes it.
#include <sys/mman.h>
#include <tiffio.h>
#include <unistd.h>

#include <vector>

#include "core/error.hpp"
#include "media/image/image_file.hpp"

namespace filterscope::media {

std::string encode_tiff(const Image& image, Alpha alpha, const std::string& icc_profile) {
  const auto check = [](bool went_well) {
    if (!went_well) throw Error("cannot encode a TIFF: memory is short");
  };
  // LibTIFF seeks as it writes, and the target may be a pipe.
  const int file = memfd_create("tiff", MFD_CLOEXEC);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFFdOpen(file, "", "w"), TIFFClose);
  check(tiff != nullptr);
  const auto set = [&](ttag_t tag, auto... values) { TIFFSetField(tiff.get(), tag, values...); };
  const int samples = alpha == Alpha::opaque ? 3 : 4;
  const std::uint16_t extra = EXTRASAMPLE_UNASSALPHA;
  set(TIFFTAG_IMAGEWIDTH, image.size().width);
  set(TIFFTAG_IMAGELENGTH, image.size().height);
  set(TIFFTAG_BITSPERSAMPLE, image.format().is_deep() ? 16 : 8);
  set(TIFFTAG_SAMPLESPERPIXEL, samples);
  set(TIFFTAG_EXTRASAMPLES, samples - 3, &extra);
  set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  set(TIFFTAG_ROWSPERSTRIP, 32);
  if (!icc_profile.empty())
    set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(icc_profile.size()), icc_profile.data());

  image.format().visit([&]<typename Pixel>(Pixel) {
    const View<const Pixel> pixels = image.view<Pixel>();
    std::vector<typename Pixel::Sample> row;
    for (int y = 0; y < pixels.height; ++y) {
      row.clear();
      for (const Pixel pixel : std::span(pixels.row(y), pixels.width)) {
        row.insert(row.end(), {pixel.r, pixel.g, pixel.b});
        if (samples == 4) row.push_back(pixel.a);
      }
      check(TIFFWriteScanline(tiff.get(), row.data(), y, 0) == 1);
    }
  });
  check(TIFFFlush(tiff.get()) == 1);
  std::string bytes(lseek(file, 0, SEEK_END), '\0');
  check(pread(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return bytes;
}

}  // namespace filterscope::media
