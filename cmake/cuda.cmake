# Decides whether the CUDA back end is built, and for which GPUs.

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(cuda_found ON)
else()
  set(cuda_found OFF)
endif()
option(FILTERSCOPE_CUDA "Build the CUDA back end" ${cuda_found})
option(FILTERSCOPE_ALL_GPUS "Compile for every GPU that the toolkit knows, as a package must" OFF)

if(NOT FILTERSCOPE_CUDA)
  message(STATUS "filterscope: building the CPU back end alone")
  return()
endif()

if(FILTERSCOPE_ALL_GPUS)
  # Machine code for x.0 runs on every x.y. The last entry brings PTX too, for GPUs still to come.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code
                  OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" families "${known}")
  list(FILTER families INCLUDE REGEX "^(75|([89]|[1-9][0-9])0)$")
  list(SORT families COMPARE NATURAL)
  list(JOIN families "-real;" CMAKE_CUDA_ARCHITECTURES)
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities ERROR_QUIET)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
  string(REPLACE "." "" capabilities "${capabilities}")
  string(REGEX MATCH "^[0-9]+" architecture "${capabilities}")
  # With no GPU in sight, or one that this toolkit does not know, the oldest supported code serves:
  # the driver compiles it for any newer GPU.
  if(NOT architecture OR architecture LESS 75 OR NOT known MATCHES "compute_${architecture}\n")
    set(architecture 75)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architecture} CACHE STRING "GPU architectures to compile for")
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
# CMake 3.25 knows no C++20 dialect for nvcc.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
string(APPEND CMAKE_CUDA_FLAGS " --expt-relaxed-constexpr --extended-lambda")
message(STATUS "filterscope: CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
