#pragma once

#include "backend/backend.hpp"

namespace filterscope {

// Uses the primary context of the first GPU, with blocking synchronisation, which lets FFmpeg's
// hardware decoder share it. Throws Error with the reason if there is no usable GPU.
std::unique_ptr<Backend> make_cuda_backend();

}  // namespace filterscope
