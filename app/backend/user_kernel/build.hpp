// A user's kernel as source, as compiled code, and with its launch settings.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/limits.hpp"
#include "kernels/user_kernel/arguments.hpp"

namespace filterscope::user_kernel {

// What the compiler's log calls the user's file.
inline constexpr std::string_view kSourceName = "kernel.cu";

struct Source {
  std::string text;                  // It follows the prelude.
  std::vector<std::string> entries;  // The kernels to launch, in order: "across<Color8>".
  bool operator==(const Source&) const = default;
};

struct Pass {
  std::string entry;
  std::string symbol;  // Its mangled name.
  Signature signature = 0;

  std::vector<Argument> arguments() const {
    std::vector<Argument> all;
    for (Signature rest = signature; rest != 0; rest >>= 8) all.push_back(Argument(rest & 0xFF));
    return all;
  }
  bool operator==(const Pass&) const = default;
};

struct Build {
  std::string log;
  std::string binary;   // Empty if the source does not compile.
  std::string guarded;  // The same as PTX that cannot fault or hang, for trials.
  std::vector<Pass> passes;
};

// What can change without compiling.
struct Settings {
  Size block;
  std::int64_t shared_bytes = 0;
  std::array<std::uint32_t, kMaxKernelParams> params{};  // The kernel's Params, a word for each.
  bool operator==(const Settings&) const = default;
};

// A kernel's error that was caught before it could fault the GPU.
struct Mistake {
  int line;
  Target target;
  int x;
  int y;

  // Threads were ended, so the picture is incomplete.
  bool is_fatal() const { return target < Target::input; }
};

// The GPU's compute capability, as 90 for 9.0. The CUDA back end must be in use.
int gpu_architecture();

// Compiles with NVRTC, which needs no GPU. Throws Error if there is no NVRTC.
Build compile(const Source& source, int architecture);

}  // namespace filterscope::user_kernel
