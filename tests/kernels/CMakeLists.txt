filterscope_test(kernels)
