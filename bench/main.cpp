#include <benchmark/benchmark.h>

#include "backend/backend.hpp"
#include "bench/harness.hpp"
#include "bench/rows.hpp"

int main(int argc, char** argv) {
  using namespace filterscope;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  const BackendChoice best = choose_backend(std::nullopt);
  const bool has_gpu = best.backend->kind() == BackendKind::cuda;
  benchmark::AddCustomContext("gpu",
                              has_gpu ? best.backend->device_name() : "none: " + best.why_not_cuda);
#if FILTERSCOPE_WITH_CUDA
  if (has_gpu) {
    bench::add_cuda_rows();
    bench::add_box_rows(BackendKind::cuda);
    bench::add_lut_rows(BackendKind::cuda);
    bench::add_measure_rows(BackendKind::cuda);
    bench::add_ladder_rows(BackendKind::cuda);
    bench::add_deep_rows(BackendKind::cuda);
    bench::add_present_rows();
  }
#endif
  bench::add_cpu_rows();
  bench::add_box_rows(BackendKind::cpu);
  bench::add_lut_rows(BackendKind::cpu);
  bench::add_measure_rows(BackendKind::cpu);
  bench::add_ladder_rows(BackendKind::cpu);
  bench::add_deep_rows(BackendKind::cpu);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return bench::has_rejected_output() ? 1 : 0;
}
