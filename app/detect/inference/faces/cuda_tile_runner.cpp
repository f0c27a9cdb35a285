#include <algorithm>
#include <utility>

#include "detect/inference/faces/separable_model.hpp"
#include "detect/inference/faces/tile_pixels.hpp"
#include "detect/inference/faces/tile_runner.hpp"
#include "detect/inference/float_image.hpp"

namespace filterscope::inference {
namespace {

class CudaTileRunner final : public TileRunner {
 public:
  CudaTileRunner(SeparableNetwork network, Backend& backend)
      : network_(std::move(network)), backend_(backend), queue_(backend.make_queue()) {}

  void run(ConstImageView picture, std::span<const Tile> tiles, Size input,
           const Reader& read) override {
    // The feature maps of a batch take about 50 bytes for each of its pixels.
    constexpr int kBatchPixels = 16 * 640 * 640;
    const std::size_t most = std::max(kBatchPixels / (input.width * input.height), 1);
    const std::size_t each = ceil_div(tiles.size(), ceil_div(tiles.size(), most));
    const auto batch_from = [&](std::size_t first) {
      return tiles.subspan(first, std::min(each, tiles.size() - first));
    };
    // It never shrinks, so that the pools meet few sizes.
    capacity_ = std::max(capacity_, each * network_.output_values(input));
    const std::shared_ptr<Image> outputs = acquire_floats(backend_, capacity_);
    const std::shared_ptr<Image> spare = backend_.acquire(input);
    const auto enqueue = [&](std::span<const Tile> batch) {
      queue_->dispatch([&](auto& context) {
        const auto write = [&](int i, float* planes) {
          to_tensor(pixels_of(batch[i], picture, spare->view(), *queue_),
                    tensor_for(batch[i], input), planes, context);
        };
        if constexpr (requires { context.stream(); })
          run_network(network_, {input, static_cast<int>(batch.size()), write}, floats_of(*outputs),
                      context);
      });
    };

    try {
      enqueue(batch_from(0));
      for (std::size_t first = 0; first < tiles.size(); first += each) {
        const std::shared_ptr<const Image> on_host = queue_->to_host(outputs);
        // The GPU runs the next batch while the host reads this one.
        if (first + each < tiles.size()) enqueue(batch_from(first + each));
        for (std::size_t i = 0; i < batch_from(first).size(); ++i)
          read(first + i,
               tables_at(floats_of(*on_host) + i * network_.output_values(input), input));
      }
    } catch (...) {
      queue_->finish();  // Kernels may still be using the images.
      throw;
    }
  }

  RealTimeShare real_time_share() const override { return {.in_turn = 8, .most = 16}; }

 private:
  static YunetTables tables_at(const float* values, Size input) {
    YunetTables tables;
    std::ranges::transform(kYunetOutputs, tables.begin(), [&](const YunetOutput& output) {
      const int cells = output.cells(input);
      const Tensor planes{{output.columns, cells},
                          {values, std::size_t{1} * output.columns * cells}};
      values += planes.values.size();
      return Table(planes).transposed();
    });
    return tables;
  }

  SeparableNetwork network_;
  Backend& backend_;
  std::unique_ptr<Queue> queue_;
  std::size_t capacity_ = 0;
};

}  // namespace

std::unique_ptr<TileRunner> make_cuda_tile_runner(const std::filesystem::path& model,
                                                  Backend& backend) {
  if (backend.kind() != BackendKind::cuda) return nullptr;
  std::optional<SeparableNetwork> network = read_separable_model(model, kYunetOutputs);
  return network ? std::make_unique<CudaTileRunner>(std::move(*network), backend) : nullptr;
}

}  // namespace filterscope::inference
