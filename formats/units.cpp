// Units as engineers write them in tables.
#include "formats/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <numbers>

namespace viaduct {
namespace {

using Powers = std::array<int, 4>;
constexpr Powers of_mass{1}, of_length{0, 1}, of_time{0, 0, 1}, of_angle{0, 0, 0, 1},
    of_force{1, 1, -2}, of_stress{1, -1, -2}, of_speed{0, 1, -1}, of_frequency{0, 0, -1, 1};
constexpr double weight_of_a_kilogram = 9.81, degree = std::numbers::pi / 180;

/// A unit and the ways in which it may be spelt.
struct Symbol {
  std::string_view spellings;  ///< in lower case, each between blanks
  Unit unit;
};

// No bridge has millinewtons, so "mn" is MN. "ton" has three meanings, and so has none here.
constexpr auto symbols = std::to_array<Symbol>({
    {" m metre metres meter meters ", {1, of_length}},
    {" mm ", {1e-3, of_length}},
    {" cm ", {1e-2, of_length}},
    {" km ", {1e3, of_length}},
    {" in inch ", {0.0254, of_length}},
    {" ft feet ", {0.3048, of_length}},
    {" kg ", {1, of_mass}},
    {" t tonne tonnes ", {1e3, of_mass}},
    {" lb lbs ", {0.45359237, of_mass}},
    {" s sec ", {1, of_time}},
    {" h ", {3600, of_time}},
    {" n ", {1, of_force}},
    {" dan ", {10, of_force}},
    {" kn ", {1e3, of_force}},
    {" kgf ", {9.80665, of_force}},
    {" tf tonf ", {9806.65, of_force}},
    {" mn ", {1e6, of_force}},
    {" gn ", {1e9, of_force}},
    {" kip kips ", {4448.2216152605, of_force}},
    {" pa ", {1, of_stress}},
    {" kpa ", {1e3, of_stress}},
    {" mpa ", {1e6, of_stress}},
    {" gpa ", {1e9, of_stress}},
    {" kmh kph ", {1 / 3.6, of_speed}},
    {" mph ", {0.44704, of_speed}},
    {" ms2 ", {1, {0, 1, -2}}},
    {" rad ", {1, of_angle}},
    {" deg degree degrees ° ", {degree, of_angle}},
    {" gon ", {0.9 * degree, of_angle}},
    {" cyc cycles ", {2 * std::numbers::pi, of_angle}},
    {" hz cps ", {2 * std::numbers::pi, of_frequency}},
    {" % percent pct ", {0.01}},
});

/// Takes the longest symbol from the text's start, so that "knm2" is kN·m².
std::optional<Unit> take_symbol(std::string_view& text) {
  constexpr std::size_t longest = 7;
  for (std::size_t size = std::min({text.size(), text.find(' '), longest}); size > 0; --size) {
    const std::string word = fmt::format(" {} ", text.substr(0, size));
    for (const auto& [spellings, unit] : symbols) {
      if (spellings.find(word) == std::string_view::npos) continue;
      text.remove_prefix(size);
      return unit;
    }
  }
  return std::nullopt;
}

int take_power(std::string_view& text) {
  const std::size_t at = text.starts_with('-') ? 1 : 0;
  if (at >= text.size() || text[at] < '1' || text[at] > '4') return 1;
  const int power = text[at] - '0';
  text.remove_prefix(at + 1);
  return at == 0 ? power : -power;
}

}  // namespace

std::optional<Unit> parse_unit(std::string_view text) {
  constexpr std::size_t longest = 40;
  constexpr std::array<std::array<const char*, 2>, 11> signs{{{"²", "2"},
                                                              {"³", "3"},
                                                              {"⁴", "4"},
                                                              {"^", ""},
                                                              {"·", " "},
                                                              {"⋅", " "},
                                                              {"\u00A0", " "},
                                                              {"–", "-"},
                                                              {"_", " "},
                                                              {"per cent", "%"},
                                                              {" per ", "/"}}};
  if (text.size() > longest) return std::nullopt;
  std::string plain = boost::to_lower_copy(std::string(text));
  for (const auto [sign, spelling] : signs) boost::replace_all(plain, sign, spelling);
  if (plain == "-") return Unit();
  std::optional<Unit> unit;
  int side = 1;  // of the fraction's bar
  for (std::string_view rest = plain; !rest.empty();) {
    if (rest.find_first_of(" */.-()") == 0) {
      if (rest.front() == '/') side = -1;
      rest.remove_prefix(1);
      continue;
    }
    const auto symbol = take_symbol(rest);
    if (!symbol) return std::nullopt;
    const int power = side * take_power(rest);
    if (!unit) unit.emplace();
    unit->size *= std::pow(symbol->size, power);
    for (std::size_t i = 0; i < unit->powers.size(); ++i)
      unit->powers.at(i) += power * symbol->powers.at(i);
  }
  return unit;
}

std::optional<double> conversion(const Unit& from, const Unit& to) {
  for (const int weighed : {0, 1, -1}) {
    Powers powers = from.powers;
    powers[1] += weighed;
    powers[2] -= 2 * weighed;
    if (powers == to.powers && (weighed == 0 || powers[0] == 1))
      return from.size / to.size * std::pow(weight_of_a_kilogram, weighed);
  }
  return std::nullopt;
}

double converted(double value, double factor) {
  return factor == 1 ? value : std::strtod(fmt::format("{:.15g}", value * factor).c_str(), nullptr);
}

// Speeds have no entry, since 125 may be km/h or mph. Nor has 20 for a mass in t/m or kN/m.
std::optional<std::string_view> evident_unit(std::string_view wanted, double largest) {
  struct CheckInput {
    std::string_view wanted, unit;
    double least, most;
  };
  constexpr auto all = std::to_array<CheckInput>({{"m", "m", 0, 1000},
                                                  {"kN", "t", 5, 40},
                                                  {"kN", "kN", 50, 600},
                                                  {"kN", "N", 5e4, 6e5},
                                                  {"kg_per_m", "kg/m", 1000, 3e5},
                                                  {"Nm2", "N·m²", 1e10, 1e14},
                                                  {"Pa", "Pa", 1e9, 1e12},
                                                  {"hz", "Hz", 0, 1e4},
                                                  {"deg", "deg", 2, 90},
                                                  {"percent", "-", 0, 0.07},
                                                  {"percent", "%", 0.2, 100}});
  for (const CheckInput& own : all) {
    if (own.wanted == wanted && largest >= own.least && largest <= own.most) return own.unit;
  }
  return std::nullopt;
}

}  // namespace viaduct
