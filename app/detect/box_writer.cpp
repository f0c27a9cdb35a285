#include "detect/box_writer.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <utility>

#include "media/names.hpp"

namespace filterscope {
namespace {

// A tab becomes \u0009, since the reader takes \t for a part of a Windows path, as darknet means
// it.
std::string quoted(std::string_view text) {
  std::string result;
  const std::string json =
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  constexpr std::string_view kLetters = "bfnrt", kMeanings = "\b\f\n\r\t";
  for (std::size_t at = 0; at < json.size(); ++at) {
    result += json[at];
    if (json[at] != '\\') continue;
    const std::size_t letter = kLetters.find(json[++at]);
    result += letter == std::string_view::npos ? json.substr(at, 1)
                                               : fmt::format("u{:04x}", int{kMeanings[letter]});
  }
  return result;
}

std::string mot_rows(const FrameKey& frame, std::span<const Box> boxes) {
  const StoredPicture picture = frame.stored_picture();
  const double width = picture.size.width, height = picture.size.height;
  // Three decimals are read as version 1, which counts square pixels.
  const int decimals = picture.shown.size == frame.size ? 3 : 4;
  std::string text;
  for (const Box& shown : boxes) {
    if (shown.is_spared) continue;  // MOT cannot mark it.
    const Box box = stored_from_shown(shown, picture);
    text += fmt::format("{0},{1},{2:.{7}f},{3:.{7}f},{4:.{7}f},{5:.{7}f},{6},-1,-1,-1\n",
                        frame.index + 1, box.track_id.value_or(-1),
                        (box.center_x - box.width / 2.0) * width + 1,
                        (box.center_y - box.height / 2.0) * height + 1, box.width * width,
                        box.height * height, box.confidence.value_or(-1), decimals);
  }
  return text;
}

}  // namespace

std::string json_record(const FrameKey& frame, std::span<const Box> boxes, bool boxes_missing) {
  std::string text = fmt::format("{{\n \"frame_id\":{},\n", frame.index + 1);
  if (!frame.file_name.empty()) text += fmt::format(" \"filename\":{},\n", quoted(frame.file_name));
  if (boxes_missing) text += " \"boxes_missing\":1,\n";
  text += " \"objects\": [";
  for (const Box& shown : boxes) {
    const Box box = stored_from_shown(shown, frame.stored_picture());
    text += fmt::format(
        R"({}{{"class_id":{}, "name":{}, "relative_coordinates":{{"center_x":{}, "center_y":{}, )"
        R"("width":{}, "height":{}}})",
        &shown == boxes.data() ? "\n  " : ",\n  ", box.class_id, quoted(std::string_view(box.name)),
        box.center_x, box.center_y, box.width, box.height);
    if (box.confidence) text += fmt::format(", \"confidence\":{}", *box.confidence);
    if (box.track_id) text += fmt::format(", \"track_id\":{}", *box.track_id);
    if (box.is_spared) text += ", \"spared\":1";
    text += '}';
  }
  return text + "\n ]\n}";
}

BoxWriter::BoxWriter(const std::string& path, bool overwrite)
    : is_mot_(media::extension_of(path) == ".txt"),
      file_(path == "-" ? "/dev/stdout" : path, overwrite) {}

void BoxWriter::write(const FrameKey& frame, std::span<const Box> boxes, bool boxes_missing) {
  const bool is_first = !std::exchange(has_records_, true);
  file_.write(is_mot_ ? mot_rows(frame, boxes)
                      : (is_first ? "[\n" : ",\n") + json_record(frame, boxes, boxes_missing));
  file_.keep();
}

void BoxWriter::finish() {
  if (!is_mot_) file_.write(has_records_ ? "\n]\n" : "[]\n");
  file_.commit();
}

}  // namespace filterscope
