#!/usr/bin/env bash
# Runs scripts/run on a mock machine, and checks which CUDA Toolkit and architectures it takes.
# Usage: toolkit_test.sh BUILD-FOLDER
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/app/checks.sh
source "$root/tests/app/checks.sh"

# The real script and the real choice, in a project that only records it, since a mock nvcc cannot compile.
mkdir -p project/scripts tools
cp -r "$root"/{cmake,CMakePresets.json} project
cp "$root/scripts/run" project/scripts
ln -s /bin/true project/scripts/install-packages
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(mock NONE)
option(WARPGLASS_CUDA "" ON)
include(cmake/choose_cuda_toolkit.cmake)
include(cmake/choose_cuda_architectures.cmake)
if(WARPGLASS_CUDA)
    warpglass_choose_cuda_toolkit(toolkit)
endif()
if(toolkit_nvcc)
    set(CMAKE_CUDA_COMPILER ${toolkit_nvcc} CACHE FILEPATH "")
    warpglass_choose_cuda_architectures(${toolkit_nvcc})
endif()
add_custom_target(warpglass)
file(WRITE ${PROJECT_BINARY_DIR}/warpglass
    "#!/bin/sh\necho 'CUDA [${toolkit_version}] [${toolkit_host_compiler}] for ${CMAKE_CUDA_ARCHITECTURES}'\n")
file(CHMOD ${PROJECT_BINARY_DIR}/warpglass PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
set(CPACK_INSTALL_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/build_for_package.cmake)
include(CPack)
END
for tool in bash cmake cpack ninja realpath dirname grep cat rm uname; do ln -s "$(command -v $tool)" tools; done
machine=$PWD/machine

program() { # PATH SCRIPT
    mkdir -p "$(dirname "$machine/$1")"
    printf '#!/bin/sh\n%s\n' "$2" >"$machine/$1"
    chmod +x "$machine/$1"
}

toolkit() { # FOLDER VERSION [THE-ONLY-HOST-COMPILER-THAT-IT-ACCEPTS]
    local known
    case $2 in
        13.*) known=(75 80 86 87 89 90 100 110 103 120 121) ;;
        12.8 | 12.10) known=(50 52 60 61 70 75 80 86 87 89 90 100 101 120) ;;
        *) known=(50 52 60 61 70 75 80 86 87 89 90) ;;
    esac
    program "$1/bin/nvcc" "case \"\$*\" in
        --version) echo 'Cuda compilation tools, release $2, V$2.1' ;;
        --list-gpu-code) printf 'sm_%s\n' ${known[*]} ;;
        *${3:-}*) ;;
        *) exit 1 ;;
    esac"
}

driver() { # CUDA-VERSION [COMPUTE-CAPABILITIES]
    program usr/bin/nvidia-smi "if [ \$# = 0 ]; then echo '| Driver Version: 550.54   CUDA Version: $1 |'; else printf '%s\n' ${2:-8.6}; fi"
}

on_machine() { # [VARIABLE=VALUE...] COMMAND...
    env -i PATH="$machine/usr/bin:$PWD/tools" WARPGLASS_SYSROOT="$machine" "$@" >out 2>err || fail "$*"
}

takes() { # VERSION [VARIABLE=VALUE...]
    on_machine "${@:2}" project/scripts/run
    holds out "^CUDA \[$1\]"
}

# With no card, a CPU build needs no remark.
takes ''
! grep -q NVIDIA err || fail "it speaks of a card that is not there"

# A card with no driver.
mkdir -p machine/sys/bus/pci/devices/0
echo 0x10de >machine/sys/bus/pci/devices/0/vendor
echo 0x030000 >machine/sys/bus/pci/devices/0/class
takes ''
holds err "install NVIDIA's driver"

# Ubuntu 22.04 with its own toolkit, and then one that is too new for the driver.
driver 12.4
toolkit usr 11.5
toolkit usr/local/cuda-13.0 13.0
takes ''
holds err 'an NVIDIA card but no usable CUDA Toolkit'
holds err 'usr/bin/nvcc is CUDA 11.5, and 12.0 or later is needed'
holds err 'is CUDA 13.0, and the driver supports only 12.4'
holds err 'conda env create --file environment.yml'
holds err 'cuda-version=12'

# Each toolkit that is installed later is picked up if it is better. One that the driver fully supports comes first.
toolkit usr/local/cuda-12.8 12.8
takes 12.8
! grep -q 'no usable' err || fail "it warns though it has a toolkit"
toolkit opt/cuda 12.2
takes 12.2
takes 12.2
! grep -q Configuring err || fail "it configures again though nothing has changed"
toolkit usr/local/cuda-12.10 12.10
driver 12.10
takes 12.10
driver 13.0
takes 13.0
takes 12.2 CUDACXX="$machine/opt/cuda/bin/nvcc"
driver 13.0 6.1
takes 12.10

# Ubuntu 24.04, whose default GCC is too new for CUDA 12.0.
rm -r machine/usr/local machine/opt
toolkit usr 12.0 g++-12
program usr/bin/g++-13 ''
takes ''
holds err 'accepts no installed g\+\+'
program usr/bin/g++-12 ''
takes 12.0
holds out 'usr/bin/g\+\+-12\]'

# The user's own choice stays.
cmake -S project -B project/build -DWARPGLASS_CUDA=OFF >out 2>err
toolkit opt/cuda 12.2
takes ''
! grep -q Configuring err || fail "it configures a build that has CUDA turned off"

builds_for() { # ARCHITECTURES [VARIABLE=VALUE...]
    on_machine "${@:2}" project/scripts/run
    holds out " for $1\$"
}

starts_afresh() { # TOOLKIT-VERSION
    rm -rf machine project/build
    toolkit usr "$1"
}

packs_for() { # ARCHITECTURES [CPACK-OPTION...]
    on_machine cpack --config project/build/CPackConfig.cmake -G TGZ "${@:2}"
    on_machine project/build/warpglass
    holds out " for $1\$"
}

# A cluster's login node, and then its other nodes in turn, with one build folder.
starts_afresh 12.4
builds_for 75
driver 12.4 9.0
builds_for 90
builds_for 90
! grep -q Configuring err || fail "it configures again though the card is the same"
driver 12.4 '8.0 6.1 8.0'
builds_for '61;80;90'
rm machine/usr/bin/nvidia-smi
builds_for '61;80;90'

# A card that is too old for the kernels, and one that is newer than the toolkit until that is replaced.
starts_afresh 12.4
driver 12.4 5.2
builds_for 75
driver 12.8 12.0
builds_for 90
toolkit usr 12.8
builds_for 120

# A package holds every architecture that the toolkit has.
packs_for 120 -D WARPGLASS_ALL_CARDS=OFF
packs_for '70-real;75-real;80-real;87-real;90-real;100-real;120-real;90-virtual'
toolkit usr 12.4
builds_for '70-real;75-real;80-real;87-real;90-real;90-virtual'
driver 13.0 12.0
toolkit usr 13.0
builds_for '75-real;80-real;87-real;90-real;100-real;120-real;90-virtual'

# Architectures that the user names stay, even if they are the ones that were chosen.
starts_afresh 13.0
driver 13.0 8.6
builds_for 89-real CUDAARCHS=89-real
driver 13.0 9.0
builds_for 89-real
packs_for 89-real
starts_afresh 13.0
builds_for 75
on_machine cmake -DCMAKE_CUDA_ARCHITECTURES=75 project/build
driver 13.0 8.6
builds_for 75
starts_afresh 13.0
driver 13.0 8.6
builds_for '(native|86)' CUDAARCHS=native
echo "the right toolkits and architectures were chosen"
