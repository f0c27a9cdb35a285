#pragma once

#include "backend/backend.hpp"

namespace filterscope {

std::unique_ptr<Backend> make_cpu_backend();

}  // namespace filterscope
