// The fixture for tests that run once on each back end.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>

#include "backend/backend.hpp"
#include "tests/reference/pictures.hpp"
#include "tests/reference/reference.hpp"

namespace filterscope::test {

// Skips, saying why, where the back end cannot run.
class OnBackend : public testing::TestWithParam<BackendKind> {
 protected:
  void SetUp() override;

  Backend& backend() { return *backend_; }
  Queue& queue() { return *queue_; }

  std::shared_ptr<Image> to_backend(const Image& image);
  Image from_backend(const std::shared_ptr<const Image>& image);

  // Calls `kernel(in, out, context)` with a poisoned output, and returns that on the host.
  template <typename Kernel>
  Image apply(const Image& input, const Kernel& kernel) {
    const auto in = to_backend(input);
    const auto out = to_backend(reference::flat_picture(input.size(), {0xDE, 0x0A, 0xDB, 0x17}));
    queue().dispatch([&](auto& context) { kernel(in->view(), out->view(), context); });
    return from_backend(out);
  }

 private:
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Queue> queue_;
};

// Fails with the worst pixel unless every sample is within `levels` of the expected one.
testing::AssertionResult within(double levels, const Image& actual,
                                const reference::ExactImage& expected);
testing::AssertionResult within(double levels, const Image& actual, const Image& expected);

}  // namespace filterscope::test

// Follows the definition of a fixture derived from OnBackend. Its tests end in /cpu and /cuda.
#define ON_EACH_BACKEND(Fixture)                                                            \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::Values(BackendKind::cpu, BackendKind::cuda), \
                           [](const auto& each) { return name_of(each.param); })

#define ON_ONE_BACKEND(Fixture, kind)                                     \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::Values(BackendKind::kind), \
                           [](const auto& each) { return name_of(each.param); })
