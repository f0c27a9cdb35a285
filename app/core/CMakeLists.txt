filterscope_layer(core Threads::Threads)
