// Offers the rule for shapes to python/warpglass/_gather.py, which reduces an array before any viewer sees it.
#include "core/array_kind.hpp"
#include "warpglass/show.h"

using namespace warpglass;

// The names of kinds are literals, so each ends in a null character.
extern "C" WARPGLASS_SHOW_API const char* warpglass_python_default_kind(const std::int64_t* shape, int rank, int type,
                                                                        int has_index) {
    return name_of(default_kind({shape, shape + rank}, static_cast<ElementType>(type), has_index != 0)).data();
}
