#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "detect/inference/onnx_session.hpp"

namespace filterscope::inference {

// Copies of one model that run on the host side by side, each on one thread. A small network gains
// far less from several threads of its own. It belongs to one thread.
class SessionPool {
 public:
  using Task = std::function<void(std::size_t index, OnnxSession& session)>;

  explicit SessionPool(std::filesystem::path model);

  // How many runs at this size can go at once, for the cores and for the memory that each takes.
  static int most_at_once(Size input);

  // Calls `task` for each index below `count`, `at_once` at a time, and waits. The sessions take
  // pictures on the host, and are opened as they are first needed. Throws Error.
  void run(std::size_t count, int at_once, const Task& task);

 private:
  std::filesystem::path model_;
  std::unique_ptr<Backend> host_;
  std::vector<std::unique_ptr<OnnxSession>> sessions_;
};

}  // namespace filterscope::inference
