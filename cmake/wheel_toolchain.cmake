# The compilers and libraries that scripts/build-wheel installs. Nothing is taken from the system.
cmake_path(SET prefix NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.cache/wheel)
set(CMAKE_C_COMPILER ${prefix}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${prefix}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_CUDA_COMPILER ${prefix}/bin/nvcc)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CMAKE_CUDA_FLAGS_INIT -Wno-deprecated-gpu-targets)
list(APPEND CMAKE_PREFIX_PATH ${prefix} ${prefix}/cairo ${prefix}/x86_64-conda-linux-gnu/sysroot/usr)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${prefix}/lib)

# On another machine, anyone might make a folder with the name of the builder's.
set(WARPGLASS_CUDA_LIBRARY_DIR "")
