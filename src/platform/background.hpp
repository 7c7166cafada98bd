#pragma once

namespace warpglass::platform {

// Takes this process out of its parent's tree, since some editors kill a kernel's whole tree at a restart. The work
// goes on in a forked child, so it must be made before any thread. Until release(), the first process stays to pass on
// how that child ends.
class Background {
public:
    // Returns only in the child. Throws std::system_error.
    Background();
    ~Background();
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    // The first process ends with success.
    void release() const;

private:
    int pipe_ = -1;
};

}  // namespace warpglass::platform
