filterscope_layer(backend filterscope_kernels PRIVATE fmt::fmt)

file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/lessons/*.cu)
foreach(path ${lessons})
  cmake_path(GET path STEM name)
  filterscope_embed(filterscope_backend lesson_${name} ${path})
endforeach()
