// Colour, orientation and shape, as real files have them.
#include <fmt/core.h>

#include "tests/media/with_media.hpp"

namespace filterscope::test {
namespace {

using testing::HasSubstr;

constexpr Rgba kRed{255, 0, 0, 255};
constexpr Rgba kBlack{0, 0, 0, 255};

class Pictures : public WithMedia {};

// A JPEG with the smallest EXIF segment that holds an orientation.
std::string with_orientation(const std::string& jpeg, int orientation) {
  using namespace std::string_literals;
  return jpeg.substr(0, 2) + "\xFF\xE1\0\x22"s + "Exif\0\0MM\0\x2A\0\0\0\x08\0\x01"s +
         "\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) + "\0\0\0\0\0\0"s +
         jpeg.substr(2);
}

TEST_P(Pictures, EachMatrixAndRangeGivesTheSameColour) {
  for (const char* matrix : {"bt709", "smpte170m"}) {
    for (const char* range : {"tv", "pc"}) {
      make("colour.mkv", "color=0xC8283C:s=64x64:d=0.1,format=rgb24",
           {"-vf",
            fmt::format("scale=out_color_matrix={0}:out_range={1},format=yuv444p,setparams="
                        "colorspace={0}:range={1}",
                        matrix, range),
            "-color_range", range, "-c:v", "ffv1"});
      EXPECT_TRUE(is_near(first_picture("colour.mkv").view()(9, 9), {200, 40, 60, 255}, 3))
          << matrix << range;
    }
  }
}

TEST_P(Pictures, UntaggedHdIsBt709) {
  make("hd.mp4",
       "color=0x20C040:s=1280x720:d=0.1,format=rgb24,scale=out_color_matrix=bt709,format=yuv420p,"
       "setparams=colorspace=unknown");
  EXPECT_TRUE(is_near(first_picture("hd.mp4").view()(9, 9), {32, 192, 64, 255}, 3));
}

TEST_P(Pictures, TheChromaLayoutAndTheSizeComeFromEachFrame) {
  std::string all;
  for (const char* part :
       {"s=64x48,format=yuvj420p", "s=64x48,format=yuvj422p", "s=96x32,format=yuvj444p"}) {
    make("part.mjpg", fmt::format("color=red:{},drawbox=0:16:96:32:blue:fill", part),
         {"-frames:v", "2", "-f", "mjpeg"});
    all += read_file(path("part.mjpg"));
  }
  write_file(path("all.mjpg"), all);
  const Played played = play("all.mjpg");
  ASSERT_EQ(played.frames.size(), 6U);
  EXPECT_EQ(played.frames[5].image->size(), (Size{96, 32}));
  for (const Frame& frame : played.frames) {
    EXPECT_TRUE(is_near(frame.image->view()(8, 8), kRed, 30));
    EXPECT_TRUE(is_near(frame.image->view()(8, 26), {0, 0, 255, 255}, 30));
  }
}

TEST_P(Pictures, AnOddSizeHasNoGreenEdge) {
  write_file(path("odd.y4m"), "YUV4MPEG2 W321 H241 F10:1 C420\nFRAME\n" +
                                  std::string(321 * 241, 81) + std::string(161 * 121, 90) +
                                  std::string(161 * 121, '\xF0'));
  EXPECT_TRUE(within(3, first_picture("odd.y4m"), reference::flat_picture({321, 241}, kRed)));
}

TEST_P(Pictures, AllEightExifOrientationsComeUpright) {
  // What a camera stores for each, from the upright picture.
  const Words stored{"null",        "hflip",       "hflip,vflip", "vflip",
                     "transpose=0", "transpose=2", "transpose=3", "transpose=1"};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    make("plain.jpg", "color=black:s=64x32,drawbox=0:0:16:16:white:fill," + stored[orientation - 1],
         {"-frames:v", "1"});
    write_file(path("turned.jpg"), with_orientation(read_file(path("plain.jpg")), orientation));
    const Image picture = first_picture("turned.jpg");
    ASSERT_EQ(picture.size(), (Size{64, 32})) << orientation;
    EXPECT_GT(picture.view()(4, 4).g, 240) << orientation;
  }
}

TEST_P(Pictures, ARotationTagIsAppliedOnceAndNotAgainByAnExport) {
  make("flat.mp4", "color=black:s=320x240:d=0.2,drawbox=0:0:40:40:red:fill");
  // The matrix in the track's header, which every version of ffmpeg sets in another way.
  std::string bytes = read_file(path("flat.mp4"));
  using namespace std::string_literals;
  bytes.replace(bytes.find("tkhd") + 44, 20, "\0\0\0\0\xFF\xFF\0\0\0\0\0\0\0\x01\0\0\0\0\0\0"s);
  write_file(path("turned.mp4"), bytes);
  ASSERT_TRUE(succeeds(filterscope({"turned.mp4", "-o", "out.mp4"})));
  for (const char* name : {"turned.mp4", "out.mp4"}) {
    const Image picture = first_picture(name);
    ASSERT_EQ(picture.size(), (Size{240, 320}));
    EXPECT_TRUE(is_near(picture.view()(20, 300), kRed, 6));
    EXPECT_TRUE(is_near(picture.view()(20, 20), kBlack, 6));
  }
}

TEST_P(Pictures, PixelsThatAreNotSquareAreMadeSo) {
  make("wide.mp4", "color=red:s=96x72:d=0.1,setsar=4/3");
  EXPECT_TRUE(within(3, first_picture("wide.mp4"), reference::flat_picture({128, 72}, kRed)));
}

TEST_P(Pictures, EveryKindOfPngOpens) {
  for (const char* format : {"gray", "monob", "pal8", "rgb24", "ya8", "rgba"}) {
    make("in.png", "testsrc=s=33x17,format=rgba,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a=X*7",
         {"-frames:v", "1", "-pix_fmt", format});
    const Image expected = decoded_picture(path("in.png"), {33, 17});
    const Frame frame = play("in.png").frames.at(0);
    EXPECT_TRUE(within(0, *frame.image, expected)) << format;
    EXPECT_EQ(frame.alpha == Alpha::translucent, expected.view()(0, 0).a == 0) << format;
  }
}

TEST_P(Pictures, AJpegIsNotBlamedForAnEarlierFileThatWasCut) {
  make("whole.jpg", "testsrc2=s=64x48", {"-frames:v", "1"});
  const std::string whole = read_file(path("whole.jpg"));
  write_file(path("cut.mjpeg"), whole + whole + whole.substr(0, whole.size() - 100));
  play("cut.mjpeg");
  EXPECT_THAT(play("whole.jpg").read_errors, testing::IsEmpty());
}

TEST_P(Pictures, ASizePastTheLimitIsRefused) {
  write_file(path("huge.y4m"),
             "YUV4MPEG2 W16386 H2 F30:1 C420\nFRAME\n" + std::string(50'000, 'a'));
  write_file(path("huge.pgm"), "P5 15000 15000 255\n" + std::string(50'000, 'a'));
  for (const char* name : {"huge.y4m", "huge.pgm"}) {
    EXPECT_THAT(error_of([&] { play(name); }), HasSubstr("past the limit")) << name;
  }
}

ON_EACH_BACKEND(Pictures);

}  // namespace
}  // namespace filterscope::test
