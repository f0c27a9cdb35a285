#pragma once

#include "backend/backend.hpp"

namespace filterscope::bench {

void add_cpu_rows();
void add_cuda_rows();
void add_box_rows(BackendKind kind);
void add_deep_rows(BackendKind kind);
void add_lut_rows(BackendKind kind);
void add_measure_rows(BackendKind kind);
void add_ladder_rows(BackendKind kind);
void add_present_rows();

}  // namespace filterscope::bench
