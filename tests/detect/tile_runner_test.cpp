#include "detect/inference/faces/tile_runner.hpp"

#include <algorithm>
#include <cmath>

#include "detect/inference/faces/separable_model.hpp"
#include "detect/inference/faces/tile_pixels.hpp"
#include "detect/inference/input_tensor.hpp"
#include "detect/inference/network.hpp"
#include "tests/detect/random_yunet.hpp"
#include "tests/reference/network.hpp"
#include "tests/support/files.hpp"
#include "tests/support/on_backend.hpp"

namespace filterscope::test {
namespace {

using inference::kYunetOutputs;
using inference::Tile;
using inference::TileRunner;

class TileRunners : public OnBackend {
 protected:
  std::filesystem::path written(const RandomYunet& model) {
    write_file(folder_ / "yunet.onnx", model.file());
    return folder_ / "yunet.onnx";
  }

  // Our own kernels with CUDA, and ONNX Runtime on the CPU.
  std::unique_ptr<TileRunner> runner_of(const std::filesystem::path& model) {
    if (GetParam() == BackendKind::cuda) return inference::make_cuda_tile_runner(model, backend());
    return make_onnx_tile_runner(std::make_unique<inference::OnnxSession>(model, backend(), 1));
  }

  // Runs every tile of a full search, and compares some, from the last back, with the float64
  // reference.
  void check(const std::filesystem::path& model, Size size, Size input, int interval = 1) {
    const auto network = read_separable_model(model, kYunetOutputs);
    const std::unique_ptr<TileRunner> runner = runner_of(model);
    ASSERT_TRUE(network && runner);
    const auto picture = to_backend(reference::noisy_scene(size, 1));
    queue().finish();
    const std::vector<Tile> tiles = inference::plan_search(size, input, FaceSearch::full);
    std::vector<std::vector<double>> outputs(tiles.size());
    runner->run(picture->view(), tiles, input, [&](std::size_t tile, const auto& tables) {
      for (const inference::Table& table : tables) {
        for (int i = 0; i < table.rows * table.columns; ++i)
          outputs[tile].push_back(table(i % table.rows, i / table.rows));
      }
    });

    inference::InputTensor tensor(backend());
    const auto spare = backend().acquire(input);
    for (auto i = std::ssize(tiles) - 1; i >= 0; i -= interval) {
      const auto planes = tensor.fill(pixels_of(tiles[i], picture->view(), spare->view(), queue()),
                                      tensor_for(tiles[i], input), Memory::host, queue());
      const std::vector<double> expected = reference::run_network(*network, planes, input);
      ASSERT_EQ(outputs[i].size(), expected.size());
      for (std::size_t at = 0; at < expected.size(); ++at)
        ASSERT_NEAR(outputs[i][at], expected[at], 2e-4) << "value " << at << " of tile " << i;
    }
  }

  TempDir folder_;
};
ON_EACH_BACKEND(TileRunners);

TEST_P(TileRunners, MatchTheDefinition) {
  const std::filesystem::path model = written(RandomYunet());
  check(model, {9, 7}, {32, 32});
  check(model, {70, 50}, {256, 96});
  check(model, {31, 90}, {64, 160});
}

// There are more tiles than one batch holds.
TEST_P(TileRunners, MatchTheDefinitionWithTheRealModels) {
  const auto data = sample_data({"models/yunet"});
  if (!data) GTEST_SKIP() << "the sample material is absent";
  check(*data / "models/yunet/yunet_s_640_640.onnx", {640, 360}, {640, 640}, 17);
  check(*data / "models/yunet/yunet_n_320_320.onnx", {320, 240}, {320, 320}, 20);
}

TEST_P(TileRunners, LeaveAModelWithOtherStepsToOnnxRuntime) {
  const auto picture = to_backend(reference::noisy_scene({64, 64}, 2));
  queue().finish();
  for (const YunetSteps& steps : {YunetSteps{.activation = "LeakyRelu"},
                                  {.pooling = "AveragePool"},
                                  {.resizing = "linear"},
                                  {.padding = {0, 0, 2, 2}},
                                  {.stem_channels = 200}}) {
    const std::filesystem::path model = written(RandomYunet(steps));
    EXPECT_FALSE(read_separable_model(model, kYunetOutputs));
    const auto network = inference::open_onnx_network(model, backend());
    EXPECT_EQ(network->class_names(), ClassNames{"face"});
    EXPECT_FALSE(network->find(picture->view(), {0, 0.5F, FaceSearch::full, false}).empty());
  }
}

TEST(SeparableModels, AreRefusedOrWholeWhateverByteIsDamaged) {
  const TempDir folder;
  const std::string clean = RandomYunet().file();
  std::mt19937 random(3);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::string bytes = clean;
    bytes[random() % bytes.size()] ^= static_cast<char>(1 << random() % 8);
    write_file(folder / "yunet.onnx", bytes);
    const auto network = read_separable_model(folder / "yunet.onnx", kYunetOutputs);
    refused += network ? 0 : 1;
    if (!network) continue;
    const std::vector<float> planes(3 * 32 * 32);
    EXPECT_EQ(reference::run_network(*network, planes, {32, 32}).size(), 21U * 6) << round;
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace filterscope::test
