#include <gtest/gtest.h>

#include <random>

#include "core/input_error.hpp"
#include "web/access.hpp"
#include "web/limits.hpp"
#include "web/page_message.hpp"
#include "web/uploads.hpp"

namespace warpglass::web {
namespace {

TEST(Access, NeedsItsOwnWholeToken) {
    const Access access({}), other({});
    EXPECT_EQ(access.token().size(), 32U);
    EXPECT_EQ(access.refusal("localhost:1", "", access.token()), "");
    for (const std::string& token : {std::string(), other.token(), access.token().substr(1), access.token() + "0"})
        EXPECT_NE(access.refusal("localhost:1", "", token), "") << token;
}

TEST(Access, TakesAnyPortButOnlyKnownNamesAndTheirOwnPages) {
    const Access access({"Proxy.example"});
    const auto passes = [&](const char* host, const char* origin) {
        return access.refusal(host, origin, access.token()).empty();
    };
    EXPECT_TRUE(passes("127.0.0.1:9", "http://127.0.0.1:9"));
    EXPECT_TRUE(passes("[::1]:9", "http://[::1]:9"));
    EXPECT_TRUE(passes("LOCALHOST", "http://localhost"));
    EXPECT_TRUE(passes("proxy.example", "https://proxy.example"));
    EXPECT_TRUE(passes("127.0.0.1:9", "https://proxy.example:8443"));
    for (const char* host : {"", "other.example", "localhost.other.example", "127.0.0.1.other.example", "[", "[]"})
        EXPECT_FALSE(passes(host, "")) << host;
    for (const char* origin : {"null", "http://other.example", "http://localhost:10", "file://localhost:9",
                               "https://proxy.example.other.example"})
        EXPECT_FALSE(passes("localhost:9", origin)) << origin;
}

TEST(Access, TheProxyKeyAdmitsOnlyTheFirstPageThatBringsItWithTheToken) {
    Access access({});
    const std::string token = access.token(), key = access.proxy_key();
    EXPECT_FALSE(access.admits_proxy("other.example", "https://other.example", token, token));
    EXPECT_FALSE(access.admits_proxy("other.example", "https://other.example", key, key));
    EXPECT_FALSE(access.admits_proxy("other.example", "null", token, key));
    EXPECT_TRUE(access.admits_proxy("hub.example", "", token, key));
    EXPECT_TRUE(access.admits_proxy("hub.example", "https://hub.example", token, key));

    EXPECT_TRUE(access.admits_proxy("hub.example", "", token, key));
    EXPECT_TRUE(access.admits_proxy("hub.example", "https://hub.example", token, key));
    EXPECT_FALSE(access.admits_proxy("hub.example", "https://hub.example:8443", token, key));
    EXPECT_FALSE(access.admits_proxy("other.example", "", token, key));
    EXPECT_FALSE(access.admits_proxy("other.example", "https://other.example", token, key));
    EXPECT_NE(access.refusal("hub.example", "https://hub.example", token), "");
}

TEST(Uploads, StayInTheirPrivateFolderWhichGoesWithThem) {
    namespace fs = std::filesystem;
    fs::path folder;
    {
        Uploads uploads;
        folder = uploads.place_for("é <b>.rle", 1).parent_path();
        EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
        for (const char* name : {"", "..", "../a", "/a", "a/b", "a\\b", ".hidden", "a\nb", "\xff"})
            EXPECT_THROW(uploads.place_for(name, 1), InputError) << name;
        EXPECT_THROW(uploads.place_for(std::string(201, 'a'), 1), InputError);
        EXPECT_THROW(uploads.place_for("a", max_upload_bytes + 1), InputError);
    }
    EXPECT_FALSE(fs::exists(folder));
}

TEST(PageMessages, ALargeScreenGetsASmallerPictureOfTheSameShape) {
    const auto resized =
        std::get<page::Resized>(parse_page_message(R"({"type":"size","width":10240,"height":5760,"scale":4})"));
    EXPECT_EQ(resized.size, (Size{5120, 2880}));
    EXPECT_EQ(resized.scale, 2);
}

TEST(PageMessages, NonsenseIsRefused) {
    for (const std::string& text : std::initializer_list<std::string>{
             "", "[]", "7", "{}", R"({"type":"quit"})", R"({"type":"button","button":3,"down":true})",
             R"({"type":"pointer","x":1e300,"y":0})", R"({"type":"pointer","x":"1","y":0})",
             R"({"type":"text","codes":[1114112]})", R"({"type":"size","width":-1,"height":1})",
             R"({"type":"size","width":9,"height":9,"scale":)" + std::string(200'000, '[') + std::string(200'000, ']') +
                 "}"})
        EXPECT_THROW(parse_page_message(text), InputError) << text.substr(0, 60);
}

TEST(PageMessages, ADamagedSizeIsRefusedOrWithinTheLimits) {
    std::mt19937 random(1);
    int taken = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string text = R"({"type":"size","width":19200,"height":10800,"scale":1.25})";
        text[random() % text.size()] = "0123456789e-.\"[}"[random() % 16];
        try {
            const auto resized = std::get<page::Resized>(parse_page_message(text));
            EXPECT_LE(resized.size.area(), max_picture_pixels) << text;
            EXPECT_LE(std::max(resized.size.width, resized.size.height), max_picture_side) << text;
            ++taken;
        } catch (const InputError&) {
        }
    }
    EXPECT_GT(taken, 100);
}

}  // namespace
}  // namespace warpglass::web
