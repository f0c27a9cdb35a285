// Linux's test camera has no exposure, white balance or focus, so a model of a USB webcam stands
// in.
#include <gmock/gmock.h>

#include <map>

#include "core/error.hpp"
#include "media/camera/controls/control_override.hpp"
#include "media/camera/controls/control_store.hpp"
#include "tests/support/files.hpp"

namespace filterscope::test {
namespace {

using media::V4l2Controls;

// Answers as uvcvideo does: a manual control is inactive, and refused, while its automatic one is
// on.
class FakeWebcam {
 public:
  struct Control {
    int min;
    int max;
    int initial;
    int value = initial;
  };

  V4l2Controls controls() { return V4l2Controls(std::bind_front(&FakeWebcam::answer, this)); }
  int& operator[](std::uint32_t id) { return controls_.at(id).value; }

 private:
  bool is_inactive(std::uint32_t id) {
    if (id == V4L2_CID_EXPOSURE_ABSOLUTE)
      return (*this)[V4L2_CID_EXPOSURE_AUTO] != V4L2_EXPOSURE_MANUAL;
    return id == V4L2_CID_WHITE_BALANCE_TEMPERATURE && (*this)[V4L2_CID_AUTO_WHITE_BALANCE] != 0;
  }

  static bool has_exposure_mode(std::uint32_t mode) {
    return mode == V4L2_EXPOSURE_MANUAL || mode == V4L2_EXPOSURE_APERTURE_PRIORITY;
  }

  bool answer(unsigned long request, void* argument) {
    const std::uint32_t id = *static_cast<std::uint32_t*>(argument);  // Each struct starts with it.
    errno = EINVAL;
    if (!controls_.contains(id)) return false;
    Control& control = controls_.at(id);
    if (request == VIDIOC_QUERYMENU)
      return has_exposure_mode(static_cast<v4l2_querymenu*>(argument)->index);
    if (request == VIDIOC_QUERYCTRL) {
      *static_cast<v4l2_queryctrl*>(argument) = {
          .id = id,
          .minimum = control.min,
          .maximum = control.max,
          .default_value = control.initial,
          .flags = is_inactive(id) ? V4L2_CTRL_FLAG_INACTIVE : 0U};
      return true;
    }
    int& value = static_cast<v4l2_control*>(argument)->value;
    if (request == VIDIOC_G_CTRL) {
      value = control.value;
      return true;
    }
    if (id == V4L2_CID_EXPOSURE_AUTO && !has_exposure_mode(value)) return false;
    errno = EACCES;
    if (is_inactive(id)) return false;
    control.value = value;
    return true;
  }

  std::map<std::uint32_t, Control> controls_{
      {V4L2_CID_EXPOSURE_AUTO, {0, 3, V4L2_EXPOSURE_APERTURE_PRIORITY}},
      {V4L2_CID_EXPOSURE_ABSOLUTE, {3, 2047, 250}},
      {V4L2_CID_EXPOSURE_AUTO_PRIORITY, {0, 1, 1}},
      {V4L2_CID_AUTO_WHITE_BALANCE, {0, 1, 1}},
      {V4L2_CID_WHITE_BALANCE_TEMPERATURE, {2000, 6500, 4000}},
      {V4L2_CID_FOCUS_ABSOLUTE, {0, 0, 0}},  // A fixed lens.
      {V4L2_CID_ZOOM_ABSOLUTE, {100, 500, 100}}};
};

TEST(CameraControls, AreThoseThatTheCameraHas) {
  FakeWebcam webcam;
  std::vector<std::string> keys;
  for (const CameraControl& control : webcam.controls().list()) {
    keys.push_back(control.param.key + (control.param.idle ? " idle" : ""));
  }
  EXPECT_THAT(keys, testing::ElementsAre("auto_exposure", "exposure idle", "steady_rate",
                                         "auto_white_balance", "white_balance idle", "zoom"));
  EXPECT_THROW(webcam.controls().set("focus", 1.0), Error);
  EXPECT_THROW(webcam.controls().set("exposure", 10.0), Error);
}

TEST(CameraControls, ExposureIsInMillisecondsAndKeptInRange) {
  FakeWebcam webcam;
  const V4l2Controls controls = webcam.controls();
  controls.set("auto_exposure", false);
  controls.set("exposure", 16.6);
  EXPECT_EQ(webcam[V4L2_CID_EXPOSURE_ABSOLUTE], 166);
  controls.set("exposure", 1e12);
  EXPECT_EQ(controls.values().at("exposure"), Value(204.7));
  controls.set("auto_exposure", true);
  EXPECT_EQ(webcam[V4L2_CID_EXPOSURE_AUTO], V4L2_EXPOSURE_APERTURE_PRIORITY);
}

TEST(CameraControls, TheFrameRateIsKeptUnlessTheUserTurnedThatOff) {
  FakeWebcam webcam;
  {
    const media::ControlOverride in_use(webcam.controls(), {});
    EXPECT_EQ(webcam[V4L2_CID_EXPOSURE_AUTO_PRIORITY], 0);
  }
  EXPECT_EQ(webcam[V4L2_CID_EXPOSURE_AUTO_PRIORITY], 1);
  const media::ControlOverride in_use(webcam.controls(), {{"steady_rate", false}});
  EXPECT_EQ(webcam[V4L2_CID_EXPOSURE_AUTO_PRIORITY], 1);
}

TEST(CameraControls, RememberedOnesLastWhileTheCameraIsInUse) {
  FakeWebcam webcam;
  webcam[V4L2_CID_ZOOM_ABSOLUTE] = 120;
  const GivenValues before = webcam.controls().values();
  {
    const media::ControlOverride in_use(webcam.controls(), {{"white_balance", 3000.0},
                                                            {"auto_white_balance", false},
                                                            {"zoom", 200.0},
                                                            {"focus", 5.0}});
    EXPECT_EQ(webcam[V4L2_CID_WHITE_BALANCE_TEMPERATURE], 3000);
    EXPECT_EQ(webcam[V4L2_CID_ZOOM_ABSOLUTE], 200);
  }
  EXPECT_EQ(webcam.controls().values(), before);
}

TEST(ControlStore, KeepsEachCameraApart) {
  const TempDir folder;
  const std::string store = folder / "state/cameras.json";
  EXPECT_TRUE(media::load_controls(store, "front").empty());
  const GivenValues front{{"auto_exposure", false}, {"exposure", 16.6}};
  const GivenValues cut_name{{"zoom", 200.0}};
  media::store_controls(store, "front", front);
  media::store_controls(store, "Cam\xC3", cut_name);
  EXPECT_EQ(media::load_controls(store, "front"), front);
  media::store_controls(store, "front", {});
  EXPECT_TRUE(media::load_controls(store, "front").empty());
  EXPECT_EQ(media::load_controls(store, "Cam\xC3"), cut_name);
}

TEST(ControlStore, LeavesAFileThatItCannotReadAlone) {
  const TempDir folder;
  const std::string store = folder / "cameras.json";
  for (const char* content : {"{", R"({"version": 2, "cameras": {}})",
                              R"({"version": 1, "cameras": {"front": {"zoom": "far"}}})"}) {
    write_file(store, content);
    EXPECT_THROW(media::load_controls(store, "front"), Error) << content;
    EXPECT_THROW(media::store_controls(store, "front", {}), Error) << content;
    EXPECT_EQ(read_file(store), content);
  }
}

}  // namespace
}  // namespace filterscope::test
