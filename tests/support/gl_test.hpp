#pragma once

#include <gtest/gtest.h>

#include "gl/error_log.hpp"
#include "gl/object.hpp"
#include "present/headless_context.hpp"

namespace warpglass {

// A GL context for one test. Any GL error, or any GL object left at the end, fails the test.
class CheckedContext {
public:
    ~CheckedContext() {
        EXPECT_NO_THROW(errors_.throw_if_any());
        EXPECT_EQ(gl::live_objects(), 0);
    }

private:
    HeadlessContext context_;
    gl::ErrorLog errors_;
};

class GlTest : public testing::Test {
private:
    CheckedContext context_;
};

// The message of the exception that a call throws.
template <class Exception, class Call>
std::string message_of(const Call& call) {
    try {
        call();
    } catch (const Exception& error) {
        return error.what();
    }
    return "nothing was thrown";
}

}  // namespace warpglass
