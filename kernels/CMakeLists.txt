filterscope_layer(kernels filterscope_core PRIVATE TBB::tbb PkgConfig::highway fmt::fmt)
target_compile_options(filterscope_kernels PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>)
if(FILTERSCOPE_CUDA)
  # The static runtime loads the driver on demand, so the program starts where there is none.
  target_link_libraries(filterscope_kernels PUBLIC CUDA::cudart_static)
endif()
