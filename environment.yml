# All that Warpglass needs to build, with no root, on any distribution. The GPU's driver comes from the system.
#
#   conda env create --file environment.yml && conda activate warpglass
#   cmake --preset default && cmake --build --preset default && build/warpglass
name: warpglass
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64=14
  - gxx_linux-64=14
  - cmake>=3.22
  - ninja
  - pkg-config

  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcufft-dev

  - libgl-devel
  - libopengl-devel
  - libegl-devel
  - glew
  - glfw
  - imgui=1.92
  - libvulkan-headers  # the imgui package asks for them
  - font-inter
  - freetype
  - fontconfig
  - cairo
  - glm
  - fmt
  - cli11
  - nlohmann_json
  - zlib
  - bzip2
  - libpng
  - libjpeg-turbo
  - libwebsockets
  - libtiff
  - libzip
  - pugixml
  - hdf5
  - libnetcdf
  - liblzf

  - gtest
  - gmock
  - rapidcheck
