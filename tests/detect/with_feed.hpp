#pragma once

#include <fmt/core.h>

#include "detect/box_feed.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace filterscope::test {

class WithFeed : public testing::Test {
 protected:
  static constexpr Size kFrame{200, 100};
  static inline const SourceInfo kVideo{.name = "clip.mp4"};
  static inline const SourceInfo kImages{.name = "pictures", .has_file_names = true};

  BoxFeed& open(std::string_view text, const SourceInfo& source = kVideo, BoxRequest request = {}) {
    request.from = folder_ / "boxes.txt";
    write_file(request.from, text);
    return feed_.emplace(request, source);
  }

  // "name:class left,top,width,height confidence #track", in pixels, with "; " between boxes.
  std::string at(std::int64_t frame, std::string_view file = "") {
    std::string text;
    for (const Box& box : feed_->annotations({frame, file, kFrame}).boxes) {
      text += fmt::format("{}{}:{} {:.4g},{:.4g},{:.4g},{:.4g}", text.empty() ? "" : "; ", box.name,
                          box.class_id, rounded((box.center_x - box.width / 2) * kFrame.width),
                          rounded((box.center_y - box.height / 2) * kFrame.height),
                          box.width * kFrame.width, box.height * kFrame.height);
      if (box.confidence) text += fmt::format(" {:.3g}", *box.confidence);
      if (box.track_id) text += fmt::format(" #{}", *box.track_id);
    }
    return text;
  }

  std::string error_in(std::string_view text) {
    return error_of([&] { open(text); });
  }

  static std::string record(int frame_id, const std::string& more = "") {
    return fmt::format(
        "{{\n \"frame_id\":{}, \n{} \"objects\": [ \n  {{\"class_id\":16, \"name\":\"dog\", "
        R"("relative_coordinates":{{"center_x":0.500000, "center_y":0.400000, "width":0.200000, )"
        "\"height\":0.300000}}, \"confidence\":0.870000}}\n ] \n}}",
        frame_id, more);
  }
  static constexpr const char* kDog = "dog:16 80,25,40,30 0.87";

  TempDir folder_;
  std::optional<BoxFeed> feed_;

 private:
  static double rounded(double pixels) { return std::round(pixels * 100) / 100 + 0.0; }
};

}  // namespace filterscope::test
