// Runs YuNet on the tiles of a search, in ONNX Runtime or in our own CUDA kernels.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "detect/inference/faces/search_plan.hpp"
#include "detect/inference/faces/yunet_outputs.hpp"
#include "detect/inference/onnx_session.hpp"

namespace filterscope::inference {

// How many tiles a look can afford where the picture cannot wait for a whole search.
struct RealTimeShare {
  std::size_t in_turn;  // Of those that are not known to have a face.
  std::size_t most;
};

// It belongs to one thread, and its functions throw Error.
class TileRunner {
 public:
  // Several threads may call it at once. The tables last until it returns.
  using Reader = std::function<void(std::size_t tile, const YunetTables& tables)>;

  virtual ~TileRunner() = default;

  // Calls `read` for each tile of a picture of the back end, and waits.
  virtual void run(ConstImageView picture, std::span<const Tile> tiles, Size input,
                   const Reader& read) = 0;
  virtual RealTimeShare real_time_share() const = 0;
};

// The session has all of kYunetOutputs.
std::unique_ptr<TileRunner> make_onnx_tile_runner(std::unique_ptr<OnnxSession> session);

// Null unless the back end is CUDA, and our kernels have every step of the model. The sides of its
// inputs must be multiples of kYunetLargestStride.
std::unique_ptr<TileRunner> make_cuda_tile_runner(const std::filesystem::path& model,
                                                  Backend& backend);

}  // namespace filterscope::inference
