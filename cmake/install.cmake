include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS warpglass_interop EXPORT warpglass INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set(public_headers
    warpglass.hpp
    compute/array.hpp compute/cuda_check.hpp compute/device.hpp compute/error.hpp compute/for_each.hpp
    compute/generate.hpp compute/half.hpp compute/memory.hpp compute/stream.hpp compute/texture.hpp
    compute/texture_sampler.hpp compute/types.hpp compute/views.hpp
    interop/frame.hpp interop/interop.hpp interop/mode.hpp interop/pixel_format.hpp interop/resource.hpp)
foreach(header IN LISTS public_headers)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES src/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/warpglass/${folder})
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/warpglass)
install(EXPORT warpglass NAMESPACE warpglass:: FILE warpglass-targets.cmake DESTINATION ${package_folder})
configure_file(cmake/warpglass-config.cmake.in package/warpglass-config.cmake @ONLY)
write_basic_package_version_file(package/warpglass-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES LICENSE third_party/NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(NOT WARPGLASS_APP)
    return()
endif()

install(TARGETS warpglass)
install(FILES packaging/warpglass.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES packaging/warpglass.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES packaging/warpglass.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Warpglass developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, zenity | kdialog")
include(CPack)
