// The source files that are compiled at run time.
#pragma once

#include <span>
#include <string_view>

namespace filterscope {
namespace embedded {

std::span<const unsigned char> user_kernel_arguments();
std::span<const unsigned char> user_kernel_prelude();
std::span<const unsigned char> user_kernel_interface();
std::span<const unsigned char> user_kernel_keywords();
std::span<const unsigned char> user_kernel_maths();
std::span<const unsigned char> user_kernel_cooperation();
std::span<const unsigned char> user_kernel_emulation();
std::span<const unsigned char> user_kernel_hooks();

std::span<const unsigned char> lesson_add_frames();
std::span<const unsigned char> lesson_gray();
std::span<const unsigned char> lesson_histogram();
std::span<const unsigned char> lesson_mean();
std::span<const unsigned char> lesson_mean_tiled();
std::span<const unsigned char> lesson_nlm();
std::span<const unsigned char> lesson_reduction();
std::span<const unsigned char> lesson_separable_blur();
std::span<const unsigned char> lesson_slit_scan();
std::span<const unsigned char> lesson_starter();

}  // namespace embedded

inline std::string_view as_text(std::span<const unsigned char> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace filterscope
