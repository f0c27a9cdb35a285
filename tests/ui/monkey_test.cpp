// Random input to the real window. docs/testing.md says how to make it longer or different.
#include <array>
#include <random>

#include "detect/download.hpp"
#include "tests/support/knob.hpp"
#include "tests/ui/window_manager.hpp"
#include "tests/ui/with_window.hpp"

namespace filterscope::test {
namespace {

namespace fs = std::filesystem;

// Small windows draw quickly under a sanitizer. The first opens, and the last is the smallest.
constexpr std::array<Size, 4> kSizes{{{1440, 860}, {1150, 640}, {901, 803}, {800, 480}}};

class Monkey : public WithWindow {
 protected:
  struct Move {
    const char* name;
    std::function<void()> make;
  };

  // The folders above the monkey's must stay empty, which shows that it never left.
  static constexpr const char* kCage = "a/b/c/d/e/f";

  std::string caged(const std::string& name) const { return kCage + ("/" + name); }

  void furnish() {
    fs::create_directories(path(caged("stills")));
    make_clip(caged("clip.mp4"));
    make(caged("odd.mkv"), "testsrc=s=97x33:d=2",
         {"-f", "lavfi", "-i", "sine=d=2", "-c:v", "ffv1"});
    make(caged("dot.png"), "testsrc=s=1x1", {"-frames:v", "1"});
    make(caged("stills/1.png"), "testsrc=s=40x90,format=rgba,fade=in:0:2:alpha=1",
         {"-frames:v", "1"});
    make_halves(caged("stills/2.png"));
    write_file(path(caged("broken.mp4")), "This is no video.\n");
    write_file(path(caged("boxes.txt")), "1,1,5,5,20,20\n2,1,8,5,20,20\n9,2,-9,30,90,40\n");
    write_file(path(caged("look.cube")), "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
    write_file(path(caged("k.cu")), "// @run k\n// @int size = 3 [0, 9]\n// @choice way [a, b]\n");
    write_file(path(caged("p.toml")), "version = 1\n[[stage]]\nname = 'kernel'\nfile = 'k.cu'\n");
    // With a wrong model in the cache, a click on Faces downloads nothing.
    const fs::path cache = path(caged(".cache/filterscope"));
    fs::create_directories(cache);
    write_file(cache / face_model().path.filename(), "");
  }

  void enter() {
    Command call = on_desktop({"clip.mp4", "-f", "nlm:search=2", "-f", "blur", "-f", "boxes"});
    call.folder = path(kCage);
    call.environment.insert(call.environment.end(), {"HOME=" + call.folder, "XDG_CACHE_HOME"});
    program_.emplace(call);
    ASSERT_TRUE(eventually([&] { return desktop_.has_window(); })) << program_->err_so_far();
    manager_.emplace(desktop_);
  }

  int between(int least, int most) { return least + random_() % (most - least + 1); }
  template <typename Each>
  Each one_of(std::initializer_list<Each> all) {
    return std::data(all)[random_() % all.size()];
  }

  // Clicks that must be avoided: the menus with the large demo and real cameras, and the file
  // dialog's button for the folder above. A click may be handled after a resize, so that is avoided
  // at every size.
  static bool is_forbidden(ScreenPoint spot) {
    const auto is_on_up = [&](Size window) {
      const int x = spot.x - (window.width - 640) / 2;
      const int y = spot.y - std::max((window.height - 520) / 2, 12);
      return x >= 0 && x < 56 && y >= 30 && y < 90;
    };
    return (spot.x < 190 && spot.y < 44) || std::ranges::any_of(kSizes, is_on_up);
  }

  ScreenPoint within_area(int left, int top, int right, int bottom) {
    while (true) {
      const ScreenPoint spot{between(left, right), between(top, bottom)};
      if (!is_forbidden(spot)) return spot;
    }
  }
  ScreenPoint in_sidebar() { return within_area(size_.width - 330, 96, size_.width - 10, 470); }
  ScreenPoint on_canvas() { return within_area(0, 44, size_.width - 340, size_.height - 70); }
  ScreenPoint on_transport() {
    return within_area(0, size_.height - 56, size_.width - 340, size_.height - 40);
  }

  // The window takes about one event in each frame, so this keeps the monkey from running ahead.
  void keep_pace(int frames) {
    for (int i = 0; i < frames && is_alive_; ++i) is_alive_ = manager_->ping();
  }
  void press(const std::string& keys) {
    desktop_.act("key " + keys);
    keep_pace(3);
  }
  void tap(ScreenPoint spot) {
    click(spot);
    keep_pace(4);
  }
  void pull(ScreenPoint from, ScreenPoint to) {
    drag(from, to);
    keep_pace(5);
  }
  void enter_text(const std::string& text) {
    desktop_.type(text);
    keep_pace(4 + text.size());
  }
  void give(const std::string& name) {
    keep_pace(1);
    if (is_alive_) desktop_.drop(path(caged(name)));
    keep_pace(2);
  }
  void choose_from_menu(int wide_x, int narrow_x) {
    const int x = size_.width >= 1120 ? wide_x : narrow_x;
    press("Escape");
    tap({x, 22});
    tap(within_area(x, 50, x + 100, 440));
  }

  std::vector<Move> moves() {
    return {
        {"slider", [&] { pull(in_sidebar(), in_sidebar()); }},
        {"control", [&] { tap(in_sidebar()), tap(in_sidebar()); }},
        {"typed value",
         [&] {
           const ScreenPoint spot = in_sidebar();
           desktop_.act(
               fmt::format("mousemove {} {} keydown ctrl click 1 keyup ctrl", spot.x, spot.y));
           enter_text(one_of({"0", "7", "-1", "1e9", "nan", "2,5"}));
         }},
        {"reorder",
         [&] {
           pull({size_.width - 210, 110}, in_sidebar());
         }},
        {"tab",
         [&] {
           tap({size_.width - one_of({290, 290, 210, 130, 50}), 68});
         }},
        {"seek", [&] { pull(on_transport(), on_transport()); }},
        {"transport",
         [&] {
           press(one_of({"space", "Left", "Right", "shift+Left", "shift+Right", "Home", "l"}));
         }},
        {"resize",
         [&] {
           size_ = kSizes.at(random_() % kSizes.size());
           manager_->resize(size_);
           keep_pace(2);
         }},
        {"source",
         [&] {
           give(one_of({"clip.mp4", "odd.mkv", "dot.png", "stills", "broken.mp4", "none.png"}));
         }},
        {"other file",
         [&] {
           give(one_of({"boxes.txt", "look.cube", "k.cu", "p.toml"}));
         }},
        {"open",
         [&] {
           press("ctrl+o"), enter_text(one_of({"clip.mp4", "odd.mkv", "1.mkv"}));
         }},
        {"write",
         [&] {
           press(one_of({"ctrl+e", "ctrl+e", "ctrl+s", "r", "ctrl+p"}));
           enter_text(one_of({"1", "2", "1.mkv", "1.png"}));
           press("Return");
         }},
        {"compare",
         [&] {
           press(one_of({"w", "a"})), tap(within_area(100, 56, 400, 72));
         }},
        {"sweep", [&] { press("s"), tap(within_area(0, 56, 600, 72)), tap(on_canvas()); }},
        {"view",
         [&] {
           press(one_of({"z", "i", "f", "1", "plus", "minus", "m", "Tab Tab"}));
         }},
        {"canvas",
         [&] {
           pull(on_canvas(), on_canvas());
           desktop_.act(one_of({"click 4", "click 5"}));
         }},
        {"own box",
         [&] {
           press("b"), pull(on_canvas(), on_canvas()), press(one_of({"b", "Delete"}));
         }},
        {"undo",
         [&] {
           press(one_of({"ctrl+z", "ctrl+z ctrl+z", "ctrl+shift+z", "ctrl+c"}));
         }},
        {"presets", [&] { choose_from_menu(230, 200); }},
        {"tools", [&] { choose_from_menu(315, 232); }},
        {"learn", [&] { choose_from_menu(400, 264); }},
        {"editor",
         [&] {
           tap(within_area(60, 200, 280, 300));
           enter_text(one_of({"{", "@int", "9"}));
           press(one_of({"ctrl+s", "ctrl+z", "Escape"}));
         }},
        {"agree",
         [&] {
           tap({size_.width / 2 + 190, size_.height / 2 + one_of({52, 97})});
         }},
        {"escape", [&] { press("Escape"); }},
    };
  }

  // Whatever is open is closed, and a question about the editor's changes is answered.
  Outcome leave() {
    for (int attempt = 0; attempt < 5 && is_alive_; ++attempt) {
      press("Escape Escape ctrl+q");
      tap({size_.width / 2 + 160, size_.height / 2 + 52});
    }
    return program_->wait();
  }

  const int seed_ = knob("FILTERSCOPE_MONKEY_SEED", 1);
  std::mt19937 random_{static_cast<unsigned>(seed_)};
  std::optional<WindowManager> manager_;
  Size size_ = kSizes.front();
  bool is_alive_ = true;
};

TEST_P(Monkey, NeitherCrashesNorHangsTheWindow) {
  furnish();
  ASSERT_NO_FATAL_FAILURE(enter());
  const auto end = std::chrono::steady_clock::now() +
                   std::chrono::seconds(knob("FILTERSCOPE_MONKEY_SECONDS", 20));
  std::vector<Move> deck = moves();
  std::string lately;
  int count = 0;
  do {  // Whole rounds, so that a slow machine too sees every kind of move.
    std::ranges::shuffle(deck, random_);
    lately.clear();
    for (auto move = deck.begin(); move != deck.end() && is_alive_; ++move, ++count) {
      lately += fmt::format(" {};", move->name);
      move->make();
    }
  } while (is_alive_ && std::chrono::steady_clock::now() < end);

  SCOPED_TRACE(fmt::format("seed {}, after {} moves that end in{}", seed_, count, lately));
  EXPECT_TRUE(is_alive_);
  const Outcome outcome = leave();
  EXPECT_TRUE(succeeds(outcome));
  for (fs::path above = fs::path(kCage).parent_path(); !above.empty();
       above = above.parent_path()) {
    EXPECT_EQ(std::distance(fs::directory_iterator(path(above.native())), {}), 1) << above;
  }
  fmt::print("{} moves, and {} files in its folder\n", count,
             std::distance(fs::recursive_directory_iterator(path(kCage)), {}));
}

ON_EACH_BACKEND(Monkey);

}  // namespace
}  // namespace filterscope::test
