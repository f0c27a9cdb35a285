// Each limit of core/limits.hpp, through the real program with 2 GB of address space.
#include "core/limits.hpp"

#include <fmt/core.h>

#include <fstream>

#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

class Limits : public testing::Test, public Workplace {
 protected:
  Limits() { write_file(path("in.pgm"), "P5 2 2 255 abcd"); }

  Outcome capped(Words arguments) const {
    arguments.insert(arguments.end(), {"--backend", "cpu", "-o", "null"});
    Command call = command(std::move(arguments));
    call.arguments.insert(call.arguments.begin(), {"prlimit", "--as=2147483648"});
    return run(call);
  }

  // The message must give the limit.
  testing::AssertionResult refuses(std::int64_t limit, const std::string& option,
                                   const std::string& value, int status = 1) const {
    return fails(status, fmt::format(" {}", limit), capped({"in.pgm", option, value}));
  }

  // Each {} in `line` is its number, from 1.
  std::string lines(const std::string& name, std::int64_t count, std::string_view line,
                    std::string_view head = "", std::string_view tail = "") const {
    std::ofstream file(path(name));
    file << head;
    for (std::int64_t i = 1; i <= count; ++i) file << fmt::format(fmt::runtime(line), i);
    file << tail;
    return name;
  }

  // It takes no room on the disk.
  std::string sized(const std::string& name, std::uintmax_t bytes) const {
    write_file(path(name), "");
    std::filesystem::resize_file(path(name), bytes);
    return name;
  }

  std::string text(const std::string& name, const std::string& content) const {
    write_file(path(name), content);
    return name;
  }
};

TEST_F(Limits, OfAFrame) {
  const std::string pixels(2 * (kMaxFrameSide + 1), 'a');
  for (const auto& [width, height] :
       {Size{kMaxFrameSide + 1, 2}, {12'000, 12'000}, {60'000, 60'000}}) {
    for (const std::string& name :
         {text("a.pgm", fmt::format("P5 {} {} 255 {}", width, height, pixels)),
          text("a.y4m", fmt::format("YUV4MPEG2 W{} H{} F30:1 C444\nFRAME\nabcd", width, height))}) {
      EXPECT_TRUE(fails(1, "128 megapixels", capped({name}))) << name << " " << width;
    }
  }
  make("wide.png", fmt::format("color=s={}x2", kMaxFrameSide + 2), {"-frames:v", "1"});
  EXPECT_TRUE(fails(1, "16384", capped({"wide.png"})));
  EXPECT_TRUE(refuses(kMaxFrameSide, "--reference", "wide.png"));
  make("widest.png", fmt::format("color=s={}x2", kMaxFrameSide), {"-frames:v", "1"});
  EXPECT_TRUE(succeeds(capped({"widest.png"})));
}

TEST_F(Limits, OfStagesAndPresets) {
  EXPECT_TRUE(fails(2, "limit of 32", capped(Words(kMaxStages + 1, "-fgray"))));
  const std::string version = "version = 1\n";
  EXPECT_TRUE(refuses(kMaxStages, "-p",
                      lines("a.toml", kMaxStages + 1, "[[stage]]\nname='gray'\n", version)));
  EXPECT_TRUE(refuses(kMaxPresetBytes >> 20, "-p", sized("a.toml", kMaxPresetBytes + 1)));
  EXPECT_TRUE(
      refuses(kMaxPresetDots, "-p", lines("a.toml", kMaxPresetDots + 1, "a.", version, "a=1")));
}

TEST_F(Limits, OfBoxesInAFrameInEachFormat) {
  const auto refuses_many = [&](const char* line, const char* head = "") {
    return refuses(kMaxBoxesInFrame, "--boxes", lines("a.txt", kMaxBoxesInFrame + 1, line, head));
  };
  EXPECT_TRUE(refuses_many("0 .5 .5 .2 .2\n"));
  EXPECT_TRUE(refuses_many("1,{},1,1,9,9\n"));
  EXPECT_TRUE(refuses_many("dog: 9% (left_x: 1 top_y: 1 width: 9 height: 9)\n"));
  EXPECT_TRUE(refuses_many(R"({{"image_id":1,"bbox":[1,1,9,9]}},)", "["));
  EXPECT_TRUE(refuses_many(
      R"({{"relative_coordinates":{{"center_x":0,"center_y":0,"width":1,"height":1}}}},)",
      R"([{"frame_id":1,"objects":[)"));
}

TEST_F(Limits, OfAllTheBoxesOfAFileOrAPipe) {
  // The offset makes the run wait for the last record.
  const auto piped = [&] {
    return run(shell(
        R"(ulimit -v 2097152; "$0" in.pgm --backend cpu -o null --box-offset=-9999999 --boxes - < <(cat a.txt))"));
  };
  EXPECT_TRUE(refuses(kMaxFramesWithBoxes, "--boxes",
                      lines("a.txt", kMaxFramesWithBoxes + 1, "{},1,1,1,9,9\n")));
  EXPECT_TRUE(fails(1, "2000000 frames", piped()));
  // Nearly the most frames too, which takes the most memory.
  std::string six;
  for (int id = 0; id < 6; ++id) six += "{0},1,1,1,9,9\n";
  EXPECT_TRUE(refuses(kMaxBoxes, "--boxes", lines("a.txt", kMaxBoxes / 6 + 1, six)));
  EXPECT_TRUE(fails(1, "10000000 boxes", piped()));
}

TEST_F(Limits, OfTheTextOfBoxes) {
  EXPECT_TRUE(refuses(kMaxBoxFileBytes >> 20, "--boxes", sized("a.json", kMaxBoxFileBytes + 1)));
  EXPECT_TRUE(refuses(kMaxRecordBytes >> 20, "--boxes",
                      text("a.json", "[{\"a\":\"" + std::string(kMaxRecordBytes, 'a'))));
  EXPECT_TRUE(refuses(kMaxJsonDepth, "--boxes", lines("a.json", 100'000, "[", "[{\"a\":")));
  EXPECT_TRUE(refuses(kMaxLineBytes, "--boxes", lines("a.txt", kMaxLineBytes + 1, "1")));
}

TEST_F(Limits, OfClasses) {
  const std::string boxes = "--boxes=" + text("a.txt", "0 .5 .5 .2 .2\n");
  const auto with_names = [&](const std::string& file) {
    return capped({"in.pgm", boxes, "--names", file});
  };
  EXPECT_TRUE(fails(1, "100000 classes", with_names(lines("a.names", kMaxClasses + 1, "n{}\n"))));
  EXPECT_TRUE(fails(1, "256 bytes", with_names(lines("a.names", kMaxLabelBytes + 1, "n"))));
  EXPECT_TRUE(refuses(
      kMaxClasses, "--boxes",
      lines("a.log", kMaxClasses, "Objects:\nn{}: 9% (left_x: 1 top_y: 1 width: 9 height: 9)\n")));
}

TEST_F(Limits, OfAModel) {
  EXPECT_TRUE(refuses(kMaxModelBytes >> 20, "--detect", sized("a.onnx", kMaxModelBytes + 1)));
  sized("a.weights", kMaxModelBytes + 1);
  EXPECT_TRUE(
      refuses(kMaxModelBytes >> 20, "--detect", text("a.cfg", "[net]\nwidth=32\nheight=32\n")));
  EXPECT_TRUE(refuses(kMaxModelCfgBytes >> 20, "--detect", sized("a.cfg", kMaxModelCfgBytes + 1)));
  EXPECT_TRUE(
      refuses(kMaxModelInputSide, "--detect", text("a.cfg", "[net]\nwidth=60000\nheight=60000\n")));
}

TEST_F(Limits, OfAColourTable) {
  const auto refuses_table = [&](std::int64_t limit, const std::string& file) {
    return refuses(limit, "-f", "lut:file=" + file);
  };
  EXPECT_TRUE(
      refuses_table(kMaxCubeSide, text("a.cube", fmt::format("LUT_3D_SIZE {}", kMaxCubeSide + 1))));
  EXPECT_TRUE(refuses_table(kMaxCurvePoints,
                            text("a.cube", fmt::format("LUT_1D_SIZE {}", kMaxCurvePoints + 1))));
  EXPECT_TRUE(refuses_table(kMaxCubeBytes >> 20, sized("a.cube", kMaxCubeBytes + 1)));
}

TEST_F(Limits, OfAKernel) {
  const auto complaint = [&](const std::string& file) {
    const Outcome outcome = run({{"prlimit", "--as=2147483648", built_program("filterscope"),
                                  "--check-kernel", path(file)}});
    EXPECT_EQ(outcome.status, 1);
    return outcome.err;
  };
  using testing::HasSubstr;
  EXPECT_THAT(complaint(sized("a.cu", kMaxKernelBytes + 1)), HasSubstr("0.25 MB"));
  EXPECT_THAT(complaint(lines("a.cu", kMaxKernelParams + 1, "// @bool b{} = true\n")),
              HasSubstr("32 parameters"));
  EXPECT_THAT(complaint(lines("a.cu", kMaxKernelOptions, "o{}, ", "// @choice c [", "last]")),
              HasSubstr("32 options"));
  EXPECT_THAT(complaint(lines("a.cu", kMaxKernelPasses + 1, "k{} ", "// @run ")),
              HasSubstr("16 passes"));
}

}  // namespace
}  // namespace filterscope::test
