#pragma once

#include <optional>

#include "kernels/values/derived.hpp"
#include "kernels/values/scanner.hpp"
#include "scenes/arrays/shown_part.hpp"

namespace warpglass {

// One array less another, computed where they lie.
class Difference {
public:
    // Of the finite elements.
    struct Errors {
        double largest = 0, rms = 0;
    };

    // Replaces the last result. Throws InputError if their shapes differ, or OutOfMemory.
    StoredArray of(const StoredArray& array, const StoredArray& other, const Stream& stream);
    // The last that have arrived. It waits for the first.
    Errors errors(bool must_be_exact);
    bool is_settled() const { return !is_scanning_; }

private:
    DeviceCopy upload_;
    ArrayView uploaded_;
    std::uint64_t uploaded_version_ = 0;
    int device_ = -1;
    DerivedArray elements_;
    std::optional<ValueScanner> values_, squares_;
    std::optional<Errors> errors_;
    bool is_scanning_ = false;
};

}  // namespace warpglass
