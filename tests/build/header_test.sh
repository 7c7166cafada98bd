#!/usr/bin/env bash
# Compiles the public header with no build system. Usage: header_test.sh C++-COMPILER [NVCC NVCC-OPTION...]
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" -std=c++20 -Iinclude -Wall -Wextra -Werror -fsyntax-only -x c++ - <<<'#include <warpglass/warpglass.hpp>'
[ $# = 1 ] || "${@:2}" -std=c++20 -Iinclude -Werror=all-warnings -c tests/build/plain_nvcc.cu -o "$scratch/plain.o"
