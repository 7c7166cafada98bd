# Names all that is missing at once. Otherwise pip would stop at the first, and name no package.
function(warpglass_require_packages)
    set(missing)
    # pip's back end sets CXX to the compiler that built Python, which may not be installed.
    separate_arguments(named UNIX_COMMAND "$ENV{CXX}")
    find_program(compiler NAMES ${CMAKE_CXX_COMPILER} ${named} c++ g++ clang++ NO_CACHE)
    if(NOT compiler)
        list(APPEND missing g++)
    endif()

    file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../packaging/system-packages.txt lines REGEX "^[^#]")
    if(DEFINED WARPGLASS_HDF5 AND NOT WARPGLASS_HDF5)
        list(FILTER lines EXCLUDE REGEX "^lib(hdf5|netcdf|lzf)-dev ")
    endif()
    foreach(line IN LISTS lines)
        string(REPLACE " " ";" files "${line}")
        list(POP_FRONT files package)
        unset(found)
        find_file(found NAMES ${files} PATHS /usr/share NO_CACHE
            PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu imgui freetype2 hdf5/serial liblzf
                fonts fonts/inter fonts/opentype/inter fonts/truetype/inter)
        if(NOT found)
            list(APPEND missing ${package})
        endif()
    endforeach()

    if(missing)
        # ImGui's back ends come among its documentation, which slim images do not unpack.
        if(libimgui-dev IN_LIST missing)
            list(APPEND missing "-o 'DPkg::Options::=--path-include=/usr/share/doc/libimgui-dev/*'")
        endif()
        list(JOIN missing " " missing)
        message(FATAL_ERROR
            "Warpglass is compiled here, and this machine lacks packages for that. On Debian or Ubuntu:\n"
            "  apt-get install pkg-config ${missing}\n"
            "Elsewhere install their equivalents. With no root, run pip in the conda environment of environment.yml, "
            "or install the wheel of scripts/build-wheel. See docs/install.md.")
    endif()
endfunction()
