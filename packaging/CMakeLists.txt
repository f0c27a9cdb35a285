# What `cmake --install` copies, and the .deb that CPack makes of it.

include(GNUInstallDirs)

# Libraries from outside the system's folders, such as conda's, are still found once it is installed.
set_target_properties(filterscope PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# The ONNX Runtime that was fetched is in a cache, so a copy is installed and searched first.
if(onnxruntime_folder PATH_EQUAL ${fetched_onnxruntime}/lib)
  set(private_libraries lib/filterscope)
  file(RELATIVE_PATH from_program /${CMAKE_INSTALL_BINDIR} /${private_libraries})
  set_target_properties(filterscope PROPERTIES INSTALL_RPATH $ORIGIN/${from_program})
  if(FILTERSCOPE_ALL_GPUS)
    # A package is for other computers, so it has no path of this one, and no need of cuDNN.
    set_target_properties(filterscope PROPERTIES INSTALL_RPATH_USE_LINK_PATH OFF)
    set(left_out PATTERN *providers_cuda* EXCLUDE)
  endif()
  install(DIRECTORY ${onnxruntime_folder}/ DESTINATION ${private_libraries}
    PATTERN libonnxruntime.so EXCLUDE ${left_out})
endif()
install(TARGETS filterscope)
install(FILES filterscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES filterscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES completion.bash RENAME filterscope
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The man page is made when it is installed, so that building never has to run the program.
set(man_page ${CMAKE_CURRENT_BINARY_DIR}/filterscope.1.gz)
install(CODE "
  file(REMOVE [[${man_page}]])
  execute_process(COMMAND [[${CMAKE_CURRENT_SOURCE_DIR}/man-page]] [[$<TARGET_FILE:filterscope>]]
    COMMAND gzip --best --no-name OUTPUT_FILE [[${man_page}]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES ../README.md ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../third_party/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/third_party)
# These are compiled into the program, so their notices travel with it.
if(NOT IMGUI_WITH_BACKENDS_DIR)
  foreach(package fonts-dejavu-core fonts-font-awesome fonts-inter libcli11-dev libimgui-dev
                  nlohmann-json3-dev python3-glad)
    install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.copyright
      DESTINATION ${CMAKE_INSTALL_DOCDIR}/third_party OPTIONAL)
  endforeach()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The filterscope authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Denoises, blurs and draws detections on images, video and cameras as they
play, with CUDA on an NVIDIA GPU or else on the CPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see what is loaded on demand: OpenGL, and NVRTC for a user's kernels.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libgl1-mesa-dri")
# Models are downloaded over HTTPS, and without a GPU a user's kernels are built by the C++ compiler.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, pipewire, v4l2loopback-dkms")
if(FILTERSCOPE_CUDA)
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS
    ", cuda-nvrtc-${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR} | libnvrtc12")
endif()
include(CPack)
