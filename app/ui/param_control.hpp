#pragma once

#include <optional>

#include "core/param.hpp"
#include "ui/toasts.hpp"

namespace filterscope {

// The control that a declaration calls for, with its tooltip, one item wide. Returns a new value if
// the user gave one. A typed value that is not allowed becomes a toast.
std::optional<Value> param_control(const Param& param, const Value& value, Toasts& toasts,
                                   bool lit = true);

}  // namespace filterscope
