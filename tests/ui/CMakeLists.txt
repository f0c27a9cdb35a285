find_package(X11 REQUIRED)
find_package(glfw3 REQUIRED)
filterscope_test(ui filterscope_ui X11::X11 nlohmann_json::nlohmann_json)
target_compile_definitions(test-ui PRIVATE FILTERSCOPE_GLFW_VERSION_MINOR=${glfw3_VERSION_MINOR})
set_tests_properties(ui PROPERTIES COST 2)  # The longest start first.
add_dependencies(test-ui filterscope)
