#pragma once

#include <stdexcept>
#include <string>

namespace warpglass {

// An expected failure: the machine could not do what was asked.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Nothing was changed, and a smaller request may work.
class OutOfMemory : public Error {
public:
    using Error::Error;
};

// A CUDA call failed.
class CudaError : public Error {
public:
    CudaError(int code, const std::string& message) : Error(message), code_(code) {}

    // The cudaError_t.
    int code() const { return code_; }

private:
    int code_;
};

// Whether this is a sticky CUDA error, after which every CUDA call fails until the process restarts.
bool is_sticky(const std::exception& error);

// A broken contract: the calling code is wrong.
class UsageError : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

}  // namespace warpglass
