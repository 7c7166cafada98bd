# cpack runs this first. A package goes to other machines, so it needs code for every card.
if(DEFINED WARPGLASS_ALL_CARDS AND NOT WARPGLASS_ALL_CARDS OR NOT CPACK_INSTALL_CMAKE_PROJECTS)
    return()
endif()
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
execute_process(COMMAND ${CMAKE_COMMAND} -DWARPGLASS_ALL_CARDS=ON ${build} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${build} --target warpglass COMMAND_ERROR_IS_FATAL ANY)
