#pragma once

#include <string>

namespace warpglass {

// A library that is loaded when it is first needed, so that the program starts without it.
// It is never closed: NVIDIA's keep state in the CUDA context until the process ends.
class SharedLibrary {
public:
    // Throws Error, which names the file and what to do.
    explicit SharedLibrary(std::string file);

    // Loads a library that this one opens by name later, from this one's folder, which the loader may not search.
    // If it is not there, the loader's own search still applies.
    void preload_sibling(const std::string& file) const;

    template <class Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(address_of(name));
    }

private:
    void* address_of(const char* name) const;

    std::string file_;
    void* handle_ = nullptr;
};

}  // namespace warpglass

// The function that a header declares under this name. Some names are macros for a newer version, as in cuMemAlloc_v2.
#define WARPGLASS_FUNCTION(library, name) WARPGLASS_EXPANDED_FUNCTION(library, name)
#define WARPGLASS_EXPANDED_FUNCTION(library, name) (library).find<decltype(name)>(#name)
