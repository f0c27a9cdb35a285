#include "backend/user_kernel/cpu/host_compiler.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <fstream>
#include <future>
#include <regex>
#include <set>

#include "backend/user_kernel/cpu/line_table.hpp"
#include "backend/user_kernel/embedded.hpp"
#include "backend/user_kernel/process.hpp"
#include "backend/user_kernel/sandbox.hpp"
#include "core/error.hpp"
#include "core/temporary_folder.hpp"
#include "core/text.hpp"

namespace filterscope::user_kernel {
namespace {

using Words = std::vector<std::string>;

// The emulator ends a thread by throwing through the kernel, so that needs unwind tables. A loop
// that does nothing must still be endless, as it is on a GPU. A library with a unique symbol
// could never be unloaded.
constexpr std::string_view kCommonFlags =
    "-std=c++20 -nostdinc -fPIC -fvisibility=hidden -fno-exceptions -fasynchronous-unwind-tables "
    "-fno-threadsafe-statics -fno-strict-aliasing -fwrapv -fsigned-char -fno-math-errno "
    "-fno-finite-loops -fstack-clash-protection -fdiagnostics-color=never -Wno-narrowing "
    "-fno-gnu-unique -fno-extern-tls-init -Werror=vla";
constexpr std::string_view kCheckFlags =
    "-fsanitize=bounds,integer-divide-by-zero,return -fno-sanitize-recover=all";
constexpr std::string_view kOptimisedFlags =
    "-O3 -march=native -ffp-contract=fast -fno-trapping-math -Wunused-variable";
// Unoptimised code follows the source, access by access and line by line.
constexpr std::string_view kTracedFlags =
    "-O0 -g1 -w -fsanitize=thread -fsanitize-coverage=trace-pc";

Words words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string whole_program(const Source& source) {
  std::string passes, descriptions;
  for (int index = 0; const std::string& entry : source.entries) {
    passes += fmt::format("filterscope::user_kernel::run_thread<&{}>, ", entry);
    descriptions += fmt::format(
        "&filterscope::user_kernel::described_pass<{}, "
        "filterscope::user_kernel::signature_of<decltype(&{})>>, ",
        index++, entry);
  }
  return fmt::format(R"(#include "kernels/user_kernel/cpu/emulation.cuh"
{}
#line 1 "passes"
const void* filterscope_descriptions[] = {{{}nullptr}};
FILTERSCOPE_EXPORT const filterscope::user_kernel::RunThread filterscope_passes[] = {{{}nullptr}};
)",
                     source.text, descriptions, passes);
}

Signature signature_in(const std::string& assembly, std::size_t pass) {
  const std::string mark = fmt::format("described_passILi{}ELy", pass);
  return std::strtoull(&assembly.at(assembly.find(mark)) + mark.size(), nullptr, 10);
}

// Each thread-local symbol that is used but not defined is an `extern __shared__` array.
std::string with_dynamic_shared(std::string assembly) {
  static const std::regex kUse(R"((\w+)@tls|:tlsdesc:(\w+))", std::regex::icase);
  std::set<std::string> used;
  for (const std::string_view line : lines_of(assembly)) {
    std::cmatch match;
    const bool is_candidate = line.size() < 500 && line.find_first_of("@:") != std::string::npos;
    if (is_candidate && std::regex_search(line.begin(), line.end(), match, kUse))
      used.insert(match.str(1) + match.str(2));
  }
  for (const std::string& name : used) {
    if (assembly.find("\n" + name + ":") == std::string::npos && !name.starts_with("_TLS_"))
      assembly += fmt::format(".set {}, filterscope_dynamic_shared\n", name);
  }
  return assembly;
}

class HostCompiler {
 public:
  HostCompiler(const Source& source, const std::stop_token& stop)
      : limit_{Clock::now() + kCompileLimit, stop} {
    using namespace embedded;
    for (const auto& [name, bytes] : {std::pair{"arguments.hpp", user_kernel_arguments()},
                                      {"prelude.cuh", user_kernel_prelude()},
                                      {"cpu/interface.hpp", user_kernel_interface()},
                                      {"cpu/keywords.cuh", user_kernel_keywords()},
                                      {"cpu/maths.cuh", user_kernel_maths()},
                                      {"cpu/cooperation.cuh", user_kernel_cooperation()},
                                      {"cpu/emulation.cuh", user_kernel_emulation()}}) {
      folder_.write(fmt::format("kernels/user_kernel/{}", name), as_text(bytes));
    }
    folder_.write("hooks.cpp", as_text(user_kernel_hooks()));
    folder_.write("program.cpp", whole_program(source));
  }

  struct Product {
    std::string log;
    std::string assembly;
    std::string library;  // Empty if there are errors.
  };

  Product build(bool is_traced) const {
    const std::string name = is_traced ? "traced" : "optimised";
    Product product;
    if (!run(fmt::format("{} {} -S", kCheckFlags, is_traced ? kTracedFlags : kOptimisedFlags),
             {"program.cpp"}, name + ".s", product.log)) {
      return product;
    }
    product.assembly = with_dynamic_shared(read(name + ".s"));
    folder_.write(name + ".s", is_traced ? with_line_table(product.assembly) : product.assembly);
    if (run("-O1 -shared -nodefaultlibs -Wl,-z,defs -lm -lc -lgcc", {name + ".s", "hooks.cpp"},
            name + ".so", product.log)) {
      product.library = read(name + ".so");
    }
    return product;
  }

 private:
  std::string path_of(const std::string& name) const { return folder_.path() / name; }

  std::string read(const std::string& name) const {
    std::ifstream file(path_of(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  // Returns whether the compiler succeeded, and adds what it said to `log`.
  bool run(std::string_view flags, const Words& inputs, const std::string& output,
           std::string& log) const {
    const char* const chosen = std::getenv("CXX");
    const std::string compiler = chosen != nullptr && *chosen != '\0' ? chosen : "c++";
    // Its messages are read, so they must be in English. Its own temporary files go with ours.
    Words command{"env", "LC_ALL=C", "TMPDIR=" + folder_.path().string()};
    std::ranges::move(words_of(compiler), std::back_inserter(command));
    for (const std::string& input : inputs) command.push_back(path_of(input));
    std::ranges::move(words_of(fmt::format("{} {}", kCommonFlags, flags)),
                      std::back_inserter(command));
    command.insert(command.end(), {"-I", folder_.path(), "-o", path_of(output)});

    const std::string log_name = output + ".log";
    const std::unique_ptr<FILE, int (*)(FILE*)> messages(
        std::fopen(path_of(log_name).c_str(), "we"), std::fclose);
    if (!messages) throw Error("cannot write to " + folder_.path().string());
    const std::optional<bool> succeeded =
        Subprocess("env", command, {.error = fileno(messages.get())}).wait(limit_);
    if (limit_.stop.stop_requested()) throw Error("compiling was stopped");
    if (!succeeded) {
      throw Error(fmt::format("compiling did not end within {} seconds; make the kernel simpler",
                              kCompileLimit.count()));
    }
    const std::string said = read(log_name);
    if (said.starts_with("env: ")) {
      throw Error(fmt::format(
          "cannot run {}, which compiles kernels for the CPU; install g++, or name it in CXX",
          compiler));
    }
    log += said;
    return *succeeded;
  }

  TemporaryFolder folder_;
  WaitLimit limit_;
};

}  // namespace

Build compile_for_cpu(const Source& source, const std::stop_token& stop) {
  const HostCompiler compiler(source, stop);
  auto building_traced = std::async(std::launch::async, [&] { return compiler.build(true); });
  HostCompiler::Product optimised = compiler.build(false);
  HostCompiler::Product traced = building_traced.get();

  Build build{BackendKind::cpu, std::move(optimised.log)};
  if (optimised.library.empty()) return build;
  build.log += traced.log;
  if (traced.library.empty()) return build;
  build.binary = std::move(optimised.library);
  build.checked = std::move(traced.library);
  for (const std::string& entry : source.entries)
    build.passes.push_back({entry, "", signature_in(optimised.assembly, build.passes.size())});
  return build;
}

}  // namespace filterscope::user_kernel
