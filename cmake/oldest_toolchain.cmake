# The compilers that scripts/install-oldest provides, with the system's libraries. The programs that they build run on
# any machine with the same distribution.
cmake_path(SET oldest NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.cache/oldest)
set(CMAKE_C_COMPILER ${oldest}/tools/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${oldest}/tools/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_CUDA_COMPILER ${oldest}/tools/bin/nvcc)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
list(APPEND CMAKE_PREFIX_PATH ${oldest}/libraries)
set(CMAKE_INSTALL_RPATH ${oldest}/libraries/lib)

# This GCC has its own C library, whose headers nvcc 12.0 can read however new the system is. Other headers come from
# the system, and so does the C library that is linked, because the system's libraries need it.
set(system_headers -idirafter/usr/include -idirafter/usr/include/x86_64-linux-gnu)
list(JOIN system_headers " " CMAKE_C_FLAGS_INIT)
list(JOIN system_headers " " CMAKE_CXX_FLAGS_INIT)
list(JOIN system_headers "," system_headers)
set(CMAKE_CUDA_FLAGS_INIT -Xcompiler=${system_headers})
set(system_libraries /usr/lib/x86_64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT "--sysroot=/ -B${system_libraries} -Wl,-rpath-link,${system_libraries}")
set(CMAKE_LIBRARY_ARCHITECTURE x86_64-linux-gnu)
list(APPEND CMAKE_LIBRARY_PATH ${system_libraries})
