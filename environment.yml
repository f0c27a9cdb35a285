# The compilers, the CUDA toolkit and the newest libraries, with no need for root.
# conda-forge has no PipeWire, so the build takes the system's. docs/installing.md says how to build.
name: filterscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The newest that CUDA 12 accepts too.
  - gcc_linux-64 =14
  - gxx_linux-64 =14
  - cmake
  - ninja
  - pkg-config

  - cuda-version >=12
  - cuda-nvcc
  - cuda-nvrtc-dev

  - ffmpeg * gpl*
  - glfw
  - wayland
  - imgui
  - libgl-devel
  - libheif
  - libtiff
  - libwebp-base
  - libexif
  - lcms2
  - freetype
  - libraqm
  - glib  # The pkg-config file of libraqm names its headers.
  - font-inter
  - fonticon-fontawesome6
  - font-ttf-dejavu
  - libhwy
  - tbb-devel
  - libboost-devel
  - onnxruntime-cpp >=1.21 *cpu*
  - libopencv
  - libprotobuf
  - cli11
  - fmt
  - nlohmann_json
  - tomlplusplus

  - gtest
  - gmock
  - xorg-libx11

  # conda-forge's glad is version 1.
  - pip
  - pip:
      - glad2
