filterscope_sources(sources)
add_library(test_support STATIC ${sources})
filterscope_unite(test_support)
target_link_libraries(test_support PUBLIC
  filterscope_backend filterscope_reference GTest::gtest GTest::gmock fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(files.cpp PROPERTIES
  COMPILE_DEFINITIONS FILTERSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(test_support PRIVATE FILTERSCOPE_WITH_PIPEWIRE=$<BOOL:${pipewire_FOUND}>)
