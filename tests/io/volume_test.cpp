#include <gtest/gtest.h>

#include <cmath>

#include "core/input_error.hpp"
#include "io/nrrd.hpp"
#include "io/raw.hpp"
#include "io/volume.hpp"

namespace warpglass::io {
namespace {

using namespace std::string_literals;
using Values = std::vector<double>;

// 1, 2, 3 and -1 as little-endian shorts: bare, from gzip and from bzip2.
const std::string shorts = "\1\0\2\0\3\0\xff\xff"s;
const std::string gzipped_voxels =
    "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x63\x64\x60\x62\x60\x66\xf8\xff\x1f\x00\xed\xc3\xd3\x48\x08\x00\x00\x00"s;
const std::string bzipped =
    "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x64\x35\x54\x8f\x00\x00\x01\xc0\x00\xf8\x00\x00\x00\xa0\x00\x21\x9a\x01"
    "\x9a\x02\x5d\x90\x71\x77\x24\x53\x85\x09\x06\x43\x55\x48\xf0"s;
const std::string header = "NRRD0004\ntype: short\ndimension: 3\nsizes: 2 1 2\nendian: little\n";

Values values_in(const Dataset& volume) {
    const ArrayView array = volume.array.view();
    Values values;
    for (std::int64_t i = 0; i < array.count(); ++i)
        values.push_back(load_scalar<double>(array.type, array.at_flat(i)));
    return values;
}

VolumeSize sides_of(const Dataset& volume) {
    return {volume.array.shape.at(2), volume.array.shape.at(1), volume.array.shape.at(0)};
}

Dataset nrrd(const std::string& bytes, const std::string& detached = "") {
    Progress progress;
    return read_nrrd(
        bytes, [&](const std::string& name) { return name == "my data.raw" ? detached : ""; }, progress);
}

Dataset raw(std::size_t length, const char* name, const char* size = "", const char* type = "") {
    Progress progress;
    return read_raw(std::string(length, '\1'), name, {.raw_size = size, .raw_type = type}, progress);
}

template <class Action>
void expect_refusal(const Action& action, const std::string& words) {
    try {
        action();
        ADD_FAILURE() << "not refused: " << words;
    } catch (const InputError& error) {
        EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
    }
}

TEST(Nrrd, EveryEncodingAndSkipGivesTheSameVolume) {
    const std::pair<std::string, std::string> files[] = {
        {"encoding: raw\n\n" + shorts, ""},
        {"# a: comment\r\nbyte skip:= 9\r\nencoding: RAW\r\n\r\n" + shorts + "\n", ""},
        {"encoding: raw\nendian: big\n\n\0\1\0\2\0\3\xff\xff"s, ""},
        {"encoding: gz\nline skip: 2\n\none\ntwo\n" + gzipped_voxels, ""},
        {"encoding: gzip\nbyte skip: 8\n\n" + gzipped_voxels + gzipped_voxels, ""},
        {"encoding: bzip2\nbyteskip: -1\n\n" + bzipped + bzipped, ""},
        {"encoding: ASCII\n\n1 +2,\n3e0\t-1", ""},
        {"encoding: raw\nbyte skip: -1\ndata file: my data.raw", "front" + shorts},
        {"encoding: bz2\ndatafile: my data.raw\n", bzipped}};
    for (const auto& [rest, detached] : files) {
        const Dataset volume = nrrd(header + rest, detached);
        EXPECT_EQ(values_in(volume), (Values{1, 2, 3, -1})) << rest;
        EXPECT_EQ(sides_of(volume), (VolumeSize{2, 1, 2}));
    }
}

TEST(Nrrd, TakesSpacingsAndOtherDimensions) {
    const auto facts = [](const std::string& fields) {
        const Dataset volume = nrrd("NRRD0001\ntype: unsigned char\nencoding: raw\n" + fields + "\n\nabcdef");
        return std::pair(sides_of(volume), volume.spacing);
    };
    using Facts = std::pair<VolumeSize, std::array<double, 3>>;
    EXPECT_EQ(facts("dimension: 1\nsizes: 6\nspacings: 2"), (Facts{{6, 1, 1}, {2, 2, 2}}));
    EXPECT_EQ(facts("dimension: 3\nsizes: 1 2 3\nspacings: 0.5 nan -3"), (Facts{{1, 2, 3}, {0.5, 0.5, 3}}));
    EXPECT_EQ(facts("dimension: 4\nsizes: 1 3 2 1\nspace directions: none (3,4,0) ( 0, -2, 0 ) (0,0,7)"),
              (Facts{{3, 2, 1}, {5, 2, 7}}));
}

TEST(Nrrd, LaysItsAxesAlongThoseOfItsSpace) {
    const auto laid = [](const std::string& fields) {
        const Dataset volume =
            nrrd("NRRD0004\ntype: uchar\ndimension: 3\nsizes: 3 2 2\nencoding: raw\n" + fields + "\n\nabcdefghijkl");
        std::string letters;
        for (const double value : values_in(volume)) letters += static_cast<char>(value);
        return std::tuple(letters, sides_of(volume), volume.spacing);
    };
    const auto letters = [&](const std::string& fields) { return std::get<0>(laid(fields)); };
    const std::string plain = "space directions: (1,0,0) (0,1,0) (0,0,1)";
    EXPECT_EQ(letters("space: left-posterior-superior\n" + plain), "abcdefghijkl");
    EXPECT_EQ(letters("space: right-anterior-superior\n" + plain), "fedcbalkjihg");
    EXPECT_EQ(letters("space: LAS\n" + plain), "defabcjklghi");
    EXPECT_EQ(letters("space: RAS\nspace directions: (-1,0,0) (0,-1,0) (0,0,1)"), "abcdefghijkl");
    EXPECT_EQ(letters("space directions: (-1,0.3,0) (0.3,1,0) (0,0,1)"), "cbafedihglkj");
    EXPECT_EQ(letters("space: RAS\nspace directions: (1,0,0) (1,0,0) none"), "abcdefghijkl");
    EXPECT_EQ(letters("spacings: 1 1 -1"), "ghijklabcdef");
    // Sagittal slices, each with its first row at the top.
    EXPECT_EQ(laid("space directions: (0,1,0) (0,0,-2) (5,0,0)"),
              std::tuple("djekflagbhci"s, VolumeSize{2, 3, 2}, std::array{5.0, 1.0, 2.0}));
}

TEST(Nrrd, IsAnatomicalOnlyIfItsAxesAreKnownInABody) {
    const auto is_anatomical = [](const std::string& fields) {
        return nrrd("NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n" + fields + "\n\nabcdefgh")
            .is_anatomical;
    };
    const std::string directions = "space directions: (1,0,0) (0,1,0) (0,0,1)";
    EXPECT_TRUE(is_anatomical("space: RAS\n" + directions));
    EXPECT_TRUE(is_anatomical("space: left-posterior-superior\n" + directions));
    EXPECT_FALSE(is_anatomical("space: 3D-right-handed\n" + directions));
    EXPECT_FALSE(is_anatomical("space: RAS"));
}

TEST(Nrrd, PutsColourLastAndOtherAxesFirst) {
    const auto read = [](const std::string& fields) {
        return nrrd("NRRD0004\ntype: uchar\nencoding: raw\n" + fields + "\n\n" + std::string(360, 'a'));
    };
    const Dataset picture = read("dimension: 3\nsizes: 5 4 3\nkinds: domain domain RGB-color");
    EXPECT_EQ(picture.array.shape, (ArrayShape{4, 5, 3}));
    EXPECT_EQ(picture.axes, Dataset::Axes::picture);
    for (const char* fields :
         {"sizes: 3 6 5 4\nkinds: list domain domain domain", "sizes: 6 5 4 3\nkinds: space space space time",
          "sizes: 3 6 5 4\nspace directions: none (1,0,0) (0,1,0) (0,0,1)", "sizes: 6 5 4 3"}) {
        const Dataset volume = read("dimension: 4\n"s + fields);
        EXPECT_EQ(volume.array.shape, (ArrayShape{3, 4, 5, 6})) << fields;
        EXPECT_NE(volume.notices.back().find("set index0"), std::string::npos);
    }
}

TEST(Nrrd, KeepsItsTypeAndEveryValue) {
    EXPECT_EQ(nrrd(header + "encoding: raw\n\n" + shorts).array.type, ElementType::int16);
    EXPECT_EQ(values_in(nrrd(header + "encoding: text\n\n2e-300 1e308 9000000002 -inf")),
              (Values{2e-300, 1e308, 9000000002, -INFINITY}));
}

TEST(Nrrd, NamesWhatIsWrong) {
    const std::pair<std::string, const char*> files[] = {
        {"\n" + shorts, "no 'encoding' field"},
        {"encoding: hex\n\n", "line 6: the encoding 'hex'"},
        {"nonsense\n\n", "line 6: 'nonsense' is not"},
        {"encoding: raw\ntype: block\n\n", "line 7: 'block' is not a type"},
        {"encoding: raw\nsizes: 2 2\n\n", "line 7: '2 2' should have 3 numbers"},
        {"encoding: raw\nsizes: 2 -2 1\n\n", "cannot be 2x-2x1"},
        {"encoding: raw\nsizes: 4096 4096 65\n\n", "1073741824 voxels"},
        {"encoding: raw\ntype: double\nsizes: 1024 1024 1024\n\n", "the limit is 4.0 GiB"},
        {"encoding: raw\nsizes: 1024 1024 1024\n\nab", "need 2147483648 bytes, and there are 2"},
        {"encoding: raw\nkinds: domain domain\n\n", "should have 3 kinds"},
        {"encoding: raw\nspacings: 1 0 1\n\n", "the spacings cannot be"},
        {"encoding: raw\nspace directions: (1,0,0) (0,1\n\n", "should have 3 vectors"},
        {"encoding: raw\ndata file: LIST\na.raw\n", "must be in one file"},
        {"encoding: raw\ndata file: s%02d.raw 1 9 1\n", "must be in one file"},
        {"encoding: text\n\n1 2 three 4", "value 3: 'three' is not a number"},
        {"encoding: text\n\n1 2", "after 2 of 4 values"},
        {"encoding: gzip\n\n" + gzipped_voxels.substr(0, 15), "gzip stream ends early"},
        {"encoding: bzip2\n\n" + bzipped.substr(0, 25), "bzip2 stream ends early"},
        {"encoding: bzip2\n\n" + shorts, "bzip2 stream is corrupt"}};
    for (const auto& file : files) expect_refusal([&] { nrrd(header + file.first); }, file.second);
}

TEST(RawVolume, TakesItsShapeFromTheUserTheNameOrItsLength) {
    const auto size_and_value = [](const Dataset& volume) {
        return std::pair(sides_of(volume), values_in(volume).back());
    };
    using Found = std::pair<VolumeSize, double>;
    EXPECT_EQ(size_and_value(raw(27, "a.raw")), (Found{{3, 3, 3}, 1}));
    EXPECT_EQ(size_and_value(raw(54, "a.raw")), (Found{{3, 3, 3}, 257}));
    EXPECT_EQ(size_and_value(raw(48, "scan2_2x3x4_uint16.raw")), (Found{{2, 3, 4}, 257}));
    EXPECT_EQ(size_and_value(raw(64, "int32-8x2x1.raw")), (Found{{8, 2, 1}, 0x01010101}));
    EXPECT_EQ(size_and_value(raw(48, "a_2x3x4_uint16.raw", "48x1x1", "int8")), (Found{{48, 1, 1}, 1}));
    EXPECT_EQ(number_format_named("uint16be").value().order, std::endian::big);
    expect_refusal([] { raw(28, "a.raw"); }, "28 bytes are not a cube: give --set raw_size");
    expect_refusal([] { raw(47, "a_2x3x4_uint16.raw"); }, "47 bytes are not 2x3x4 values of 2 bytes each");
    expect_refusal([] { raw(8, "a_9999x1x1.raw"); }, "cannot be 9999x1x1");
}

TEST(RawVolume, KnowsTheSpellingsOfRealNamesAndSaysWhatItGuessed) {
    using enum ElementType;
    const std::tuple<const char*, ArrayShape, ElementType> files[] = {{"lena_64x64_8u.raw", {64, 64}, uint8},
                                                                      {"scan_32_32_4.raw", {4, 32, 32}, uint8},
                                                                      {"ct-32x16x4-short.raw", {4, 16, 32}, int16},
                                                                      {"2024_32_16_4_16s.RAW", {4, 16, 32}, int16},
                                                                      {"a_32X32_32f.raw", {32, 32}, float32}};
    for (const auto& [name, shape, type] : files) {
        EXPECT_EQ(raw(4096, name).array.shape, shape) << name;
        EXPECT_EQ(raw(4096, name).array.type, type) << name;
    }
    expect_refusal([] { raw(1024, "cut_32x32x4_uint8.raw"); }, "not 32x32x4");
    EXPECT_FALSE(raw(1024, "cut_32_32_4_uint8.raw").notices.empty());
    EXPECT_TRUE(raw(4096, "lena_64x64_8u.raw").notices.empty());
    EXPECT_NE(raw(4096, "a.raw").notices.at(0).find("16x16x16: set raw_size"), std::string::npos);
}

}  // namespace
}  // namespace warpglass::io
