#include "io/physical_units.hpp"

#include <span>
#include <sstream>

namespace warpglass::io {
namespace {

struct Unit {
    std::string_view spellings;  // each between blanks, the usual one first
    double in_si;

    std::string name() const { return std::string(spellings.substr(1, spellings.find(' ', 1) - 1)); }
};

// CODATA 2018, and the nominal values of the IAU's resolutions of 2012 and 2015.
constexpr double g_in_si = 6.6743e-11, parsec = 3.0856775814913673e16, julian_year = 31557600;
constexpr Unit mass_units[]{{" kg kilogram kilograms ", 1},
                            {" g gram grams ", 1e-3},
                            {" msun solmass msol msolar solarmass solarmasses ", 1.3271244e20 / g_in_si},
                            {" 1e10msun 1010msun ", 1.3271244e30 / g_in_si},
                            {" mearth earthmass earthmasses ", 3.986004e14 / g_in_si},
                            {" mjup mjupiter jupitermass jupitermasses ", 1.2668653e17 / g_in_si}};
constexpr Unit length_units[]{{" m metre metres meter meters ", 1},
                              {" cm ", 0.01},
                              {" km ", 1e3},
                              {" au ", 149597870700},
                              {" rsun solrad ", 6.957e8},
                              {" ly lyr ", 299792458 * julian_year},
                              {" pc parsec ", parsec},
                              {" kpc ", 1e3 * parsec},
                              {" mpc ", 1e6 * parsec}};
constexpr Unit time_units[]{{" s sec second ", 1},        {" h hr hour ", 3600},
                            {" day d days ", 86400},      {" yr year years y ", julian_year},
                            {" myr ", 1e6 * julian_year}, {" gyr ", 1e9 * julian_year}};

const Unit* unit_among(std::span<const Unit> units, const std::string& spelling) {
    for (const Unit& unit : units) {
        if (unit.spellings.find(' ' + spelling + ' ') != std::string_view::npos) return &unit;
    }
    return nullptr;
}

struct SpeedUnit {
    const Unit *length = nullptr, *time = nullptr;
};

SpeedUnit speed_spelt(const std::string& spelling) {
    constexpr std::size_t longest_length = 6;
    for (std::size_t cut = 1; cut < spelling.size() && cut <= longest_length; ++cut) {
        const std::string rest = spelling.substr(cut);
        const SpeedUnit speed{unit_among(length_units, spelling.substr(0, cut)),
                              unit_among(time_units, rest.substr(rest.starts_with("per") ? 3 : 0))};
        if (speed.length != nullptr && speed.time != nullptr) return speed;
    }
    return {};
}

}  // namespace

std::string usual_unit(const std::string& unit) {
    if (const Unit* mass = unit_among(mass_units, unit)) return mass->name();
    if (const Unit* length = unit_among(length_units, unit)) return length->name();
    const auto [length, time] = speed_spelt(unit);
    return length != nullptr ? length->name() + time->name() : unit;
}

std::string speed_with_slash(const std::string& unit) {
    const auto [length, time] = speed_spelt(unit);
    return length != nullptr ? length->name() + '/' + time->name() : unit;
}

std::optional<double> g_in_units(std::string_view units) {
    std::string of_mass, of_length, of_speed;
    std::istringstream(std::string(units)) >> of_mass >> of_length >> of_speed;
    const Unit *mass = unit_among(mass_units, of_mass), *length = unit_among(length_units, of_length);
    const SpeedUnit speed = speed_spelt(of_speed);
    if (mass == nullptr || length == nullptr || speed.length == nullptr) return std::nullopt;
    const double in_si = speed.length->in_si / speed.time->in_si;
    return g_in_si * mass->in_si / (length->in_si * in_si * in_si);
}

}  // namespace warpglass::io
