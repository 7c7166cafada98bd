# What scripts/build-wheel compiles with, and takes the wheel's libraries from. All of it runs on glibc 2.28.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - sysroot_linux-64=2.28
  - gcc_linux-64=14
  - gxx_linux-64=14
  - cmake
  - ninja
  - pkg-config
  - patchelf
  - python=3.12
  - pip
  - wheel
  - scikit-build-core

  # Drivers for CUDA 12 and 13 both run its code, and it knows every card from sm_70 to sm_120.
  - cuda-version=12.8
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcufft-dev

  - libgl-devel
  - libopengl-devel
  - libegl-devel
  # Later builds hold drivers for other makers' cards too, and are twice as large.
  - mesa-llvmpipe=26.1
  - glew
  - glfw
  # ImGui links SDL, whose later versions do not start without SDL 3 and its libraries for sound.
  - imgui=1.91
  - sdl2=2.30
  - libvulkan-loader
  - libvulkan-headers
  - font-inter
  - freetype
  - fontconfig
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
  # HDF5 2 brings the client libraries of S3.
  - hdf5=1.14=nompi*
  - libnetcdf=*=nompi*
  - liblzf
  # These builds do without ICU, which would add 14 MB.
  - libxml2-16=2.15.4=hbdfff7e*
  - libcurl=8.21.0=hcf29cc6*
