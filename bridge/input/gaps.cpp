// What a register does not say of a bridge.
#include "bridge/input/gaps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "bridge/input/overlay.hpp"
#include "bridge/model/usual_ranges.hpp"

namespace viaduct::bridge {
namespace {

/// Empty unless all are numbers.
std::vector<double> numbers_of(toml::node_view<const toml::node> value) {
  std::vector<double> numbers;
  if (value.is_number()) numbers.push_back(value.value_or(0.0));
  for (std::size_t i = 0; value.is_array() && i < value.as_array()->size(); ++i)
    numbers.push_back(value[i].value_or(0.0));
  return std::ranges::all_of(numbers, [](double own) { return own > 0; }) ? numbers
                                                                          : std::vector<double>();
}

/// Each guess becomes one for each name, with values in equal ratios over its range.
void branch(std::vector<Guess>& guesses, std::string_view key,
            std::initializer_list<std::string_view> names, const auto& range_of) {
  for (const Guess& guess : std::exchange(guesses, {})) {
    const auto [low, high] = range_of(guess);
    for (double step = 0; const std::string_view name : names) {
      if (step > 0 && high == low) break;
      Guess& own = guesses.emplace_back(guess);
      own.name += fmt::format("{}{}", own.name.empty() ? "" : ", ", name);
      own.values.emplace_back(
          key, low * std::pow(high / low, step++ / static_cast<double>(names.size() - 1)));
    }
  }
}

void note(Gaps& gaps, std::string_view property, std::string_view key, std::string_view unit) {
  UsualRange range{HUGE_VAL, 0};
  for (const Guess& guess : gaps.guesses) {
    const double value =
        std::ranges::find(guess.values, key, &std::pair<std::string, double>::first)->second;
    range = {std::min(range.low, value), std::max(range.high, value)};
  }
  gaps.missing.emplace_back(property);
  const int digits = range.high < 1000 ? 1 : 0;
  gaps.ranges.push_back(fmt::format("{} {:.{}f} to {:.{}f} {}", property, range.low, digits,
                                    range.high, digits, unit));
}

}  // namespace

// More damping never does harm, so only the most favourable guess also takes the highest.
Gaps gaps_of(const toml::table& document) {
  const auto given = [&](std::string_view key) { return value_at(document, {"bridge", key}); };
  const std::vector<double> spans = numbers_of(given("spans_m"));
  if (spans.empty() || folded(given("model").value_or("beam")) != "beam" || given("section") ||
      given("portal") || given("segments"))
    return {};
  const double span = std::ranges::max(spans);
  const auto type = find_name(given("type").value_or(std::string_view()), deck_type_names);
  const std::vector<double> masses = numbers_of(given("mass_kg_per_m"));
  const UsualRange usual =
      usual_mass(type ? std::optional(static_cast<DeckType>(*type)) : std::nullopt, span);

  Gaps gaps{{}, {}, {{}}};
  if (!given("mass_kg_per_m")) {
    branch(gaps.guesses, "mass_kg_per_m", {"least mass", "middle mass", "most mass"},
           [=](const Guess&) { return usual; });
    note(gaps, "mass", "mass_kg_per_m", "kg/m");
  }
  if (!given("EI_Nm2") && !given("first_frequency_hz")) {
    branch(gaps.guesses, "first_frequency_hz", {"soft", "middle stiffness", "stiff"},
           [&](const Guess& guess) {
             const double own = masses.empty() ? usual.high : std::ranges::max(masses);
             return usual_frequency_hz(spans,
                                       guess.values.empty() ? own : guess.values.front().second);
           });
    note(gaps, "stiffness", "first_frequency_hz", "Hz");
  }
  if (!given("type") && !given("damping_percent")) {
    const auto [low, high] = usual_damping(span);
    for (Guess& guess : gaps.guesses) guess.values.emplace_back("damping_percent", low);
    Guess& best = gaps.guesses.emplace_back(Guess(gaps.guesses.back()));
    best.name += best.name.empty() ? "most damping" : ", most damping";
    best.values.back().second = high;
    note(gaps, "damping", "damping_percent", "%");
  }
  return gaps.missing.empty() ? Gaps() : gaps;
}

}  // namespace viaduct::bridge
