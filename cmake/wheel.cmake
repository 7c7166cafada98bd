# What pip installs beside the Python package. scripts/build-wheel then adds the shared libraries that the app needs.
set(native warpglass/native)
install(TARGETS warpglass_python LIBRARY DESTINATION ${native})
if(WARPGLASS_APP)
    install(TARGETS warpglass RUNTIME DESTINATION ${native})
    # A build in a conda environment must go on finding that environment's libraries.
    set_target_properties(warpglass PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(FILES packaging/10_nvidia.json DESTINATION ${native}/egl_vendor.d)
endif()
