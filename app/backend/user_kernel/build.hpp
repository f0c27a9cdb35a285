// A user's kernel as source, as compiled code, and with its launch settings.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backend/backend.hpp"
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
  bool takes(Argument argument) const { return std::ranges::count(arguments(), argument) > 0; }
  bool operator==(const Pass&) const = default;
};

struct Build {
  BackendKind kind = BackendKind::cuda;  // Where it runs.
  std::string log;
  std::string binary;  // A cubin, or the host's shared library. Empty if it does not compile.
  // The same with a check of each access: as PTX that cannot fault or hang, or as the host's traced
  // build.
  std::string checked;
  std::vector<Pass> passes;

  // How many frames before the present one its History arguments ask for.
  int earlier_frames() const;
};

// What can change without compiling.
struct Settings {
  Size block;
  std::int64_t shared_bytes = 0;
  std::array<std::uint32_t, kMaxKernelParams> params{};  // The kernel's Params, a word for each.
  bool is_checked = true;                                // Which build the GPU runs.
  bool operator==(const Settings&) const = default;
};

// A kernel's error that was caught before it could do harm.
struct Mistake {
  int line = 0;  // 0 if it is not known.
  MistakeKind kind = MistakeKind::crash;
  int x = 0;  // Of an access outside a view.
  int y = 0;
  int other_line = 0;  // The write of a race, or the barrier at which other threads wait.

  // Threads were ended, so the picture is incomplete.
  bool is_fatal() const { return kind < MistakeKind::input; }
};

inline bool is_fatal(const std::optional<Mistake>& mistake) {
  return mistake && mistake->is_fatal();
}

// The mistake that a Mailbox holds.
std::optional<Mistake> decode(Miss miss);

// The GPU's compute capability, as 90 for 9.0. The CUDA back end must be in use.
int gpu_architecture();

bool has_nvrtc();

// Compiles with NVRTC, which needs no GPU. Throws Error if there is no NVRTC.
Build compile_for_gpu(const Source& source, int architecture);

}  // namespace filterscope::user_kernel
