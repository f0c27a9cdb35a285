# The settings that all of our own code shares, and the helpers that declare a layer.

add_library(filterscope_settings INTERFACE)
target_include_directories(filterscope_settings INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/app)
target_compile_definitions(filterscope_settings INTERFACE
  FILTERSCOPE_WITH_CUDA=$<BOOL:${FILTERSCOPE_CUDA}>)
target_compile_options(filterscope_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  # GCC 12 reports impossible overlaps inside std::string (its bug 105329).
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")
if(FILTERSCOPE_WERROR)
  target_compile_options(filterscope_settings INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()

# Sets `result` to the source files under the current folder. Those in a folder named cuda are left
# out of a build without CUDA, and the lessons are compiled only at run time.
function(filterscope_sources result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
  list(FILTER sources EXCLUDE REGEX "^lessons/")
  if(NOT FILTERSCOPE_CUDA)
    list(FILTER sources EXCLUDE REGEX "(^|/)cuda/")
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles the target's files as one, so that the headers are parsed once. A name in an unnamed
# namespace must therefore be unique in its layer. The files in folders named cuda make a second
# one. Those that include themselves for each instruction set, or X11's macros, stay apart.
function(filterscope_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FILTERSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    file(STRINGS ${source} apart REGEX "^#include <(hwy/foreach_target|X11/)")
    if(source MATCHES "(^|/)cuda/")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP cuda)
    elseif(NOT apart)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP host)
    endif()
  endforeach()
endfunction()

# Declares the library filterscope_NAME from the current folder. The other arguments go to
# target_link_libraries.
function(filterscope_layer name)
  filterscope_sources(sources)
  add_library(filterscope_${name} STATIC ${sources})
  filterscope_unite(filterscope_${name})
  target_link_libraries(filterscope_${name} PUBLIC filterscope_settings ${ARGN})
  # These layers touch no pixels, so time spent on optimising them is wasted.
  if(name MATCHES "^(engine|ui|cli)$")
    target_compile_options(filterscope_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  if(name MATCHES "^(engine|ui|cli|filters|detect|backend)$")
    target_compile_options(filterscope_${name} PRIVATE $<$<CONFIG:Sanitize>:-O0>)
  endif()
endfunction()

# Compiles the file `path` into `target` as `std::span<const unsigned char> symbol()`, in the
# namespace filterscope::embedded.
function(filterscope_embed target symbol path)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${path})
  target_sources(${target} PRIVATE ${source})
endfunction()
