filterscope_layer(media filterscope_kernels PRIVATE PkgConfig::ffmpeg TBB::tbb fmt::fmt)
