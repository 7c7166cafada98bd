# Debian's cross compiler and this machine's nvcc, with the Arm libraries that scripts/build-aarch64 fetches.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})

cmake_path(SET arm NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.cache/aarch64)
list(APPEND CMAKE_PREFIX_PATH ${arm}/usr /usr/aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${arm}/usr/lib/aarch64-linux-gnu)
set(CUDA_CUDART ${arm}/nvidia/cu13/lib/libcudart.so.13 CACHE FILEPATH "")
set(CUDA_cudart_static_LIBRARY ${arm}/nvidia/cu13/lib/libcudart_static.a CACHE FILEPATH "")
