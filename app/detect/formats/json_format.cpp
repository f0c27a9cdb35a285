#include "detect/formats/json_format.hpp"

#include <fmt/core.h>

#include <array>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace filterscope::formats {
namespace {

constexpr std::string_view kUnknown = "this JSON is neither darknet's output nor COCO results";
constexpr std::string_view kWrongBbox = "bbox needs four numbers: left, top, width and height";

// A centre and a size, or in pixels a top left corner and a size, under the same keys.
void read_coordinates(JsonCursor& json, Box& box, bool in_pixels) {
  std::optional<double> x, y, width, height;
  json.members([&](std::string_view key) {
    if (key == "center_x") {
      x = json.number();
    } else if (key == "center_y") {
      y = json.number();
    } else if (key == "width") {
      width = json.number();
    } else if (key == "height") {
      height = json.number();
    } else {
      json.skip();
    }
  });
  if (!x || !y || !width || !height) {
    json.place().fail("a box needs center_x, center_y, width and height");
  }
  (in_pixels ? set_pixels : set_fractions)(box, *x, *y, *width, *height, json.place());
}

}  // namespace

struct JsonFormat::CocoResult {
  std::vector<double> bbox;
  int category = 1;
  std::optional<float> score;
  std::string image;
};

void JsonFormat::feed(std::string_view bytes) {
  pending_ += bytes;
  // Starting a huge record again for every piece would take quadratic time.
  constexpr std::size_t kHuge = 1 << 20;
  const auto is_too_long = [&] { return std::ssize(pending_) > kMaxRecordBytes; };
  if (tried_ < kHuge || pending_.size() > 4 * tried_ || is_too_long()) read_pending();
  if (is_too_long()) {
    Place{context_.file, line_}.fail(
        fmt::format("a record is past the limit of {} MB", kMaxRecordBytes >> 20));
  }
}

void JsonFormat::finish() {
  read_pending();
  const bool in_record = pending_.find('{') != std::string::npos;
  if (in_record && !has_records_)
    Place{context_.file, line_}.fail("it is cut off in its first record");
  if (in_record || in_list_) {
    context_.warn(
        fmt::format("{} is cut off; the records up to line {} are used", context_.file, line_));
  }
}

void JsonFormat::read_pending() {
  JsonCursor json(pending_, {context_.file, line_});
  std::size_t used = 0;
  try {
    while (true) {
      if (json.accept(in_list_ ? ']' : '[')) {
        in_list_ = !in_list_;
      } else if (json.peek() == '{') {
        context_.take(read_record(json));
        has_records_ = true;
      } else {
        json.place().fail(has_records_ ? "this JSON is damaged: a record belongs here" : kUnknown);
      }
      used = json.offset();
      line_ = json.place().line;
    }
  } catch (const JsonCursor::Cut&) {
    pending_.erase(0, used);
    tried_ = pending_.size();
  }
}

Record JsonFormat::read_record(JsonCursor& json) const {
  Record record;
  CocoResult coco;
  bool has_objects = false;
  json.members([&](std::string_view key) {
    if (json.is_null()) return;
    if (key == "frame_id") {
      record.frame = checked_whole(json.number(), 0, key, json.place());
    } else if (key == "filename" || key == "file_name") {
      record.file = json.string();
    } else if (key == "objects") {
      has_objects = true;
      json.elements([&] { add_box(record, read_object(json, record), json.place()); });
    } else if (key == "boxes_missing") {
      record.boxes_missing = json.number() != 0;
    } else if (key == "image_id") {
      coco.image = json.peek() == '"' ? json.string() : fmt::format("{:.0f}", json.number());
    } else if (key == "category_id") {
      coco.category = checked_whole(json.number(), 0, key, json.place());
    } else if (key == "bbox") {
      json.elements([&] {
        if (coco.bbox.size() == 4) json.place().fail(kWrongBbox);
        coco.bbox.push_back(json.number());
      });
    } else if (key == "score") {
      coco.score = checked_confidence(json.number(), json.place());
    } else if (key == "images" || key == "annotations") {
      json.place().fail(kUnknown);
    } else {
      json.skip();
    }
  });

  if (!coco.image.empty()) {
    add_coco_box(coco, record, json.place());
  } else if (!has_objects || (!record.frame && record.file.empty())) {
    json.place().fail(kUnknown);
  } else if (record.frame && !record.in_pixels) {
    --*record.frame;  // Only the dialect that uses pixels counts from 0.
  }
  return record;
}

Box JsonFormat::read_object(JsonCursor& json, Record& record) const {
  Box box;
  bool has_place = false;
  json.members([&](std::string_view key) {
    if (json.is_null()) return;
    if (key == "class_id") {
      box.class_id = checked_whole(json.number(), 0, key, json.place());
    } else if (key == "name") {
      box.name = checked_name(json.string(), json.place());
    } else if (key == "relative_coordinates" || key == "absolute_coordinates") {
      has_place = true;
      record.in_pixels = key.front() == 'a';
      read_coordinates(json, box, record.in_pixels);
    } else if (key == "confidence") {
      box.confidence = checked_confidence(json.number(), json.place());
    } else if (key == "track_id") {
      const int id = checked_whole(json.number(), -1, key, json.place());
      if (id >= 0) box.track_id = id;
    } else if (key == "spared") {
      box.is_spared = json.number() == 1;
    } else {
      json.skip();
    }
  });
  if (!has_place) json.place().fail("an object has no relative_coordinates");
  if (box.name.empty() || box.class_id < std::ssize(context_.names)) {
    box.name = name_of_class(context_.names, box.class_id);
  }
  return box;
}

void JsonFormat::add_coco_box(const CocoResult& result, Record& record, const Place& place) {
  if (result.bbox.size() != 4) place.fail(kWrongBbox);
  Box box{.class_id = result.category, .confidence = result.score};
  record.classes = Classes::coco;
  set_pixels(box, result.bbox[0], result.bbox[1], result.bbox[2], result.bbox[3], place);

  const std::optional<double> number = to_number(result.image);
  if (number && *number >= 0 && *number < INT32_MAX) record.frame = static_cast<int>(*number) - 1;
  if (record.file.empty()) record.file = result.image;
  record.boxes = {box};
  record.in_pixels = true;
  record.is_whole = false;
}

}  // namespace filterscope::formats
