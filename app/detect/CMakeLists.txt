set(schema ${CMAKE_CURRENT_SOURCE_DIR}/inference/faces/onnx_subset.proto)
add_custom_command(OUTPUT onnx_subset.pb.cc onnx_subset.pb.h
  COMMAND ${PROTOC} --cpp_out=. --proto_path=${CMAKE_CURRENT_SOURCE_DIR}/inference/faces ${schema}
  DEPENDS ${schema} VERBATIM)
add_library(onnx_subset STATIC onnx_subset.pb.cc)
target_include_directories(onnx_subset SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(onnx_subset PUBLIC PkgConfig::protobuf)

filterscope_layer(detect filterscope_backend filterscope_media
  PRIVATE onnx_runtime onnx_subset opencv_networks ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json fmt::fmt)
