filterscope_layer(detect filterscope_backend filterscope_media
  PRIVATE onnx_runtime opencv_networks ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json fmt::fmt)
