#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "backend/backend.hpp"

namespace filterscope {

struct KernelCheck {
  bool compiles = false;
  std::string messages;  // A line "FILE:LINE: text" for each error and warning.
};

// Compiles a user's kernel for each type of pixel that it offers, with no GPU. With no wish it uses
// NVRTC if there is one, and else the host's compiler. Throws Error if the file cannot be read or
// there is no compiler.
KernelCheck check_kernel(const std::string& path, std::optional<BackendKind> wish = std::nullopt,
                         const std::stop_token& stop = {});

}  // namespace filterscope
