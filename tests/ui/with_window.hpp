#pragma once

#include <fmt/core.h>

#include <fstream>
#include <thread>

#include "tests/support/program.hpp"
#include "tests/ui/desktop.hpp"

namespace filterscope::test {

// The real program in a real window of 1440x860. Tests find its controls by label.
class WithWindow : public ProgramOnBackend {
 protected:
  struct ScreenPoint {
    int x, y;
  };
  static constexpr ScreenPoint kMiddle{550, 417};  // Of a video, whose 4:3 picture is 995x746.

  static constexpr Rgba kRed{255, 0, 0, 255}, kBlue{0, 0, 255, 255}, kGrayOfRed{76, 76, 76, 255};

  Command on_desktop(Words arguments) const {
    Command call = command(std::move(arguments));
    call.environment.insert(call.environment.end(),
                            {"DISPLAY=" + desktop_.name(), "FILTERSCOPE_SCALE=" + scale_,
                             "FILTERSCOPE_CONTROLS=" + controls_file()});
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

  // The first control with this label, once there is one. `along` is a fraction of its width.
  ScreenPoint control(const std::string& label, double along = 0.5) const {
    ScreenPoint found{};
    const auto is_listed = [&] {
      std::ifstream lines(controls_file());
      std::string name;
      for (int x = 0, y = 0, width = 0, height = 0;
           lines >> x >> y >> width >> height && std::getline(lines, name);) {
        found = {x + static_cast<int>(along * (width - 1)), y + height / 2};
        if (name == " " + label) return true;
      }
      return false;
    };
    // A menu or a dialog takes a frame or two to find its size and its place.
    const auto has_settled = [&] {
      if (!is_listed()) return false;
      const ScreenPoint before = found;
      std::this_thread::sleep_for(std::chrono::milliseconds(150));
      return is_listed() && found.x == before.x && found.y == before.y;
    };
    EXPECT_TRUE(eventually(has_settled)) << "no control is labelled " << label;
    return found;
  }

  void click_on(const std::string& label) const { click(control(label)); }
  void click(ScreenPoint spot) const {
    desktop_.act(fmt::format("mousemove {} {} click 1", spot.x, spot.y));
  }
  void drag(ScreenPoint from, ScreenPoint to) const {
    desktop_.act(fmt::format("mousemove {} {} mousedown 1 mousemove {} {} mouseup 1", from.x,
                             from.y, to.x, to.y));
  }
  // Opens a dialog with a key, and answers it once it is there.
  void answer(const std::string& key, const std::string& name) {
    constexpr ScreenPoint kDialog{720, 178};
    constexpr Rgba kItsColour{42, 44, 51, 255};
    ASSERT_TRUE(eventually([&] { return pixel(kDialog) != kItsColour; }))
        << "the last one is still there";
    desktop_.act("key " + key);
    ASSERT_TRUE(shows(kDialog, kItsColour));
    desktop_.type(name);
  }

  Rgba pixel(ScreenPoint spot) const { return desktop_.grab(spot.x, spot.y, {1, 1}).view()(0, 0); }
  testing::AssertionResult shows(ScreenPoint spot, Rgba colour, int levels = 2) const {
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

  std::string controls_file() const { return controls_folder_ / "controls"; }

  TempDir controls_folder_;
  std::string scale_ = "1";
  Desktop desktop_;
  std::optional<Process> program_;
};

}  // namespace filterscope::test
