#!/usr/bin/env bash
# Uses Warpglass from outside, in the three ways that others do. Usage: package_test.sh BUILD-FOLDER [CMAKE-OPTION...]
[ -n "${DISPLAY:-}" ] || { echo "skipped: no display"; exit 77; }
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/app/checks.sh
source "$root/tests/app/checks.sh"
options=("${@:2}")

succeeds() { # COMMAND...
    "$@" >out 2>err || fail "$*"
}

builds() { # SOURCE-FOLDER BUILD-FOLDER CMAKE-OPTION...
    succeeds cmake -G Ninja -S "$1" -B "$2" "${options[@]}" "${@:3}"
    succeeds cmake --build "$2" --parallel "$(nproc)"
}

renders() { # PROGRAM
    succeeds "$1" render --scene life --set width=512 --set height=512 --set pattern=r-pentomino --steps 100 --size 64x64
    holds out '^population +121$'
}

packs() { # GENERATOR
    # Building for every card would take long, and replace the programs under the other tests.
    succeeds cpack --config "$programs/CPackConfig.cmake" -D WARPGLASS_ALL_CARDS=OFF -G "$1" -B packages
}

# The packages, unpacked away from the checkout.
packs TGZ
mkdir unpacked
tar -xf packages/*.tar.gz -C unpacked --strip-components 1
renders unpacked/bin/warpglass
holds unpacked/share/applications/warpglass.desktop '^Icon=warpglass$'
holds unpacked/share/icons/hicolor/scalable/apps/warpglass.svg '<svg'
succeeds readelf --dynamic unpacked/bin/warpglass
! grep -E 'NEEDED.*(cuda|cufft|nvrtc)' out || fail "the program must start without NVIDIA's libraries"
# A .deb can depend only on the distribution's libraries.
mapfile -t libraries < <(ldd "$programs/warpglass" | awk '/libglfw|libfmt/ {print $3}' | xargs realpath)
if dpkg-query --search "${libraries[@]}" >/dev/null 2>&1; then
    packs DEB
    dpkg-deb --extract packages/*.deb deb
    renders deb/usr/bin/warpglass
    succeeds dpkg-deb --field packages/*.deb Depends
    holds out libglfw3
fi

# The examples, on the installed library.
builds unpacked/share/doc/warpglass/examples examples -DCMAKE_PREFIX_PATH="$PWD/unpacked"
succeeds examples/image 3
succeeds examples/mesh 3
succeeds examples/read_framebuffer
holds out 'covers 0.500 of'
succeeds examples/output_buffer 3
holds out 'pixel is 127 127 160'

# A watched program, in C, by pkg-config. It finds the app on the PATH.
is_watched() { # PROGRAM
    rm -f watched.png
    PATH=$PWD/unpacked/bin:$PATH WARPGLASS_VIEWER=none WARPGLASS_RUNTIME_DIR=$PWD/programs succeeds "$1"
    holds watched.png PNG
    succeeds unpacked/bin/warpglass render warpglass-watched-*-step-0.wgs --size 64x64 --json
    holds out first_not_finite
    rm warpglass-watched-*.wgs
    succeeds readelf --dynamic "$1"
    ! grep -iE 'NEEDED.*(cuda|GL)' out || fail "warpglass::show must need neither OpenGL nor CUDA"
}
read -ra flags < <(pkg-config --cflags --libs "$(find unpacked -name warpglass-show.pc)")
succeeds cc "$root/tests/package/caller/watched.c" "${flags[@]}" -o watched
is_watched ./watched
succeeds cc "$root/tests/package/caller/watched.c" -I "$root/include" -L "$programs" "${flags[@]}" -o from_build

# The library alone, from a git URL.
mkdir repository
cp -r "$root"/{CMakeLists.txt,cmake,include,src,third_party} repository
git -C repository init --quiet --initial-branch main
git -C repository add .
git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message test
builds "$root/tests/package/caller" caller -DREPOSITORY="file://$PWD/repository"
! grep -iE '^(glew|glfw|imgui|glm|fmt|cli11|nlohmann|zlib)' caller/CMakeCache.txt || fail "the library must not look for the app's dependencies"
succeeds caller/caller
holds out 'OpenGL holds 1729'
is_watched caller/watched
echo "the packages work"
