// Units as engineers write them in tables.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace viaduct {

/// A multiple of an SI unit.
struct Unit {
  double size = 1;
  std::array<int, 4> powers{};  ///< of kg, m, s and rad
};

/// Such as "kN/m", "MN·m²", "kg_per_m" or "%", in any letter case. "-" is a plain ratio.
std::optional<Unit> parse_unit(std::string_view text);

/// The factor on a number in one unit that gives it in the other, if both measure the same thing.
/// A mass stands for its weight and a weight for its mass, as in an axle load of 17 t.
std::optional<double> conversion(const Unit& from, const Unit& to);

/// Rounded to 15 digits, so that 14.97 t is 14,970 kg exactly.
double converted(double value, double factor);

/// The unit of a column that states none, if its largest value leaves no doubt. `wanted` is the
/// unit of its key, as the key spells it.
std::optional<std::string_view> evident_unit(std::string_view wanted, double largest);

}  // namespace viaduct
