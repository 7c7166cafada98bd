#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/input_error.hpp"
#include "io/body_array.hpp"
#include "io/gzip.hpp"
#include "io/npy.hpp"
#include "io/pattern.hpp"
#include "io/physical_units.hpp"

namespace warpglass::io {
namespace {

using namespace std::string_literals;
using Case = std::pair<std::string, const char*>;  // a file, and words of its refusal

template <class Read>
void expect_refusals(Read read, const std::vector<Case>& cases) {
    for (const auto& [file, words] : cases) {
        try {
            read(file, unwatched());
            ADD_FAILURE() << "it was read: " << file;
        } catch (const InputError& error) {
            EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what() << "\nlacks: " << words;
        }
    }
}

// One stored block, which needs no compressor.
std::string gzipped(const std::string& text) {
    std::uint32_t crc = ~0U;
    for (const unsigned char letter : text) {
        crc ^= letter;
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320U);
    }
    std::string bytes = "\x1f\x8b\x08\0\0\0\0\0\0\x03\x01"s;
    append_number(bytes, static_cast<std::uint16_t>(text.size()), std::endian::little);
    append_number(bytes, static_cast<std::uint16_t>(~text.size()), std::endian::little);
    bytes += text;
    append_number(bytes, ~crc, std::endian::little);
    append_number(bytes, static_cast<std::uint32_t>(text.size()), std::endian::little);
    return bytes;
}

TEST(Gzip, JoinsMembersAndRefusesBrokenOrOversizedStreams) {
    const std::string packed = gzipped("one, ") + gzipped("two");
    EXPECT_EQ(gunzip(packed, 8, unwatched()), "one, two");
    EXPECT_EQ(gunzip_start(packed.substr(0, 18), 100), "one");
    std::string flipped = packed;
    flipped[16] ^= 1;
    expect_refusals([](std::string_view bytes, Progress& progress) { gunzip(bytes, 7, progress); },
                    {{packed, "more than the limit"},
                     {packed.substr(0, 18), "offset 18: the gzip stream ends early"},
                     {flipped, "corrupt"}});
}

std::string npy(const std::string& type, const std::string& order, const std::string& shape, const std::string& data) {
    const std::string dictionary = "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + "}\n";
    std::string bytes = "\x93NUMPY\x02\0"s;
    append_number(bytes, static_cast<std::uint32_t>(dictionary.size()), std::endian::little);
    return bytes + dictionary + data;
}

std::vector<float> elements_of(std::string_view bytes, Progress& progress = unwatched()) {
    const Dataset dataset = read_npy(bytes, progress);
    const ArrayView array = dataset.array.view();
    std::vector<float> elements(array.count());
    for (std::int64_t i = 0; i < array.count(); ++i) elements[i] = load_scalar<float>(array.type, array.at_flat(i));
    return elements;
}

Bodies bodies_from(std::string_view bytes, Progress& progress = unwatched()) {
    return is_npy(bytes) ? bodies_of_array(read_npy(bytes, progress), "", progress) : read_bodies(bytes, progress);
}

TEST(Npy, ReadsEachOrderAndKindOfNumber) {
    using Floats = std::vector<float>;
    EXPECT_EQ(elements_of(npy("'|u1'", "True", "(2, 3, 2)", "\0\6\2\10\4\12\1\7\3\11\5\13"s)),
              (Floats{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
    EXPECT_EQ(elements_of(npy("'>i2'", "False", "(2,)", "\xff\xfe\x01\x00"s)), (Floats{-2, 256}));
    EXPECT_EQ(elements_of(npy("'<f2'", "False", "(3,)", "\x00\xc1\x01\x00\xff\x7b"s)),
              (Floats{-2.5F, 0x1p-24F, 65504}));
    EXPECT_EQ(elements_of(npy("'|b1'", "False", "()", "\1")), Floats{1});
    expect_refusals(elements_of, {{npy("[('a', '<f4')]", "False", "(1,)", "1234"), "structured"},
                                  {npy("'<f8'", "False", "(1000000, 1000000)", ""), "ends early"},
                                  {npy("'<f8'", "False", "(4294967296, 4294967296)", ""), "too large"},
                                  {npy("'<f8'", "False", "(1,)", "").substr(0, 30), "offset 30"}});
}

TEST(Patterns, EveryFormatAndSpellingGivesTheSameGlider) {
    const std::vector<CellRun> glider{{1, 0, 1, 1}, {2, 1, 1, 1}, {0, 2, 3, 1}};
    const std::vector<std::string> files{
        "x = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n",
        "\xef\xbb\xbfMy glider!\r\n\r\n#C caf\xe9\r\n  X=3,Y=3,RULE=b3/s23\r\n  BO$2\r\n\r\nBO$3O! and 2o$2o!",
        "!Name: glider\n*****\nx = 3, y = 3\nbo$2bo$3o!",
        "bo$2bx$\rooo",
        "x = 0, y = 0\n3$5bo$6bo$4b3o!",
        "x = 4, y = 3, rule = LifeHistory\nBA$.BC$AEAD!",
        "A title\n!Name: Glider\n\n.O\n..*\nOOO\n",
        ".o.\n..o\nooo",
        "**********Glider**********\n.O.\n..O\nOOO",
        "B29\n.O.\n..O\nOOO",
        "Bob!\nx = 3, y = 3\nbo$2bo$3o!",
        "1b\no$2bo$3o!",
        "#Life 1.05\n#N\n#P 10 8\n***\n#P 11 6\n*\n.*\n",
        "#life 1.06\r\n-2000000000000 0\r\n-1999999999999 1\r\n-2000000000001 2\r\n-2000000000000 2\r\n-1999999999999 "
        "2\r\n",
        "[M2] (golly 3.3)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n5 2 0 0 0\n",
        gzipped("bo$2bo$3o!")};
    for (const std::string& file : files) {
        Pattern pattern = read_pattern(file, unwatched());
        std::ranges::stable_sort(pattern.runs, {}, &CellRun::y);
        EXPECT_EQ(pattern.runs, glider) << file;
        EXPECT_EQ(pattern.size, (Size{3, 3})) << file;
    }
}

TEST(Patterns, KeepTheirRuleGridPlaceAndGeneration) {
    const Pattern placed =
        read_pattern("#CXRLE Pos=-7,4 Gen=12\nx = 3, y = 1, rule = /2/30:T20,10\n.BpA!", unwatched());
    EXPECT_EQ(placed.rule, "/2/30");
    EXPECT_EQ(placed.grid, "T20,10");
    EXPECT_EQ(placed.corner, (Place{-6, 4}));
    EXPECT_EQ(placed.generation, 12);
    EXPECT_EQ(placed.runs, (std::vector<CellRun>{{0, 0, 1, 2}, {1, 0, 1, 25}}));
    EXPECT_EQ(read_pattern("x = 9, y = 5, rule = 23/3:P20\n$bo!", unwatched()).corner, (Place{-3, -1}));
    EXPECT_EQ(read_pattern("#R -49 -59\nx = 1, y = 1\no!", unwatched()).corner, (Place{-49, -59}));
    EXPECT_EQ(read_pattern("#Life 1.05\n#R B234\n#P\n**", unwatched()).rule, "B234");
    for (const char* blinker : {"3o\n!", "3o!\n..."}) EXPECT_EQ(read_pattern(blinker, unwatched()).size, (Size{3, 1}));
    EXPECT_EQ(read_pattern("!\nO\n\nO", unwatched()).size, (Size{1, 3}));
    EXPECT_EQ(read_pattern("[M2]\n#R /2/3\n1 0 1 2 0\n", unwatched()).runs,
              (std::vector<CellRun>{{1, 0, 1, 1}, {0, 1, 1, 2}}));
}

// Each level repeats the one below, in all four quarters or in two opposite ones.
std::string macrocell_tower(int levels, bool full) {
    std::string file = "[M2]\n*.*.*.*$*.*.*.*$\n";
    for (int level = 4; level <= levels; ++level) {
        const std::string below = " " + std::to_string(level - 3);
        file += std::to_string(level) + below + (full ? below + below : " 0 0") + below + "\n";
    }
    return file;
}

TEST(Patterns, BadOnesAreRefusedWithTheLineAndTheCause) {
    expect_refusals(read_pattern, {{"", "empty"},
                                   {"Dear reader,\n", "found no RLE"},
                                   {"x = 3, y = 3\nbo$2b", "line 2: the file ends after 2 of 3 rows"},
                                   {"x = 3, y = 3\nbo$2bo$3", "inside a run"},
                                   {"x = 3, y = 3\n\nbo$?!", "line 3: '?' is not a cell"},
                                   {"x = 3\no!", "line 1: the header"},
                                   {"x = 9999999999, y = 1\no!", "limit"},
                                   {"x = 1, y = 1\n99999999999999999999o!", "a run is longer"},
                                   {"o200000$200000$o!", "higher than"},
                                   {"#CXRLE Pos=9223372036854775807,0\no!", "1e18"},
                                   {"!\n.O\n.Q\n", "line 3: 'Q'"},
                                   {".00.\n..O\nOOO\n", "line 1: '0'"},
                                   {".Q.\n..O\nOOO\n", "line 1: 'Q'"},
                                   {"#Life 1.06\n0 0\n2000000000000 0\n", "line 3: the pattern is wider"},
                                   {"#Life 1.06\n0 0\n1", "line 3: a y coordinate is missing"},
                                   {"[M2]\n*$\n4 2 0 0 0\n", "line 3: 2 is not an earlier node"},
                                   {"[M2]\n*$\n.*$\n", "nothing uses node 1"},
                                   {"[M2]\n.........*$\n", "8x8"},
                                   {macrocell_tower(40, false), "spans"},
                                   {macrocell_tower(18, true), "runs of cells"}});
}

TEST(Patterns, SurviveARoundTrip) {
    std::mt19937 random(6);
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    for (int trial = 0; trial < 200; ++trial) {
        const int states = trial % 2 == 0 ? 2 : 3 + below(254);
        const Place corner{below(2000) * 1'000'000'007LL - 999'999'999'999, below(100) - 50};
        PatternBuilder cells;
        for (int y = 0; y < 40; y += 1 + below(12)) {
            for (int x = below(30), length = 1; x < 300; x += length + below(3) * below(20)) {
                length = 1 + below(3) * below(9);
                ASSERT_EQ(cells.add({corner.x + x, corner.y + y}, length, 1 + below(states - 1)), nullptr);
            }
        }
        Pattern pattern;
        cells.finish(pattern);
        pattern.rule = states == 2 ? "B36/S23" : "/2/" + std::to_string(states);
        pattern.grid = trial % 3 == 0 ? "T500,400" : "";
        pattern.generation = below(1000);
        const Pattern back = read_pattern(write_rle(pattern), unwatched());
        ASSERT_EQ(back.runs, pattern.runs);
        ASSERT_EQ(std::tie(back.corner, back.size, back.rule, back.grid, back.generation),
                  std::tie(pattern.corner, pattern.size, pattern.rule, pattern.grid, pattern.generation));
    }
}

TEST(BodyTables, EverySpellingGivesTheSameBodies) {
    const std::vector<double> expected{1.5, -2, 3e-3, 0, 4, 5, 0, 2, 0, 1000, 0, 0.25, -1, 0};
    const std::vector<std::string> files{
        "1.5 -2 3e-3 0 4 5 0\n2 0 1000 0 .25 -1 0",
        "2\n  1.5\t-2  3D-3 0 +4 5 0 # the first\n\n% more\n2 0 1E+3 0 0.25 \u22121 0\n",
        "\xef\xbb\xbfRun 7, 2 bodies\r\n\r\nMass,X,Y,Z,VX,VY,VZ\r\n1.5,-2,0.003,0,4,5,0\r\n,,,,,,\r\n2, 0, 1000, 0, "
        "0.25, -1, 0,\r\n",
        "# Columns: mass x y z vx vy vz\n# x y z in kpc\n1.5 -2 3e-3 0 4 5 0\n2 0 1000 0 .25 -1 0",
        "Plummer sphere 2 1.0 0.05\n1.5 -2 3e-3 0 4 5 0\n2 0 1000 0 .25 -1 0",
        "m,x1,x2,x3,v1,v2,v3\n1.5,-2,3e-3,0,4,5,0\n2,0,1000,0,.25,-1,0",
        "# x y z vx vy vz mass\n# units: mass [Msun] x y z [kpc] vx vy vz [km/s] all\n-2 3e-3 0 4 5 0 1.5\n0 1000 0 "
        ".25 -1 0 2",
        "# mass in Msun, x y z in kpc, vx vy vz in km/s\n# The mass of each body is constant\n1.5 -2 3e-3 0 4 5 0\n2 0 "
        "1000 0 .25 -1 0",
        "m;x;y;z;vx;vy;vz\r1,5;-2;0,003;0;4;5;0\r2;0;1000;0;0,25;-1;0\r",
        "1,5 -2 0,003 0 4 5 0\n2 0 1000 0 0,25 -1 0\n",
        ",name,vel_y,vel_x,y (m),x (m),mass_kg\n0,\"Sun, \"\"the\"\"\",5,4,0.003,-2,\"1.5\"\n1,,-1,0.25,1000,0,2\n",
        "# x [pc] y [pc] v_x v_y m [Msun]\n-2 0.003 4 5 1.5\n0 1000 0.25 -1 2\n",
        "# 1:x 2:y 3:z 4:vx 5:vy 6:vz 7:mass\n-2 3e-3 0 4 5 0 1.5\n0 1000 0 .25 -1 0 2",
        "# Column 1: x (pc)\n# Column 2: y\n# 3 vx along x\n# 4 vy\n# (5) mass\n-2 3e-3 4 5 1.5\n0 1000 .25 -1 2",
        "# Plummer sphere N=1000 G=1 M=1 R=1 t=0\n# x, y, z in kpc\n1.5 -2 3e-3 0 4 5 0\n2 0 1000 0 .25 -1 0",
        "id,mass,x,y,vx,vy,radius\n,kg,m,,m/s,,\nTwo stars, epoch J2000\n7,1.5,-2,3e-3,4,5,9\n8,2,0,1000,.25,-1,9",
        "x y vx vy mass\nm m m / s m / s kg\nfloat64 float64 float64 float64 float64\n-2 3e-3 4 5 1.5\n0 1000 .25 -1 2",
        "# id, mass, x, y, vx, vy, radius (in m, not km)\n7,1.5,-2,3e-3,4,5,9\n8,2,0,1000,.25,-1,9",
        "# id mass x y vx vy radius (SI units)\n7 1.5 -2 3e-3 4 5 9\n8 2 0 1000 .25 -1 9",
        "# 0: x position\n# 1: position y\n# 2: x velocity\n# 3: vy\n# 4: particle mass\n-2 3e-3 4 5 1.5\n0 1000 .25 "
        "-1 2",
        "0,1,2,3,4,5,6\n1.5,-2,3e-3,0,4,5,0\n2,0,1000,0,.25,-1,0",
        "m,x,y,vx,vy\nkg,m,m,m/s,m/s\n--,--,--,--,--\n1.5,-2,3e-3,4,5\n2,0,1000,.25,-1",
        "name,colour,m,x,y,vx,vy\nSun,#ffcc00,1.5,-2,3e-3,4,5\nEarth,#0000ff,2,0,1000,.25,-1,# home",
        "m\tx\ty\tvx\tvy\n1,500\t-2\t0,003\t4\t5\n2\t0\t1000\t0,250\t-1",
        "Sun 1.5 -2 3e-3 0 4 5 0\nEarth 2 0 1000 0 .25 -1 0",
        "17 1.5 -2 3e-3 0 4 5 0\n4 2 0 1000 0 .25 -1 0",
        "2\n2.5e11\n-2 3e-3 4 5 1.5 sun.gif\n0 1000 .25 -1 2 earth.gif\n\nTwo bodies, of 9 planned.",
        "name,m,x,y,vx,vy\nSun,1.5,-2,3e-3,4,5\nEarth,2,0,1000,.25,-1\nTotal,3.5,,,,",
        "m,x,y,vx,vy\n1.5,-2,3e-3,4,5\n2,0,1000,.25,-1\n3.5,-2,1000.003,4.25,4"};
    for (const std::string& file : files) EXPECT_EQ(read_bodies(file, unwatched()).values, expected) << file;
}

TEST(BodyTables, GiveTheirUnitsAndSayWhatWasAssumed) {
    const std::string row = "\n1,2,3,4,5\n";
    const auto units = [&](const std::string& header) { return read_bodies(header + row, unwatched()).units; };
    EXPECT_EQ(units("m,x,y,vx,vy"), "");
    EXPECT_EQ(units("m(1),x(2),y(3),vx(4),vy(5)"), "");
    EXPECT_EQ(units("Mass (M_sun),x (pc),y (pc),vx (km s^-1),vy (km s^-1)"), "msun pc kms");
    EXPECT_EQ(units("m_msun,x_au,y_au,vx_au/yr,vy_au/yr"), "msun au auyr");
    EXPECT_EQ(units("# m [solMass] x [kpc] y [kpc] vx [km/s] vy [km/s]"), "msun kpc kms");
    EXPECT_EQ(units("m (Msun),x (au),y (au),vx,vy"), "msun au ?");
    EXPECT_EQ(units("m (Msun),x (pc),y (kpc),vx (km/s),vy"), "msun ? kms");
    EXPECT_EQ(read_bodies("m_kg,x_m,y_m\n1,2,3", unwatched()).units, "kg m ");
    EXPECT_EQ(units("m,x,y,vx,vy\nkg,m,m,m/s,m/s"), "kg m ms");

    const auto notices = [](const char* file) {
        return testing::PrintToString(read_bodies(file, unwatched()).notices);
    };
    EXPECT_EQ(notices("Run 7\nm,x,y,vx,vy\n#1,2,3,4,5\n1,2,3,4,5"), "{}");
    for (const auto& [file, words] : {std::pair{"# Run 7\n1 2 3 4 5 6 7", "nothing names the columns"},
                                      {"1 2 3 4 5 6 7", "nothing names the columns"},
                                      {"x,y,z,vx,vy,vz\n1,2,3,4,5,6", "no column is named mass"},
                                      {"weight x y z vx vy vz\n1 2 3 4 5 6 7", "set columns if there is one"},
                                      {"m,x,y,height,vx,vy,w\n1,2,3,4,5,6,7", "lie in a plane"},
                                      {"id,m,x,y,z,vx,vy,vz\n#1,1,2,3,4,5,6,7\nb,1,2,3,4,5,6,7", "line 2 starts as"},
                                      {"id,m,x,y,z,vx,vy,vz\na,1,2,3,4,5,6,7\n#2,1,2,3,4,5,6,7", "line 3 starts as"}}) {
        EXPECT_NE(notices(file).find(words), std::string::npos) << file;
    }
}

TEST(BodyTables, TakeTheOrderThatTheUserNames) {
    const std::vector<double> expected{7, 1, 2, 3, 4, 5, 6};
    const char* columns = "x,y,z,vx,vy,vz,mass";
    const Bodies bare = read_bodies("1 2 3 4 5 6 7", unwatched(), columns);
    EXPECT_EQ(bare.values, expected);
    EXPECT_TRUE(bare.notices.empty());
    const Bodies headed = read_bodies("m x y z vx vy vz\n1 2 3 4 5 6 7", unwatched(), columns);
    EXPECT_EQ(headed.values, expected);
    EXPECT_NE(headed.notices.at(0).find("overrules the header on line 1"), std::string::npos);
}

TEST(BodyTables, KeepFurtherColumnsThroughASave) {
    const Bodies bodies =
        bodies_from("name,m,x,y,vx,vy,age,code\n\"Sun, the\",1,2,3,4,5,4.6,007\n=A1+1,6,7,8,9,0,,12\n");
    ASSERT_EQ(bodies.extras.size(), 3U);
    EXPECT_EQ(bodies.extras[0].texts, (std::vector<std::string>{"Sun, the", "=A1+1"}));
    EXPECT_EQ(bodies.extras[1].numbers.at(0), 4.6);
    EXPECT_EQ(bodies.extras[2].texts, (std::vector<std::string>{"007", "12"}));
    const std::string saved = write_body_table(bodies);
    EXPECT_EQ(saved.find(",="), std::string::npos) << "a spreadsheet would run it";
    EXPECT_EQ(bodies_from(saved).extras.at(0), bodies.extras[0]);
    EXPECT_EQ(write_body_table(bodies_from(saved)), saved);
}

// The Gaussian constant squared, and the value that astronomers use for kpc, km/s and solar masses.
TEST(PhysicalUnits, GiveThePublishedValuesOfG) {
    EXPECT_NEAR(g_in_units("msun au auday").value() / std::pow(0.01720209895, 2), 1, 1e-8);
    EXPECT_NEAR(g_in_units("msun kpc kms").value() / 4.30091727e-6, 1, 1e-8);
    EXPECT_NEAR(g_in_units("g cm cms").value() / 6.6743e-8, 1, 1e-12);
    EXPECT_FALSE(g_in_units("lb ft mph"));
}

TEST(Bodies, BadOnesAreRefusedWithThePlaceAndTheCause) {
    const std::string row = "1 2 3 4 5 6 7\n";
    const Bodies two{{1, 2, 3, 4, 5, 6, 7, 1, 2, NAN, 4, 5, 6, 7}};
    const std::string tipsy = write_tipsy(two, 0);
    expect_refusals(bodies_from,
                    {{"", "empty"},
                     {"mass,x,y,z,vx,vy,vz\n", "no rows"},
                     {row + "1 2 3 4 5 6\n", "line 2: the row has 6 fields"},
                     {"1 2 3 4 5\n" + row, "line 1: the row has 5 fields"},
                     {"1 2\n" + row, "line 1: the row has 2 fields"},
                     {"1 2 abc 4 5 6 7\n" + row, "line 1: y is 'abc'"},
                     {row + "\n1 2 3 NaN 5 6 7\n", "line 3: z is NaN"},
                     {row + "-1 2 3 4 5 6 7\n", "negative"},
                     {row + "1 2 3 4 5 6 1e300\n", "past the limit"},
                     {"1,2,,4,5,6,7\n", "y is empty"},
                     {"1,#DIV/0!,3,4,5,6,7\n", "line 1: x is '#DIV/0!'"},
                     {row + "#N/A 2 3 4 5 6 7\n", "line 2: mass is '#N/A'"},
                     {"1.5;2;3;4;5;6;1,234\n", "thousands"},

                     {"x1 x2 x3 v1 v2 v3 mass\n" + row, "line 1: name the columns"},
                     {"# x1 x2 x3 v1 v2 v3 mass\n" + row, "line 1: name the columns"},
                     {"q1 q2 q3 p1 p2 p3 w\n1\n" + row, "line 1: name the columns"},
                     {"# x y z vx vy vz m\n# units: m [g] x y z [cm] vx vy vz\n" + row, "line 2: the header on line 1"},
                     {"1000 0 NA NA NA NA NA\n" + row, "line 1: y is 'NA'"},
                     {"Sun 1000 0 0 0 0 0 0\n" + row, "line 2: the row has 7 fields"},
                     {"0.5 1 2 3 4 5 6 7\n", "the first is no name or id"},
                     {"3\n1e9\n1 2 3 4 5\n", "counts 3 bodies, but there are fewer"},
                     {"a,b,c,d,e,f,g\n1,2,3,4,5,6,7\n", "line 1: name the columns"},
                     {"m,x,y,z,vx,vy,vz\n5,1,NA,NA,NA,NA,NA\n1,2,3,4,5,6,7\n", "line 2: y is 'NA'"},
                     {"m x y z vx vy vz\n5\n" + row, "line 2: the row has only one field"},
                     {"5,,,,,,\n1,2,3,4,5,6,7\n", "line 1: the row has only one field"},
                     {"name,m,x,y,z,vx,vy,vz\nSun,1,,,,,,\nEarth,1,2,3,4,5,6,7\n", "line 2: the row has 2 fields"},
                     {"name,m,x,y,vx,vy\nSun,1,-,-,-,-\nEarth,1,2,3,4,5\n", "line 2: x is '-'"},
                     {"name,m,x,y,vx,vy\nSun,2x10^30,-,-,-,-\nEarth,1,2,3,4,5\n", "line 2: mass is '2x10^30'"},
                     {"# id mass x y vx vy softening length\n" + row, "the row has 7 fields, but the header has 8"},
                     {"m x y vx vy\nNA NA NA NA NA\n1 2 3 4 5\n", "line 2: mass is 'NA'"},
                     {"# pos[0] pos[1] pos[2] vel[0] vel[1] vel[2] mass\n" + row, "line 1: name the columns"},
                     {"mass,vx0,vy0,vz0,x0,y0,z0\n1,2,3,4,5,6,7\n", "line 1: name the columns"},
                     {"id mass x y z\n" + row, "no column 'vx'"},
                     {"# positions (x, y, z) and velocities (vx, vy, vz) then mass\n" + row, "no column 'x'"},
                     {"# x y z vx vy vz\n" + row, "no column 'mass'"},
                     {"# Columns 1-3: x y z\n" + row, "no column 'vx'"},
                     {"m,x,y,vx,vy\n\"1,000\",0,0,0,0\n5,10,0,0,10\n", "line 2: mass is '1,000', where ','"},
                     {"5;0;0;0;0;0;0\n5;-12.500;0;0;0;0;0\n", "line 2: x is '-12.500', where '.'"},
                     {"m x y z u v w\n" + row, "no column 'vx'"},
                     {tipsy, "offset 68: body 2: y is NaN"},
                     {tipsy.substr(0, 90), "offset 90: the file ends early"},
                     {tipsy.substr(0, 8) + '\x7f' + tipsy.substr(9), "must be 1 to"},
                     {write_body_array(two), "body 2: y is NaN"},
                     {npy("'<f4'", "False", "(1, 1)", "1234"), "shape (1, 1)"}});
    EXPECT_THROW(write_tipsy({{2e42, 0, 0, 0, 0, 0, 0}}, 0), InputError);
}

TEST(Tipsy, IsReadInEitherByteOrderWithOrWithoutItsPad) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        for (const char* pad : {"", "junk"}) {
            std::string bytes;
            append_number(bytes, 2.5, order);
            for (const int number : {3, 3, 1, 1, 1}) append_number(bytes, number, order);
            bytes += pad;
            for (int number = 0; number < 12 + 9 + 11; ++number)
                append_number(bytes, static_cast<float>(number), order);
            EXPECT_EQ(
                read_bodies(bytes, unwatched()),
                (Bodies{{0, 1, 2, 3, 4, 5, 6, 12, 13, 14, 15, 16, 17, 18, 21, 22, 23, 24, 25, 26, 27}, 2.5, 1, 1}));
        }
    }
}

TEST(Bodies, SurviveARoundTrip) {
    std::mt19937 random(6);
    std::uniform_real_distribution<double> unit(-1, 1);
    for (int trial = 0; trial < 200; ++trial) {
        Bodies bodies{std::vector<double>(7 * (1 + random() % 20))};
        for (double& value : bodies.values) value = unit(random) * std::pow(10, 30 * unit(random));
        for (std::size_t i = 0; i < bodies.count(); ++i) bodies.values[7 * i] = std::abs(bodies.values[7 * i]);
        ASSERT_EQ(read_bodies(write_body_table(bodies), unwatched()), bodies);
        ASSERT_EQ(bodies_from(write_body_array(bodies)).values, bodies.values);

        for (double& value : bodies.values) value = static_cast<float>(value);
        bodies.time = unit(random);
        bodies.gas = random() % (bodies.count() + 1);
        bodies.stars = random() % (bodies.count() - bodies.gas + 1);
        ASSERT_EQ(read_bodies(write_tipsy(bodies, 0.1), unwatched()), bodies);
    }
}

}  // namespace
}  // namespace warpglass::io
