#include <gtest/gtest.h>

#include "backend/live/sandbox.hpp"

int main(int argc, char** argv) {
  filterscope::live::serve_if_sandbox(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
