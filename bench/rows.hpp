#pragma once

namespace filterscope::bench {

void add_cuda_rows();

}  // namespace filterscope::bench
