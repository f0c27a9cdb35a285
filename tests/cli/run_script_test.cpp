// A copy of ./run, on a computer whose driver, toolkits and packages are mocks.
#include <fmt/core.h>

#include "tests/support/program.hpp"

namespace filterscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class RunScript : public testing::Test, public Workplace {
 protected:
  RunScript() {
    std::filesystem::copy(source_dir() / "run", path("run"));
    std::filesystem::copy(source_dir() / "third_party", path("third_party"));
    mock("third_party/get-onnxruntime", "");
    mock("build/filterscope", "");
    mock("build/imgui-package/usr/share/doc/libimgui-dev/examples/backends/imgui_impl_glfw.cpp",
         "");
    mock("bin/cmake", "echo cmake \"$@\"");
    mock("bin/cpack", "");
    mock("bin/sudo", "exec \"$@\"");
    mock("bin/apt-get", "echo apt-get \"$@\"");
    mock("bin/dpkg-query", "printf 'installed %s;' \"$@\"");
    mock("bin/nvidia-smi", "exit 9");
    mock("bin/nvcc", "exit 127");
    offer_packages("(none)", "(none)", "(none)");
  }

  void mock(const std::string& name, const std::string& script) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    write_file(path(name), "#!/bin/sh\n" + script + "\n");
    std::filesystem::permissions(path(name), std::filesystem::perms::owner_all);
  }
  void install_gpu(const std::string& driver, const std::string& capability) const {
    mock("bin/nvidia-smi",
         fmt::format("case $1 in *driver_version) echo {};; *compute_cap) echo {};; esac", driver,
                     capability));
  }
  void install_nvcc(const std::string& version, const std::string& name = "bin/nvcc") const {
    mock(name, fmt::format("echo 'Cuda compilation tools, release {0}, V{0}.1'", version));
  }
  // The versions of the distribution's toolkit, and of NVIDIA's 12 and 13.
  void offer_packages(const char* own, const char* twelve, const char* thirteen) const {
    mock("bin/apt-cache", fmt::format("case $2 in nvidia-cuda-toolkit) v='{}';; *-12) v='{}';; "
                                      "*-13) v='{}';; esac; echo \"  Candidate: $v\"",
                                      own, twelve, thirteen));
  }

  Outcome start(Words arguments = {}) const {
    arguments.insert(arguments.begin(), path("run"));
    return run({arguments,
                {"CUDACXX", "FILTERSCOPE_CMAKE_FLAGS", "PATH=" + path("bin") + ":/usr/bin:/bin",
                 "FILTERSCOPE_TOOLKITS=" + path("local")}});
  }
  std::string messages(Words arguments = {}) const {
    const Outcome outcome = start(std::move(arguments));
    EXPECT_TRUE(succeeds(outcome));
    return outcome.err;
  }

  static testing::Matcher<std::string> advises(const std::string& package) {
    return HasSubstr("'sudo apt-get install --no-remove " + package + "'");
  }
  testing::Matcher<std::string> builds_with(const std::string& nvcc) const {
    return HasSubstr("-DFILTERSCOPE_CUDA=ON -DCMAKE_CUDA_COMPILER=" + path(nvcc));
  }
  static testing::Matcher<std::string> builds_for_the_cpu() {
    return HasSubstr("-DFILTERSCOPE_CUDA=OFF");
  }
};

TEST_F(RunScript, LeadsDriver535ToCuda12) {
  install_gpu("535.261.03", "8.6");
  offer_packages("11.8.89~11.8.0-5", "(none)", "(none)");
  EXPECT_THAT(messages(), AllOf(advises("cuda-toolkit-12"), HasSubstr("NVIDIA's repository"),
                                builds_for_the_cpu()));
  offer_packages("11.8.89~11.8.0-5", "12.9.1-1", "13.0.2-1");
  EXPECT_THAT(messages(), AllOf(advises("cuda-toolkit-12"), Not(HasSubstr("repository"))));
}

TEST_F(RunScript, PrefersTheDistributionsToolkitUnlessItIsTooOldForTheCard) {
  offer_packages("12.0.140~12.0.1-4", "12.9.1-1", "13.0.2-1");
  install_gpu("580.95.05", "8.9");
  EXPECT_THAT(messages(), advises("nvidia-cuda-toolkit"));
  install_gpu("580.95.05", "12.0");
  EXPECT_THAT(messages(), AllOf(HasSubstr("12.8 or later"), advises("cuda-toolkit-13")));
  install_gpu("570.86.16", "12.0");
  EXPECT_THAT(messages(), advises("cuda-toolkit-12"));
}

TEST_F(RunScript, PassesOverAToolkitThatIsTooNewForTheDriver) {
  install_gpu("535.261.03", "8.6");
  install_nvcc("13.0");
  EXPECT_THAT(messages(),
              AllOf(HasSubstr("is CUDA 13.0"), advises("cuda-toolkit-12"), builds_for_the_cpu()));
  install_nvcc("12.4", "local/cuda-12.4/bin/nvcc");
  install_nvcc("12.10", "local/cuda-12.10/bin/nvcc");
  EXPECT_THAT(messages(), AllOf(builds_with("local/cuda-12.10/bin/nvcc"), Not(HasSubstr("run:"))));
  EXPECT_THAT(messages({"--package"}), builds_with("bin/nvcc"));
}

TEST_F(RunScript, UsesAToolkitThatIsOlderThanTheCardOnlyUntilThereIsAnother) {
  install_gpu("580.95.05", "12.0");
  install_nvcc("12.4");
  EXPECT_THAT(messages(), AllOf(advises("cuda-toolkit-13"), builds_with("bin/nvcc")));
  write_file(path("build/CMakeCache.txt"), "CMAKE_CUDA_COMPILER:STRING=" + path("bin/nvcc") + "\n");
  install_nvcc("13.0", "local/cuda/bin/nvcc");
  EXPECT_THAT(messages(), AllOf(builds_with("local/cuda/bin/nvcc"), HasSubstr("--fresh")));
}

TEST_F(RunScript, AdvisesNoToolkitForAnOldCardOrAnOldDriver) {
  install_nvcc("12.4");
  const auto gives_up = AllOf(builds_for_the_cpu(), Not(HasSubstr("apt-get")));
  install_gpu("550.54.14", "6.1");
  EXPECT_THAT(messages(), AllOf(HasSubstr("compute capability 6.1"), gives_up));
  install_gpu("470.256.02", "'Field is not valid'");
  EXPECT_THAT(messages(), AllOf(HasSubstr("driver 470 is too old"), gives_up));
}

TEST_F(RunScript, WithNoDriverUsesAnySupportedToolkit) {
  install_nvcc("11.8");
  EXPECT_THAT(messages(), AllOf(builds_for_the_cpu(), Not(HasSubstr("apt-get"))));
  install_nvcc("13.0");
  EXPECT_THAT(messages(), builds_with("bin/nvcc"));
}

TEST_F(RunScript, StopsRatherThanLetAptRemoveAPackage) {
  mock("bin/dpkg-query", "");
  mock("bin/apt-get", R"(case "$*" in *--no-remove*) exit 100;; install*) echo Removing;; esac)");
  const Outcome outcome = start();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("--simulate"), Not(HasSubstr("Removing"))));
}

}  // namespace
}  // namespace filterscope::test
