filterscope_test(core)
