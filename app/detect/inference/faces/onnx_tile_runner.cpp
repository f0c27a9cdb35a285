#include <algorithm>
#include <utility>

#include "detect/inference/faces/session_pool.hpp"
#include "detect/inference/faces/tile_pixels.hpp"
#include "detect/inference/faces/tile_runner.hpp"

namespace filterscope::inference {
namespace {

class OnnxTileRunner final : public TileRunner {
 public:
  explicit OnnxTileRunner(std::unique_ptr<OnnxSession> session)
      : session_(std::move(session)), pool_(session_->path()) {
    const std::vector<std::string> names = session_->output_names();
    for (const YunetOutput& output : kYunetOutputs)
      places_.push_back(std::ranges::find(names, output.name) - names.begin());
  }

  void run(ConstImageView picture, std::span<const Tile> tiles, Size input,
           const Reader& read) override {
    const int at_once =
        session_->memory() == Memory::host
            ? std::min(SessionPool::most_at_once(input), static_cast<int>(tiles.size()))
            : 1;
    const std::shared_ptr<const Image> downloaded =
        at_once > 1 && session_->backend().kind() == BackendKind::cuda ? download(picture)
                                                                       : nullptr;
    const auto run_tile = [&](std::size_t i, OnnxSession& session) {
      const std::shared_ptr<Image> spare = session.backend().acquire(input);
      const ConstImageView pixels = pixels_of(tiles[i], downloaded ? downloaded->view() : picture,
                                              spare->view(), session.queue());
      const auto outputs = session.run(pixels, tensor_for(tiles[i], input), Memory::host);
      YunetTables tables;
      std::ranges::transform(places_, tables.begin(),
                             [&](std::size_t place) { return Table(outputs[place]); });
      read(i, tables);
    };
    if (at_once > 1) return pool_.run(tiles.size(), at_once, run_tile);
    for (std::size_t i = 0; i < tiles.size(); ++i) run_tile(i, *session_);
  }

  RealTimeShare real_time_share() const override { return {.in_turn = 1, .most = 4}; }

 private:
  std::shared_ptr<const Image> download(ConstImageView picture) {
    const std::shared_ptr<Image> copy = session_->backend().acquire(picture.size());
    session_->queue().copy(bytes_of(picture), bytes_of(copy->view()));
    return session_->queue().to_host(copy);
  }

  std::unique_ptr<OnnxSession> session_;
  SessionPool pool_;
  std::vector<std::size_t> places_;  // Of kYunetOutputs among the session's.
};

}  // namespace

std::unique_ptr<TileRunner> make_onnx_tile_runner(std::unique_ptr<OnnxSession> session) {
  return std::make_unique<OnnxTileRunner>(std::move(session));
}

}  // namespace filterscope::inference
