#pragma once

#include <functional>
#include <optional>

#include "core/param.hpp"
#include "ui/widgets/toasts.hpp"

namespace filterscope {

struct ParamWidgetOptions {
  bool lit = true;
  bool is_chosen = false;             // By the stage, and not by the user.
  std::function<void()> choose_file;  // Answers a click on a File.
};

// The control that a declaration calls for, with its tooltip, one item wide. Returns a new value if
// the user gave one. A typed value that is not allowed becomes a toast.
std::optional<Value> param_control(const Param& param, const Value& value, Toasts& toasts,
                                   const ParamWidgetOptions& look = {});

}  // namespace filterscope
