#include "state/settings.hpp"

#include "core/input_error.hpp"
#include "state/respelling.hpp"
#include "support/gl_test.hpp"

namespace warpglass {
namespace {

using Kind = Parameter::Kind;

const std::vector<Parameter> parameters{
    {.key = "count",
     .label = "",
     .kind = Kind::integer,
     .initial = "100",
     .initial_cpu = "10",
     .min = 1,
     .max = 1e6,
     .change = Parameter::Change::restarts,
     .help = ""},
    {.key = "speed", .label = "", .kind = Kind::real, .initial = "0.5", .min = 0, .max = 2, .help = ""},
    {.key = "preset",
     .label = "",
     .kind = Kind::choice,
     .initial = "calm",
     .choices = {{"calm"}, {"storm", {{"speed", "2"}, {"count", "7"}}}},
     .help = ""}};

std::string refusal(const std::string& assignment) {
    return message_of<InputError>([&] { Settings(parameters, Backend::cpu).assign({&assignment, 1}); });
}

TEST(Settings, TheCpuGetsItsLighterDefault) {
    EXPECT_EQ(Settings(parameters, Backend::cuda).integer("count"), 100);
    EXPECT_EQ(Settings(parameters, Backend::cpu).integer("count"), 10);
}

TEST(Settings, ATypedValueOutranksAPresetInEitherOrder) {
    Settings settings(parameters, Backend::cpu);
    settings.assign(std::vector<std::string>{"speed=1", "preset=Storm"});
    EXPECT_EQ(settings.real("speed"), 1);
    EXPECT_EQ(settings.integer("count"), 7);
}

TEST(Settings, OnlySomeChangesRestart) {
    const Settings before(parameters, Backend::cpu);
    Settings after = before;
    after.set("speed", "1.5");
    EXPECT_FALSE(after.restarts_from(before));
    after.set("count", "1e3");
    EXPECT_TRUE(after.restarts_from(before));
}

TEST(Settings, RefusalsNameWhatIsValid) {
    EXPECT_EQ(refusal("size=3"), "unknown parameter 'size': this scene has count, speed, preset");
    EXPECT_EQ(refusal("count"), "'count' is not KEY=VALUE");
    EXPECT_EQ(refusal("count=1.5"), "count cannot be '1.5': it must be a whole number from 1 to 1000000");
    EXPECT_EQ(refusal("speed=nan"), "speed cannot be 'nan': it must be a number from 0 to 2");
    EXPECT_EQ(refusal("speed=1x"), "speed cannot be '1x': it must be a number from 0 to 2");
    EXPECT_EQ(refusal("preset="), "preset cannot be '': it must be one of calm, storm");
}

TEST(Respelling, LeavesAScenesOwnKeysAlone) {
    const auto number = [](const char* key) {
        return Parameter{.key = key, .label = {}, .initial = "0", .max = 1, .help = {}};
    };
    const std::vector parameters{number("alpha"), number("opacity"), number("line_width")};
    const Settings scene(parameters, Backend::cpu);
    const std::vector<std::string> given{"alpha=1", "lw=1", "vmin=1"};
    EXPECT_EQ(respelt(given, &scene), (std::vector<std::string>{"alpha=1", "line_width=1", "vmin=1"}));
}

}  // namespace
}  // namespace warpglass
