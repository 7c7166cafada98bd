# Chooses the cards to compile for. It needs choose_cuda_toolkit.cmake.

# The list for a program that goes to other machines. Machine code runs on later cards of the same major version, except
# Jetson's sm_87, and the PTX serves all that follow.
function(warpglass_architectures_of_all_cards result known)
    set(chosen)
    foreach(architecture IN ITEMS 70 75 80 87 90 100 120)
        if(architecture IN_LIST known)
            list(APPEND chosen ${architecture}-real)
        endif()
    endforeach()
    set(${result} ${chosen} 90-virtual PARENT_SCOPE)
endfunction()

# Each entry comes with PTX, so a later card runs it too. A build folder keeps every card that it has met: the nodes of
# a cluster may share it, and would otherwise undo each other's builds.
function(warpglass_architectures_of_these_cards result known)
    warpglass_card_architectures(cards)
    list(APPEND cards ${WARPGLASS_CARDS_MET})
    list(REMOVE_DUPLICATES cards)
    list(SORT cards COMPARE NATURAL)
    set(WARPGLASS_CARDS_MET "${cards}" CACHE INTERNAL "")

    list(SORT known COMPARE NATURAL ORDER DESCENDING)
    set(chosen)
    foreach(card IN LISTS cards)
        foreach(architecture IN LISTS known)
            # The kernels are not written for cards before sm_60.
            if(architecture LESS_EQUAL card AND architecture GREATER_EQUAL 60)
                list(APPEND chosen ${architecture})
                break()
            endif()
        endforeach()
    endforeach()
    list(REMOVE_DUPLICATES chosen)
    if(NOT chosen)
        set(chosen 75) # the oldest that every toolkit has
    endif()
    set(${result} ${chosen} PARENT_SCOPE)
endfunction()

# Sets CMAKE_CUDA_ARCHITECTURES at each configuration, unless the user or an enclosing project has named them.
function(warpglass_choose_cuda_architectures nvcc)
    # The cache entry's description tells this function's last choice from anyone else's.
    get_property(description CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES OR description STREQUAL "Warpglass chose ${CMAKE_CUDA_ARCHITECTURES}")
        set(chosen "$ENV{CUDAARCHS}")
        set(description "CUDA architectures")
        if(NOT chosen)
            execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known)
            string(REGEX MATCHALL "[0-9]+" known "${known}")
            if(WARPGLASS_ALL_CARDS)
                warpglass_architectures_of_all_cards(chosen "${known}")
            else()
                warpglass_architectures_of_these_cards(chosen "${known}")
            endif()
            set(description "Warpglass chose ${chosen}")
        endif()
        set(CMAKE_CUDA_ARCHITECTURES "${chosen}" CACHE STRING "${description}" FORCE)
    endif()

    # CMake knows `native` only from 3.24.
    if(CMAKE_VERSION VERSION_LESS 3.24 AND CMAKE_CUDA_ARCHITECTURES STREQUAL "native")
        warpglass_card_architectures(cards)
        if(NOT cards)
            message(FATAL_ERROR "The CUDA architecture `native` needs a GPU, and nvidia-smi lists none")
        endif()
        set(CMAKE_CUDA_ARCHITECTURES ${cards} CACHE STRING "CUDA architectures" FORCE)
    endif()
endfunction()
