find_package(X11 REQUIRED)
filterscope_test(ui filterscope_ui X11::X11)
add_dependencies(test-ui filterscope)
