#include <gtest/gtest.h>

#include "media/camera.hpp"

namespace filterscope::test {
namespace {

Camera camera_with(const std::string& name, const std::string& format) {
  return {.name = name, .identity = name, .modes = {{{640, 480}, 30, format}}};
}

std::string chosen_among(const std::vector<Camera>& cameras) {
  const Camera* const camera = choose_camera(cameras);
  return camera != nullptr ? camera->name : "none";
}

TEST(CameraChoice, PassesOverInfraredCameras) {
  const Camera colour = camera_with("Integrated RGB-IR Camera: Integ", "mjpeg");
  for (const Camera& infrared : {camera_with("Integrated Camera: Integrated I", "gray"),
                                 camera_with("HP HD Camera: HP IR Camera", "yuyv"),
                                 camera_with("Integrated_IR_Camera", "mjpeg")}) {
    EXPECT_FALSE(infrared.gives_colour()) << infrared.name;
    EXPECT_EQ(chosen_among({infrared, colour}), colour.name);
    EXPECT_EQ(chosen_among({infrared}), infrared.name);
  }
  EXPECT_TRUE(camera_with("AIR Cam", "yuyv").gives_colour());
}

TEST(CameraChoice, TakesTheRelayOfARawSensorButPrefersARealCamera) {
  const Camera raw{.name = "ipu6", .identity = "ipu6", .problem = "raw", .is_raw = true};
  Camera relay = camera_with("Intel MIPI Camera", "nv12");
  relay.is_loopback = true;
  EXPECT_EQ(chosen_among({raw, camera_with("grey", "gray"), relay}), relay.name);
  EXPECT_EQ(chosen_among({raw, relay, camera_with("first", "yuyv"), camera_with("second", "yuyv")}),
            "first");
  EXPECT_EQ(chosen_among({}), "none");
}

TEST(CameraChoice, ACameraWithoutPermissionIsReportedRatherThanPassedOverForAGreyOne) {
  const Camera locked{.name = "locked", .problem = "no permission"};
  EXPECT_EQ(chosen_among({camera_with("grey", "gray"), locked}), "locked");
  EXPECT_EQ(chosen_among({locked, camera_with("open", "yuyv")}), "open");
}

}  // namespace
}  // namespace filterscope::test
