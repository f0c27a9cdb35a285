#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

// A real fault can stop OpenGL in every process, so a test that makes one runs only on request.
#define SKIP_UNLESS_FAULTS_ARE_ALLOWED()                 \
  if (std::getenv("FILTERSCOPE_TEST_FAULTS") == nullptr) \
  GTEST_SKIP() << "it makes the GPU fault; set FILTERSCOPE_TEST_FAULTS to allow that"
