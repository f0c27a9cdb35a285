find_package(GTest REQUIRED)

# Test code is mostly assertions, which are slow to optimise and gain nothing from it.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)
add_subdirectory(reference)
add_subdirectory(support)

# Declares the program test-NAME from the current folder. The other arguments are its libraries.
function(filterscope_test name)
  filterscope_sources(sources)
  add_executable(test-${name} ${sources})
  filterscope_unite(test-${name})
  target_link_libraries(test-${name} PRIVATE test_support ${ARGN})
  add_test(NAME ${name} COMMAND test-${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

# The longest come first, so that the cores finish together.
foreach(folder cli ui media kernels filters engine detect backend core fuzz)
  add_subdirectory(${folder})
endforeach()
