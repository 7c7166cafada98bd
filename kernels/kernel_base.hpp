#pragma once

namespace warpglass {

template <class Base>
struct OneByteMore : Base {
    char byte;
};

// Assert this of each struct that a kernel's argument derives from. nvcc puts a derived struct's members into the
// padding at the end of its base, and GCC 11 does not, so the kernel would read other bytes than the host wrote.
template <class Base>
inline constexpr bool ends_without_padding = sizeof(OneByteMore<Base>) > sizeof(Base);

}  // namespace warpglass
