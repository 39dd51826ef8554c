// What a register does not say of a bridge.
#include "bridge/input/gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/names.hpp"
#include "bridge/input/fatigue_table.hpp"
#include "bridge/input/overlay.hpp"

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

std::optional<double> largest_of(toml::node_view<const toml::node> value) {
  const std::vector<double> numbers = numbers_of(value);
  return numbers.empty() ? std::nullopt : std::optional(std::ranges::max(numbers));
}

/// A share of the way through a range, by ratio.
double within(UsualRange range, double share) {
  return range.low * std::pow(range.high / range.low, share);
}

/// The figures of one guess at a beam, whether given or guessed.
struct GuessedBeam {
  std::string name;
  double mass = 0, hz = 0;
  double speed_factor = 1;
  double torsion_ratio = 1;  ///< of the first torsional frequency to that of bending
};

/// Fills the gaps of a plain beam.
class BeamGaps {
 public:
  BeamGaps(const toml::table& document, int tracks)
      : document_(&document),
        spans_(numbers_of(given("spans_m"))),
        tracks_(given("track_offsets_m").is_array()
                    ? static_cast<int>(given("track_offsets_m").as_array()->size())
                    : tracks) {}

  void fill(Gaps& gaps) const {
    if (spans_.empty() || folded(given("model").value_or("beam")) != "beam" || given("section") ||
        given("portal") || given("segments"))
      return;
    const std::vector<GuessedBeam> beams = guessed_beams();
    const auto range_of = [&](double GuessedBeam::*figure) {
      const auto [low, high] = std::ranges::minmax(beams, {}, figure);
      return UsualRange{low.*figure, high.*figure};
    };
    const auto note = [&](bool applies, std::string_view property, const std::string& range) {
      if (!applies) return;
      gaps.missing.emplace_back(property);
      gaps.ranges.push_back(fmt::format("{} {}", property, range));
    };
    const UsualRange mass = range_of(&GuessedBeam::mass);
    const UsualRange hz = range_of(&GuessedBeam::hz);
    const UsualRange damping = usual_damping(span());
    note(lacks_mass(), "mass", fmt::format("{:.0f} to {:.0f} kg/m", mass.low, mass.high));
    note(lacks_stiffness(), "stiffness", fmt::format("{:.1f} to {:.1f} Hz", hz.low, hz.high));
    note(lacks_torsion(), "torsion",
         fmt::format("at 1 to {:g} times the frequency of bending", closed_section_ratio));
    note(lacks_damping(), "damping", fmt::format("{:.1f} to {:.1f} %", damping.low, damping.high));
    for (const GuessedBeam& beam : beams) gaps.guesses.push_back(guess_of(beam, damping.low));
    // More damping never does harm, so only the most favourable guess also takes the highest.
    if (lacks_damping())
      gaps.guesses.push_back(guess_of(renamed(beams.back(), "most damping"), damping.high));
    const double first_hz = beams.front().hz / beams.front().speed_factor;
    if (hz.low < hz.high) gaps.frequencies = {hz.low / first_hz, hz.high / first_hz};
  }

 private:
  static constexpr double closed_section_ratio = 3;

  [[nodiscard]] toml::node_view<const toml::node> given(std::string_view key) const {
    return value_at(*document_, {"bridge", key});
  }
  [[nodiscard]] double span() const { return std::ranges::max(spans_); }
  [[nodiscard]] bool lacks_mass() const { return !given("mass_kg_per_m"); }
  [[nodiscard]] bool lacks_stiffness() const {
    return !given("EI_Nm2") && !given("first_frequency_hz");
  }
  [[nodiscard]] bool lacks_damping() const { return !given("type") && !given("damping_percent"); }
  // Its guesses need figures for the mass and the stiffness, and not distributions.
  [[nodiscard]] bool lacks_torsion() const {
    return (tracks_ > 1 || given("track_offsets_m")) && !given("GJ_Nm2") &&
           (lacks_mass() || largest_of(given("mass_kg_per_m"))) &&
           (lacks_stiffness() || largest_of(given("EI_Nm2")) ||
            largest_of(given("first_frequency_hz")));
  }

  static GuessedBeam renamed(GuessedBeam beam, std::string_view word) {
    beam.name += fmt::format("{}{}", beam.name.empty() ? "" : ", ", word);
    return beam;
  }

  [[nodiscard]] UsualRange masses() const {
    const auto type = find_name(given("type").value_or(std::string_view()), deck_type_names);
    const UsualRange usual =
        usual_mass(type ? std::optional(static_cast<DeckType>(*type)) : std::nullopt, span());
    if (lacks_mass()) return {usual.low, tracks_ * usual.high};
    const double own = largest_of(given("mass_kg_per_m")).value_or(usual.high);
    return {own, own};
  }

  /// From a given stiffness, it is right only in proportion to that of another mass.
  [[nodiscard]] UsualRange frequencies(double mass) const {
    if (lacks_stiffness()) return usual_frequency_hz(spans_, mass);
    const double hz = given("EI_Nm2")
                          ? std::numbers::pi / 2 / (span() * span()) *
                                std::sqrt(largest_of(given("EI_Nm2")).value_or(1) / mass)
                          : largest_of(given("first_frequency_hz")).value_or(1);
    return {hz, hz};
  }

  // A heavier deck has lower peaks, but meets them at lower speeds. So each mass stands for all up
  // to the next by running the trains faster, in the ratio of the two frequencies.
  [[nodiscard]] std::vector<GuessedBeam> by_mass() const {
    const UsualRange mass = masses();
    if (!lacks_mass()) return {{"", mass.low, frequencies(mass.low).low}};
    const int steps = frequencies(mass.high).low < frequencies(mass.low).low ? 6 : 1;
    std::vector<GuessedBeam> beams;
    for (int step = 0; step <= steps; ++step) {
      const double own = within(mass, static_cast<double>(step) / steps);
      const double hz = frequencies(own).low;
      if (step > 0) beams.back().speed_factor = beams.back().hz / hz;
      beams.push_back({fmt::format("{:.0f} kg/m", own), own, hz});
    }
    return beams;
  }

  // A stiffer deck meets the same peaks at higher speeds, but has a higher factor for track
  // defects. So each frequency stands for all down to the last, by running the trains faster in
  // their ratio.
  void add_frequencies(const GuessedBeam& from, std::vector<GuessedBeam>& beams) const {
    constexpr double steps = 6;
    const UsualRange range = frequencies(from.mass);
    for (int step = 1; step <= steps && range.low < range.high; ++step) {
      const double hz = within(range, step / steps);
      beams.push_back(renamed({from.name, from.mass, hz, hz / within(range, (step - 1) / steps)},
                              fmt::format("up to {:.3g} Hz", hz)));
    }
    beams.push_back(renamed({from.name, from.mass, range.high}, "stiff"));
  }

  [[nodiscard]] std::vector<GuessedBeam> guessed_beams() const {
    std::vector<GuessedBeam> beams = by_mass();
    if (lacks_stiffness()) {
      const GuessedBeam lightest = beams.front();
      const GuessedBeam heaviest = beams.back();
      for (GuessedBeam& beam : beams) beam = renamed(beam, "soft");
      add_frequencies(lightest, beams);
      if (lacks_mass())
        beams.push_back(
            renamed({heaviest.name, heaviest.mass, frequencies(heaviest.mass).high}, "stiff"));
    }
    if (lacks_torsion()) {
      beams.push_back(renamed(beams.back(), "closed section"));
      beams.back().torsion_ratio = closed_section_ratio;
    }
    return beams;
  }

  // The deck's mass lies evenly over its width, and f = √(GJ/I)/2L in torsion.
  void add_torsion(const GuessedBeam& beam, Guess& guess) const {
    constexpr double width_of_a_track = 5;
    const double inertia = largest_of(given("polar_inertia_kgm2_per_m"))
                               .value_or(beam.mass * std::pow(tracks_ * width_of_a_track, 2) / 12);
    const double stiffness = inertia * std::pow(2 * span() * beam.torsion_ratio * beam.hz, 2);
    guess.keys.emplace_back("bridge.GJ_Nm2", fmt::format("{:.4g}", stiffness));
    guess.keys.emplace_back("bridge.polar_inertia_kgm2_per_m", fmt::format("{:.4g}", inertia));
    if (!given("track_offsets_m"))
      guess.keys.emplace_back("bridge.track_offsets_m", "[-2.25, 2.25]");
  }

  [[nodiscard]] Guess guess_of(const GuessedBeam& beam, double damping_percent) const {
    Guess guess{beam.name};
    const auto add = [&](bool applies, std::string_view key, double value) {
      if (applies) guess.keys.emplace_back(key, fmt::format("{:.5g}", value));
    };
    const auto factor = value_at(*document_, {"traffic", "speed_factor"});
    add(lacks_mass(), "bridge.mass_kg_per_m", beam.mass);
    add(lacks_stiffness(), "bridge.first_frequency_hz", beam.hz);
    add(lacks_damping(), "bridge.damping_percent", damping_percent);
    add(beam.speed_factor > 1 && !factor.is_table(), "traffic.speed_factor",
        beam.speed_factor * factor.value_or(1.0));
    if (lacks_torsion()) add_torsion(beam, guess);
    return guess;
  }

  const toml::table* document_;
  std::vector<double> spans_;
  int tracks_;
};

// The bridge is no older than the first train that the case knows.
void add_ages(const toml::table& document, Gaps& gaps) {
  constexpr int oldest_age = 120;
  const int present = value_at(document, {"fatigue", "assessment_year"}).value_or(this_year());
  int first_train = present - oldest_age;
  if (const toml::array* traffic = value_at(document, {"fatigue", "traffic"}).as_array()) {
    first_train = present;
    for (const toml::node& item : *traffic) {
      const auto from = item.is_table() ? value_at(*item.as_table(), {"from_year"})
                                        : toml::node_view<const toml::node>();
      first_train = std::min(first_train, from.value_or(present - oldest_age));
    }
  }
  if (gaps.guesses.empty()) gaps.guesses.emplace_back();
  Guess newest = gaps.guesses.back();
  newest.name += newest.name.empty() ? "new" : ", new";
  newest.keys.emplace_back("fatigue.built_year", std::to_string(present));
  for (Guess& guess : gaps.guesses)
    guess.keys.emplace_back("fatigue.built_year", std::to_string(first_train));
  gaps.guesses.push_back(std::move(newest));
  gaps.missing.emplace_back("year built");
  gaps.ranges.push_back(fmt::format("built in {} to {}", first_train, present));
}

}  // namespace

bool lacks_age(const toml::table& document) {
  return value_at(document, {"fatigue", "details"}) &&
         !value_at(document, {"fatigue", "built_year"});
}

Gaps gaps_of(const toml::table& document, int tracks) {
  Gaps gaps;
  BeamGaps(document, tracks).fill(gaps);
  if (lacks_age(document)) add_ages(document, gaps);
  return gaps.missing.empty() ? Gaps() : gaps;
}

}  // namespace viaduct::bridge
