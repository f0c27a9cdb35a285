#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "media/icc_profile.hpp"
#include "media/image/image_file.hpp"
#include "media/names.hpp"
#include "media/output/encoder.hpp"
#include "media/output/output_converter.hpp"
#include "media/output/partial_file.hpp"
#include "media/output/sinks.hpp"

namespace filterscope {
namespace media {
namespace {

namespace fs = std::filesystem;

bool is_tiff(std::string_view extension) {
  return extension == ".tif" || extension == ".tiff";
}

Layout png_layout(const Image& image, Alpha alpha) {
  const bool is_opaque = alpha == Alpha::opaque;
  if (image.format().is_deep())
    return {image.size(), is_opaque ? AV_PIX_FMT_RGB48BE : AV_PIX_FMT_RGBA64BE};
  return {image.size(), is_opaque ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_RGBA};
}

Layout jpeg_layout(const Image& image, int quality) {
  constexpr int kFullChromaFrom = 90;
  return {image.size(), quality >= kFullChromaFrom ? AV_PIX_FMT_YUVJ444P : AV_PIX_FMT_YUVJ420P,
          AVCOL_SPC_BT470BG, AVCOL_RANGE_JPEG, AVCHROMA_LOC_CENTER};
}

void encode_image(const Image& image, Alpha alpha, int quality, const Note& note, PartialFile& file,
                  std::string_view extension) {
  const std::string profile = image.format().colours ? icc_bytes_of(*image.format().colours) : "";
  if (is_tiff(extension)) {
    const std::string bytes = encode_tiff(image, alpha, profile);
    return file.write({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  }
  const bool is_png = extension == ".png";
  const Layout layout = is_png ? png_layout(image, alpha) : jpeg_layout(image, quality);
  const OwnedFrame frame = OutputConverter(layout, note).fit(image, alpha);
  if (!profile.empty()) std::ranges::copy(profile, add_icc_profile(*frame, profile.size()));

  Encoder encoder(is_png ? "png" : "mjpeg");
  encoder.describe_pictures(layout, {1, 25});
  encoder.settings().thread_count = 1;
  Options options;
  if (is_png) {
    options.set("pred", "paeth");
    options.set("compression_level", 3);
  } else {
    encoder.settings().flags |= AV_CODEC_FLAG_QSCALE;
    encoder.settings().sample_aspect_ratio = {1, 1};
    options.set("qmin", 1);
    frame->quality = static_cast<int>(FF_QP2LAMBDA * std::pow(31, 1 - quality / 100.0));
  }
  encoder.open(options);
  for (const AVFrame* each : {frame.get(), static_cast<AVFrame*>(nullptr)}) {
    encoder.encode(each, [&](AVPacket& packet) {
      file.write({packet.data, static_cast<std::size_t>(packet.size)});
    });
  }
}

class ImageSink final : public HostSink {
 public:
  ImageSink(SinkRequest request, TargetName name)
      : request_(std::move(request)), name_(std::move(name)) {
    if (name_.is_numbered()) prepare_folder();
    next_.emplace(name_.path(), request_.overwrite);
  }

  ~ImageSink() override {
    if (frames_ == 0 || earlier_.upper_bound(frames_) == earlier_.end() || !request_.note) return;
    request_.note(
        fmt::format("the images after {} are from an earlier run", name_.path(frames_).string()));
  }

  SinkFormats formats() const override { return image_formats(name_.path()); }

  void write(const Frame& frame) override {
    const fs::path path = name_.path(++frames_);
    if (!next_) next_.emplace(path, request_.overwrite);
    encode_image(*frame.image, frame.alpha, request_.quality.value_or(kUsualQuality),
                 frames_ == 1 ? request_.note : nullptr, *next_, extension_of(path));
    next_->commit();
    next_.reset();
  }

  void finish() override {
    if (frames_ == 0)
      throw Error(fmt::format("no frame came, so {} is not written", request_.target));
    set_earlier_images_aside();
  }

 private:
  // A file in the way is found now, and not after an hour's work.
  void prepare_folder() {
    const fs::path folder = name_.path().parent_path();
    std::error_code reported_on_writing;
    fs::create_directories(folder, reported_on_writing);
    for (const auto& entry : fs::directory_iterator(folder / ".", reported_on_writing)) {
      const auto number = name_.number_of(entry.path().filename());
      if (!number) continue;
      check_replaceable(name_.path(*number), request_.overwrite, request_.inputs);
      earlier_.insert(*number);
    }
  }

  // The rest of a longer run would pass for part of this one, and may show what this one hides.
  void set_earlier_images_aside() {
    earlier_.erase(earlier_.lower_bound(1), earlier_.upper_bound(frames_));
    if (earlier_.empty()) return;
    fs::path aside = name_.path().parent_path() / "earlier";
    for (int count = 2; fs::exists(aside); ++count)
      aside.replace_filename(fmt::format("earlier-{}", count));
    fs::create_directory(aside);
    for (const std::int64_t number : earlier_)
      fs::rename(name_.path(number), aside / name_.path(number).filename());
    if (request_.note)
      request_.note(fmt::format("{} images of an earlier, longer run are moved to {}",
                                earlier_.size(), aside.string()));
    earlier_.clear();
  }

  SinkRequest request_;
  TargetName name_;
  std::optional<PartialFile> next_;
  std::set<std::int64_t> earlier_;  // The numbers that were taken before this run.
  std::int64_t frames_ = 0;
};

}  // namespace

bool is_image_format(std::string_view extension) {
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg" || is_tiff(extension);
}

std::unique_ptr<Sink> open_images(const SinkRequest& request, const TargetName& name) {
  if (!name.is_numbered() && request.source.kind != SourceKind::still && request.frame_limit != 1) {
    throw UsageError(fmt::format(
        "{} holds one image, and the source has more; add --frames 1, or number them as in %04d{}",
        request.target, extension_of(name.path())));
  }
  return std::make_unique<ImageSink>(request, name);
}

}  // namespace media

void check_image_name(const std::string& path) {
  if (media::is_image_format(media::extension_of(path))) return;
  throw UsageError(fmt::format("cannot save an image as '{}'; end it in .png, .jpg or .tif", path));
}

SinkFormats image_formats(const std::string& path) {
  return {.most_bits = media::extension_of(path).starts_with(".jp") ? 8 : 16,
          .holds_icc_profile = true,
          .may_vary = true};
}

void save_image(const Image& image, Alpha alpha, const std::string& path, bool overwrite) {
  check_image_name(path);
  PartialFile file(path, overwrite);
  media::encode_image(image, alpha, media::kUsualQuality, nullptr, file, media::extension_of(path));
  file.commit();
}

}  // namespace filterscope
