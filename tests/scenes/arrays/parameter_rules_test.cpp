#include "show/parameter_rules.hpp"

#include <gtest/gtest.h>

#include "scenes/arrays/parameters.hpp"

namespace warpglass {
namespace {

TEST(ParameterRules, TakeWhatTheViewsTake) {
    const std::vector<std::string> others{"",
                                          "x",
                                          "-1e9",
                                          "-1",
                                          "0",
                                          "0.5",
                                          "1",
                                          "2.5",
                                          "1e9",
                                          "1,2",
                                          "1,2,3",
                                          "0,0,0",
                                          "1,2,3,4",
                                          "4,3,2,1",
                                          "1,2,3,4,5,6",
                                          "#ff0000",
                                          "0:ff0000:0,1:00ff00:1"};
    for (unsigned number = 1; number < protocol::kind_names.size(); ++number) {
        const auto kind = static_cast<protocol::Kind>(number);
        const std::span<const Parameter> declared =
            array_parameters(kind_named(protocol::kind_names.at(number)).value());
        std::size_t matched = 0;
        for (const client::ParameterRule& rule : client::parameter_rules()) {
            const auto parameter = std::ranges::find(declared, rule.key, &Parameter::key);
            if ((rule.kinds & client::bit_of(kind)) == 0) continue;
            SCOPED_TRACE(std::string(rule.key) + " of " + std::string(protocol::kind_names.at(number)));
            EXPECT_NE(parameter, declared.end());
            if (parameter == declared.end()) continue;
            ++matched;
            std::vector<std::string> values = others;
            for (const Choice& choice : parameter->choices) values.push_back(choice.name);
            for (const std::string_view word : client::split(rule.words, ' ')) values.emplace_back(word);
            for (const double end : {parameter->min, parameter->max})
                values.insert(values.end(), {to_text(end), to_text(end * 0.99), to_text(end * 1.01)});
            for (const std::string& value : values) {
                bool is_taken = true;
                try {
                    parameter->parse(value);
                } catch (const InputError&) {
                    is_taken = false;
                }
                EXPECT_EQ(rule.accepts(value), is_taken) << value;
            }
        }
        EXPECT_EQ(matched, declared.size()) << protocol::kind_names.at(number);
    }
}

}  // namespace
}  // namespace warpglass
