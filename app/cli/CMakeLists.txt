filterscope_sources(sources)
list(REMOVE_ITEM sources main.cpp)
add_library(filterscope_cli STATIC ${sources})
target_link_libraries(filterscope_cli
  PUBLIC filterscope_ui
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
target_compile_definitions(filterscope_cli PRIVATE FILTERSCOPE_VERSION="${PROJECT_VERSION}")
# They run once, and optimising them would take longer than any other file of the build.
set_source_files_properties(options.cpp reports.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(filterscope main.cpp)
target_link_libraries(filterscope PRIVATE filterscope_cli)
