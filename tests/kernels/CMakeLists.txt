filterscope_test(kernels PkgConfig::highway)
