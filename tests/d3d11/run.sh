#!/usr/bin/env bash
# Builds the tests of warpglass/d3d11.hpp with MinGW, and runs them under Wine. Usage: run.sh [CMAKE-OPTION...]
set -euo pipefail
cd "$(dirname "$0")/../.."
build=$PWD/build-d3d11

scripts/install-packages d3d11
scripts/install-windows-cuda
cmake -S tests/d3d11 -B "$build" -G Ninja --toolchain "$PWD/cmake/mingw_toolchain.cmake" "$@"
cmake --build "$build" --parallel "$(nproc)"

# The overrides keep Wine from asking for Mono and Gecko, from adding to the user's menus, and from opening a debugger.
export WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
run() {
    local status=0
    env -u WAYLAND_DISPLAY xvfb-run --auto-servernum --server-args='-screen 0 640x480x24 -noreset' \
        timeout 300 wine "$build/$1" || status=$?
    # Wine's own processes would outlive their display.
    wineserver --kill || true
    return $status
}
run d3d11_tests.exe

# Wine has no CUDA driver.
if output=$(run example_with_cudart.exe 2>&1) || [[ $output != *'driver cannot be loaded'* ]]; then
    echo "With NVIDIA's runtime and no driver, the example should say so and fail. It printed: $output" >&2
    exit 1
fi
echo "With NVIDIA's runtime and no driver: $output"
