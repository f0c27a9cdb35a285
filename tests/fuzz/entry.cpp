// libFuzzer's way into one target. An exception that gets here is a finding.
#include <cstdint>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  filterscope::fuzz::FILTERSCOPE_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
