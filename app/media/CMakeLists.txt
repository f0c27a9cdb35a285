filterscope_layer(media filterscope_backend PRIVATE PkgConfig::ffmpeg PkgConfig::images TBB::tbb fmt::fmt
  nlohmann_json::nlohmann_json)
target_compile_definitions(filterscope_media PRIVATE __STDC_CONSTANT_MACROS)

target_compile_definitions(filterscope_media PRIVATE FILTERSCOPE_WITH_PIPEWIRE=$<BOOL:${pipewire_FOUND}>)
if(pipewire_FOUND)
  target_link_libraries(filterscope_media PRIVATE pipewire_client)
else()
  file(GLOB pipewire_sources camera/virtual/pipewire/*.cpp)
  set_source_files_properties(${pipewire_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()
