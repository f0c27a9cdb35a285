filterscope_layer(backend filterscope_core PRIVATE fmt::fmt Boost::context ${CMAKE_DL_LIBS})

file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/lessons/*.cu)
foreach(path ${lessons})
  cmake_path(GET path STEM name)
  filterscope_embed(filterscope_backend lesson_${name} ${path})
endforeach()

set(folder ${PROJECT_SOURCE_DIR}/kernels/user_kernel)
file(GLOB headers CONFIGURE_DEPENDS ${folder}/arguments.hpp ${folder}/prelude.cuh ${folder}/cpu/*)
foreach(path ${headers})
  cmake_path(GET path STEM name)
  filterscope_embed(filterscope_backend user_kernel_${name} ${path})
endforeach()

if(FILTERSCOPE_CUDA)
  # NVRTC is loaded on demand, and a toolkit's libraries are often not on the loader's path.
  set_source_files_properties(user_kernel/cuda/compiler.cpp PROPERTIES
    COMPILE_DEFINITIONS FILTERSCOPE_TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
endif()
