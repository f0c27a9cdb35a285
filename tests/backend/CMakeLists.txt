filterscope_test(backend)
