filterscope_layer(detect filterscope_backend filterscope_media
  PRIVATE opencv_networks nlohmann_json::nlohmann_json fmt::fmt)
