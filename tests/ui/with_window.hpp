#pragma once

#include <fmt/core.h>

#include "tests/support/program.hpp"
#include "tests/ui/desktop.hpp"

namespace filterscope::test {

// The real program in a real window of 1440x860. The places of its controls are written here once.
class WithWindow : public ProgramOnBackend {
 protected:
  struct Spot {
    int x, y;
  };
  static constexpr Spot kMiddle{550, 417};  // Of a video, whose 4:3 picture is 995x746.
  static constexpr Spot kFirstSwitch{1134, 110}, kFirstTitle{1230, 110}, kFirstReset{1378, 110},
      kFirstRemove{1406, 110};
  static constexpr Spot kBoxesTab{1230, 68}, kMeasureTab{1310, 68}, kDeviceTab{1390, 68};
  static constexpr int kSliderLeft = 1122, kSliderRight = 1418;
  static constexpr int row(int index) { return 142 + 32 * index; }  // Of the first card.
  static constexpr int kSeekLeft = 156, kSeekY = 812;

  static constexpr Rgba kRed{255, 0, 0, 255}, kBlue{0, 0, 255, 255}, kGrayOfRed{76, 76, 76, 255};

  Command on_desktop(Words arguments) const {
    Command call = command(std::move(arguments));
    call.environment.insert(call.environment.end(),
                            {"DISPLAY=" + desktop_.name(), "FILTERSCOPE_SCALE=" + scale_});
    return call;
  }

  void launch(Words arguments) {
    program_.emplace(on_desktop(std::move(arguments)));
    const auto is_drawn = [&] {
      return desktop_.has_window() && pixel({600, 4}) == Rgba{24, 25, 29, 255};
    };
    ASSERT_TRUE(eventually(is_drawn)) << program_->err_so_far();
    desktop_.act("mousemove 901 21 mousemove 900 20");
  }

  Outcome quit() {
    desktop_.act("key ctrl+q");
    return program_->wait();
  }

  void click(Spot spot) const {
    desktop_.act(fmt::format("mousemove {} {} click 1", spot.x, spot.y));
  }
  void drag(Spot from, Spot to) const {
    desktop_.act(fmt::format("mousemove {} {} mousedown 1 mousemove {} {} mouseup 1", from.x,
                             from.y, to.x, to.y));
  }
  // Opens a dialog with a key, and answers it once it is there.
  void answer(const std::string& key, const std::string& name) {
    constexpr Spot kDialog{720, 178};
    constexpr Rgba kItsColour{42, 44, 51, 255};
    ASSERT_TRUE(eventually([&] { return pixel(kDialog) != kItsColour; }))
        << "the last one is still there";
    desktop_.act("key " + key);
    ASSERT_TRUE(shows(kDialog, kItsColour));
    desktop_.type(name);
  }

  Rgba pixel(Spot spot) const { return desktop_.grab(spot.x, spot.y, {1, 1}).view()(0, 0); }
  testing::AssertionResult shows(Spot spot, Rgba colour, int levels = 2) const {
    const auto is_there = [&] {
      return within(levels, desktop_.grab(spot.x, spot.y, {1, 1}),
                    reference::flat_picture({1, 1}, colour));
    };
    eventually([&] { return static_cast<bool>(is_there()); }, std::chrono::seconds(30));
    return is_there();
  }

  // 64x48: red on the left, and blue on the right.
  void make_halves(const std::string& name, const std::string& frames = "1") const {
    Words options{"-frames:v", frames};
    if (name.ends_with(".mkv")) options.insert(options.end(), {"-c:v", "ffv1"});
    make(name, "nullsrc=s=64x48,format=gbrp,geq=r='255*lt(X,32)':g=0:b='255*gte(X,32)'", options);
  }

  std::string scale_ = "1";
  Desktop desktop_;
  std::optional<Process> program_;
};

}  // namespace filterscope::test
