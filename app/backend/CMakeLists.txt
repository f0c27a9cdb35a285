filterscope_layer(backend filterscope_kernels PRIVATE fmt::fmt)
