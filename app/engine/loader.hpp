#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <thread>

#include "engine/board.hpp"
#include "engine/engine.hpp"
#include "engine/player.hpp"

namespace filterscope {

// Opens and closes sources, either of which can take seconds, on a thread of its own. It owns the
// Player of the source that is open.
class Loader {
 public:
  Loader(Backend& backend, Board& board, OpenSource opener);

  // Gives up on a source that is still being opened. The feed's source may be open already.
  void load(Feed feed);
  // Whether the source that is being opened starts to play.
  void set_autoplay(bool autoplay);

 private:
  struct Request {
    Feed feed;
    std::stop_source cancel;
  };

  void run(const std::stop_token& stop);
  std::optional<Request> next_request(const std::stop_token& stop);
  void serve(Feed feed, const std::stop_token& cancel);
  void await_camera(const Input& input, const std::stop_token& cancel);
  // Returns why it failed, unless it plays or was cancelled.
  std::optional<std::string> try_to_play(Feed feed, const std::stop_token& cancel);
  void close_source();
  void play(Feed feed);

  Backend& backend_;
  Board& board_;
  OpenSource opener_;

  // Under the board's lock.
  std::optional<Request> request_;
  std::stop_source cancel_;
  bool autoplay_ = true;

  std::optional<Player> player_;
  std::jthread thread_;
};

}  // namespace filterscope
