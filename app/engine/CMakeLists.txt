filterscope_layer(engine filterscope_filters filterscope_media PRIVATE fmt::fmt)
