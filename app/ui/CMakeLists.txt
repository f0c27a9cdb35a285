include(${PROJECT_SOURCE_DIR}/third_party/window.cmake)

filterscope_layer(ui filterscope_engine glad
  PRIVATE imgui_backends PkgConfig::wayland nlohmann_json::nlohmann_json fmt::fmt ${CMAKE_DL_LIBS})
filterscope_embed(filterscope_ui window_font ${INTER_Regular_FILE})
filterscope_embed(filterscope_ui window_font_strong ${INTER_SemiBold_FILE})
filterscope_embed(filterscope_ui code_font ${CODE_FONT_FILE})
filterscope_embed(filterscope_ui icon_font ${ICON_FONT_FILE})
filterscope_embed(filterscope_ui cover_vert ${PROJECT_SOURCE_DIR}/shaders/cover.vert)
filterscope_embed(filterscope_ui picture_frag ${PROJECT_SOURCE_DIR}/shaders/picture.frag)
filterscope_embed(filterscope_ui blur_frag ${PROJECT_SOURCE_DIR}/shaders/blur.frag)
