# Builds for Windows with Debian's MinGW. Only its POSIX variant has std::thread.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# Wine would not find the compiler's own DLLs.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
