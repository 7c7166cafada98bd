// Files as people really have them. The right values were worked out with NumPy.
#include <gmock/gmock-matchers.h>

#include "io/formats.hpp"
#include "opening/saving.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_data.hpp"

namespace warpglass {
namespace {

using namespace std::string_literals;
using testing::Contains;
using testing::HasSubstr;

class EverydayFiles : public SceneTest {
protected:
    static std::filesystem::path sample(const char* name) { return test_data() / "everyday_files" / name; }

    std::unique_ptr<Engine> shown(const char* name, const std::vector<std::string>& assignments = {}) {
        warnings.clear();
        auto engine = open(sample(name), std::nullopt, assignments);
        engine->frame(0);
        return engine;
    }

    static HostArray array_in(const char* name) {
        return io::read_dataset(sample(name), io::ByteSource::of_file(sample(name)), {}, unwatched()).array;
    }
};

ON_BOTH_BACKENDS(EverydayFiles);

TEST_P(EverydayFiles, ArraysOpenInTheirSceneWithTheirValues) {
    const std::tuple<const char*, const char*, double> files[] = {
        {"rgb_2d.nrrd", "image", 524160}, {"disc_64x64_uint8.raw", "image", 139400},
        {"ramp16.tif", "image", 2911488}, {"ramp_32x16x8_short.raw", "volume", 4290560},
        {"one_array.npz", "image", 3072}, {"two_layers.seg.nrrd", "volume", 144}};
    for (const auto& [name, scene, sum] : files) {
        const auto engine = shown(name);
        EXPECT_EQ(engine->scene_name(), scene) << name;
        EXPECT_NEAR(stat<double>(*engine, "sum"), sum, 1e-3) << name;
    }
    EXPECT_EQ(stat<double>(*shown("two_layers.seg.nrrd", {"index0=1"}), "sum"), 144);
    EXPECT_EQ(stat<double>(*shown("ramp_32x16x8_short.raw"), "min"), -1000);
}

TEST_P(EverydayFiles, PicturesAreUprightAndInTheirColours) {
    const HostArray turned = array_in("exif6.png");
    ASSERT_EQ(turned.shape, (ArrayShape{48, 32, 3}));
    EXPECT_EQ(turned.bytes[2], std::byte{255}) << "blue at the top left";
    EXPECT_EQ(turned.bytes[3 * 31], std::byte{255}) << "red at the top right";
    double sum = 0;
    for (const std::byte value : array_in("cmyk.jpg").bytes) sum += static_cast<double>(value);
    EXPECT_NEAR(sum / (48 * 32 * 3), 113.8, 1);
}

TEST_P(EverydayFiles, TablesGiveTheirBodiesAndSayWhatWasAssumed) {
    const std::tuple<const char*, int, double, const char*> files[] = {
        {"total_row.csv", 5, 1002.727, "left out"},    {"name_first.csv", 3, 1.003, nullptr},
        {"no_mass.csv", 12, 1, "each body gets 1/12"}, {"course_2d.txt", 3, 2.001005e30, "x,y,vx,vy,mass"},
        {"double_pos.tipsy", 12, 9.75, nullptr},       {"ascii.tipsy", 12, 9.75, nullptr}};
    for (const auto& [name, count, mass, notice] : files) {
        SCOPED_TRACE(name);
        const auto engine = shown(name);
        EXPECT_EQ(stat<std::int64_t>(*engine, "bodies"), count);
        EXPECT_NEAR(stat<double>(*engine, "total_mass") / mass, 1, 1e-6);
        if (notice == nullptr) continue;
        EXPECT_THAT(warnings, Contains(HasSubstr(notice)));
    }
    EXPECT_NEAR(stat<double>(*shown("mass_last.txt", {"columns=x,y,z,vx,vy,vz,mass"}), "total_mass"), 9.75, 1e-9);
    for (const auto& [name, notice] : {std::pair{"mass_last.txt", "set columns"},
                                       {"id_first_no_mass.txt", "only counts the rows"},
                                       {"au_year.txt", "set G=au-year"}}) {
        shown(name);
        EXPECT_THAT(warnings, Contains(HasSubstr(notice))) << name;
    }
    EXPECT_THAT(message_of<InputError>([&] { shown("mass_last_header.txt"); }), HasSubstr("columns"));
}

TEST_P(EverydayFiles, UnitsGiveTheRightEnergy) {
    EXPECT_NEAR(stat<double>(*shown("kg_au_day_units.csv"), "energy") / -7.48725e22, 1, 1e-4);
    EXPECT_NEAR(stat<double>(*shown("course_2d.txt"), "energy") / -2.25813e35, 1, 1e-4);
    EXPECT_NEAR(stat<double>(*shown("au_year.txt", {"G=au-year"}), "energy") / -0.00499405, 1, 1e-4);
}

TEST_P(EverydayFiles, TextMayBeUtf16) {
    std::string little = "\xff\xfe", big = "\xfe\xff";
    for (const char letter : "m\tx\ty\tvx\tvy\r\n3\t0\t0\t0\t0\r\n1\t1\t0\t0\t1\r\n"s) {
        little += {letter, '\0'};
        big += {'\0', letter};
    }
    for (const std::string& text : {little, big}) EXPECT_EQ(stat<double>(*open("a.txt", text), "total_mass"), 4);
}

TEST_P(EverydayFiles, OtherFormatsAreRefusedByNameWithAWayOut) {
    const std::string record = "\0\1\0\0"s;
    const std::tuple<const char*, std::string, const char*> files[] = {
        {"IM0001", std::string(128, '\0') + "DICM", "DICOM"},
        {"a.exr", "\x76\x2f\x31\x01", "OpenEXR"},
        {"a.dat", "SIMPLE  =                    T", "FITS"},
        {"a.xml", "<?xml?>\n<VTKFile type=\"ImageData\">", "VTK"},
        {"a.MHA", "NDims = 3", "MetaImage"},
        {"snapshot_005", record + std::string(256, '\0') + record, "binary Gadget"},
        {"a.zip", "PK\5\6" + std::string(18, '\0'), "zip archive"},
        {"a.lua", "g.putcells(g.parse('bo$2bo$3o!'))", "Golly script"}};
    for (const auto& file : files) {
        const std::string message = message_of<InputError>([&] { open(std::get<0>(file), std::get<1>(file)); });
        EXPECT_THAT(message, HasSubstr(std::get<2>(file)));
        EXPECT_THAT(message, testing::Not(HasSubstr("--scene")));
    }
}

TEST_P(EverydayFiles, ACutOrChangedFileIsRefusedOrReadWithinItsBounds) {
    for (const char* name : {"ramp16.tif", "one_array.npz", "two_layers.seg.nrrd", "cmyk.jpg"}) {
        const std::string whole = platform::read_file(sample(name), 1 << 20);
        const auto read = [&](const std::string& bytes) {
            return io::read_dataset(name, io::ByteSource(bytes), {}, unwatched());
        };
        for (std::size_t length = 0; length < whole.size() - 16; length += 37)
            EXPECT_THROW(read(whole.substr(0, length)), InputError) << name << ' ' << length;
        for (std::size_t at = 0; at < 200; ++at) {
            std::string changed = whole;
            changed[at] ^= 0x05;
            try {
                const HostArray array = read(changed).array;
                EXPECT_EQ(array.bytes.size(), array.view().count() * size_of(array.type));
            } catch (const InputError& error) {
                EXPECT_STRNE(error.what(), "");
            }
        }
    }
}

TEST_P(EverydayFiles, ATiffWhoseStripLiesPastItsEndIsRefused) {
    // Width, height, bits, PackBits, black is zero, and the offset and length of the strip.
    constexpr std::pair<std::uint16_t, std::uint32_t> tags[]{{256, 8}, {257, 8},    {258, 8}, {259, 32773},
                                                             {262, 1}, {273, 9999}, {279, 64}};
    std::string bytes = "II*\0\x08\0\0\0\7\0"s;
    for (const auto& [tag, value] : tags) {
        io::append_number(bytes, tag, std::endian::little);
        io::append_number(bytes += "\4\0\1\0\0\0"s, value, std::endian::little);
    }
    EXPECT_THAT(message_of<InputError>([&] { open("a.tif", bytes + "\0\0\0\0"s); }), HasSubstr("TIFF cannot be read"));
}

TEST_P(EverydayFiles, FiguresOpenAsASpreadsheetSavesThem) {
    for (const char* table : {"step,time,energy\n1,0.5,-1.5\n2,1,-2\n",
                              "Run 7\r\n\r\n\"Time\";\"Energy\";\"Step\"\r\ns;J;\r\n0,5;-1,5;1\r\n1;-2;2\r\n;;\r\n"}) {
        const auto plot = open("run.csv", table);
        plot->frame(0);
        EXPECT_EQ(stat<std::int64_t>(*plot, "samples"), 2);
        EXPECT_EQ(stat<double>(*plot, "sum"), -3.5);
    }
    EXPECT_EQ(open("run.csv", "step,m,x,y,vx,vy\n1,1,0,0,0,0\n")->scene_name(), "nbody");
}

TEST_P(EverydayFiles, APlyThatDisagreesWithItsHeaderIsRefused) {
    const std::string start = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n";
    for (const auto& file : {std::pair{"end_header\n1 2 3\n4 5 6\n", "more values than the header"},
                             {"end_header\n1 2\n", "ends before"},
                             {"proprety float z\nend_header\n1 2 3\n4 5 6\n", "line 6: 'proprety"}})
        EXPECT_THAT(message_of<InputError>([&] { open("a.ply", start + file.first); }), HasSubstr(file.second));
}

TEST_P(EverydayFiles, PointsMeshesAndSurfacesAreSavedAsPly) {
    const ScratchFolder folder;
    const auto square = open("square.ply",
                             "ply\r\nformat ascii 1.0\r\nelement vertex 4\r\nproperty float x\r\nproperty float y\r\n"
                             "property float z\r\nproperty uchar red\r\nproperty uchar green\r\nproperty uchar blue\r\n"
                             "element face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n"
                             "0 0 0 255 0 0\r\n2 0 0 0 255 0\r\n2 3 0 0 0 255\r\n0 3 1 9 9 9\r\n4 0 1 2 3\r\n");
    const std::uint64_t hash = hash_after(*square, {0});
    EXPECT_EQ(stat<std::int64_t>(*square, "triangles"), 2);
    for (const char* name : {"square.ply", "square.wgs"}) {
        save(*square, folder / name);
        EXPECT_EQ(hash_after(*open(folder / name, std::nullopt), {0}), hash) << name;
    }

    // The values are the distance from the middle voxel, so the surface is a sphere around it.
    std::string distances;
    for (int i = 0; i < 17 * 17 * 17; ++i) {
        const int x = i % 17 - 8, y = i / 17 % 17 - 8, z = i / 289 - 8;
        io::append_number(distances, -std::sqrt(x * x + y * y + z * z), std::endian::little);
    }
    const auto ball =
        open("ball_17x17x17_float64.raw", distances, {"view=surface", "surface_value=-6", "spacing=2,2,2"});
    ball->frame(0);
    save(*ball, folder / "ball.ply");
    const io::Dataset mesh = io::read_dataset("", io::ByteSource::of_file(folder / "ball.ply"), {}, unwatched());
    const ArrayView places = mesh.array.view();
    EXPECT_EQ(places.shape[0] - mesh.faces.shape.at(0) / 2, 2) << "the Euler characteristic of a sphere";
    for (std::int64_t row = 0; row < places.shape[0]; ++row) {
        const auto from_middle = [&](int axis) { return load_scalar<double>(places.type, places.at(row, axis)) - 16; };
        ASSERT_NEAR(std::hypot(from_middle(0), from_middle(1), from_middle(2)), 12, 0.25);
    }
}

}  // namespace
}  // namespace warpglass
