filterscope_layer(filters filterscope_backend PRIVATE fmt::fmt)
