#include <gtest/gtest.h>

#include <cstdlib>

#include "backend/heap.hpp"
#include "backend/user_kernel/child.hpp"

int main(int argc, char** argv) {
  filterscope::user_kernel::serve_if_sandbox(argc, argv);
  filterscope::share_one_heap();
  setenv("HF_ENDPOINT", "file:///absent",
         1);  // No test, and no program that it starts, may download.
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
