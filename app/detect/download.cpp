#include "detect/download.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "core/user_folder.hpp"
#include "media/byte_stream.hpp"
#include "media/checksum.hpp"
#include "media/output/partial_file.hpp"

namespace filterscope {
namespace {

namespace fs = std::filesystem;

// Stops once there is more than there should be.
std::string read_whole(const std::string& address, std::int64_t expected, const Note& progress,
                       const std::stop_token& stop) {
  ByteStream stream(address, stop, std::chrono::seconds(15));
  std::string content;
  for (std::string_view bytes;
       std::ssize(content) <= expected && !(bytes = stream.read()).empty();) {
    const std::int64_t quarters_before = 4 * std::ssize(content) / expected;
    content += bytes;
    const std::int64_t quarters = std::min<std::int64_t>(4 * std::ssize(content) / expected, 4);
    if (progress && quarters > quarters_before)
      progress(fmt::format("downloaded {}%", 25 * quarters));
  }
  return content;
}

std::string on_hugging_face(std::string_view path) {
  const char* const mirror = std::getenv("HF_ENDPOINT");
  return fmt::format(
      "{}/{}", mirror != nullptr && *mirror != '\0' ? mirror : "https://huggingface.co", path);
}

}  // namespace

CachedFile face_model() {
  const std::string name = "face_detection_yunet_2023mar.onnx";
  return {on_hugging_face("opencv/face_detection_yunet/resolve/main/" + name),
          "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4", 232'589,
          user_folder("XDG_CACHE_HOME", ".cache") / name};
}

CachedFile person_model() {
  return {on_hugging_face("onnx-community/mediapipe_selfie_segmentation/resolve/"
                          "be49485c8e027524be38591817fc5cd31bd9d00e/onnx/model.onnx"),
          "3241ac4ad8aa35bdaf33946776db29f7c283a413aa0b0dacb9483594b4531aad", 462'352,
          user_folder("XDG_CACHE_HOME", ".cache") / "mediapipe_selfie_segmentation.onnx"};
}

fs::path fetch(const CachedFile& file, const Note& progress, const std::stop_token& stop) {
  std::error_code absent;
  if (fs::exists(file.path, absent)) {
    if (sha256(read_whole(file.path, file.bytes, nullptr, stop)) == file.sha256) return file.path;
    throw Error(fmt::format("{} has the wrong checksum; delete it, and it is downloaded again",
                            file.path.string()));
  }
  const std::string remedy = fmt::format("get {} and save it as {}", file.url, file.path.string());
  if (progress) progress(fmt::format("downloading {} ({} kB)", file.url, file.bytes / 1000));
  std::string content;
  try {
    content = read_whole(file.url, file.bytes, progress, stop);
  } catch (const Error& error) {
    throw Error(fmt::format("the download failed ({}); {}", error.what(), remedy));
  }
  if (sha256(content) != file.sha256) throw Error("the download has the wrong checksum; " + remedy);

  save_file(file.path, content);
  return file.path;
}

}  // namespace filterscope
