// A bridge study: everything that its results depend on, checked and as plain values.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/model/attachment.hpp"
#include "bridge/model/code_rules.hpp"
#include "bridge/model/effect.hpp"
#include "bridge/model/fatigue.hpp"
#include "bridge/model/irregularity.hpp"
#include "bridge/model/layout.hpp"
#include "bridge/model/limits.hpp"
#include "bridge/model/method.hpp"
#include "bridge/model/parameter.hpp"
#include "bridge/model/route.hpp"
#include "bridge/model/train.hpp"
#include "bridge/model/user_solver.hpp"
#include "reliability/analysis.hpp"
#include "reliability/dependence.hpp"

namespace viaduct::bridge {

constexpr double kmh = 1 / 3.6;
constexpr double highest_speed_kmh = 2000;

/// The choice of samples whose crossings have all their effects written. No check depends on it.
enum class Examined { governing, mean, all };
constexpr std::array<std::string_view, 3> examined_names{"governing", "mean", "all"};

/// A study's numerical settings: its method, modes, mesh, output points and time step.
struct Analysis {
  Method method = Method::modal;
  std::optional<int> modes;                               ///< absent: the code's cut-off decides
  std::optional<int> elements_per_span, elements_across;  ///< absent: enough for the modes
  std::vector<double> points;  ///< on the mean deck; empty: enough to find the deck's peak
  std::vector<double>
      offsets;  ///< of the lines that the points lie on; empty: all under the sleepers
  bool refine_speeds = true;
  bool screening = true;  ///< only the crossings that can decide a result are simulated
  bool additional_damping = false, track_defects = false;
  Examined examined = Examined::mean;
  std::optional<double> time_step;  ///< of vehicles and of the direct method
  int newton_iterations = 50;
  bool double_precision = false;  ///< of the sweeps

  [[nodiscard]] bool may_sweep_on_servers() const {
    return capabilities_of(method).has_kernels && !double_precision;
  }

  void serialize(auto& archive) {
    archive(method, modes, elements_per_span, elements_across, points, offsets, refine_speeds,
            screening, additional_damping, track_defects, examined, time_step, newton_iterations,
            double_precision);
  }
};

/// What vehicles run on.
struct PermanentWay {
  std::optional<Irregularity> irregularity;  ///< each sample draws a profile from it
  Profile measured;
  double measured_from = 0, measured_to = 0;
  bool layer = false;

  [[nodiscard]] bool is_smooth() const { return !irregularity && measured.slopes.empty(); }

  void serialize(auto& archive) {
    archive(irregularity, measured, measured_from, measured_to, layer);
  }
};

/// One of the code's two mass cases, or neither.
enum class Ballast { as_given, light, heavy };
constexpr std::array<std::string_view, 3> ballast_names{"as given", "light", "heavy"};

/// A parameter that differs from sample to sample.
struct Variable {
  Parameter parameter;
  std::optional<Distribution> distribution;  ///< absent: a file gives its values

  [[nodiscard]] bool is_drawn() const { return distribution.has_value(); }

  void serialize(auto& archive) { archive(parameter, distribution); }
};

/// Where the user wrote things, as "file:line", for faults that only a sample brings to light.
struct Origins {
  ByParameter<std::string> properties;
  std::string speeds, modes, elements, trains, profile, solver;

  void serialize(auto& archive) {
    archive(properties, speeds, modes, elements, trains, profile, solver);
  }
};

/// A train that runs on the line today, or a new one that is set beside those.
struct FleetTrain {
  Train train;
  std::optional<double> speed_kmh;  ///< its own highest
  bool is_new = false;

  void serialize(auto& archive) { archive(train, speed_kmh, is_new); }
};

/// The checked input of one bridge's analysis: deck, random variables, trains, speeds and limits.
struct Study {
  Layout layout;
  std::optional<DeckType> type;
  Properties mean;
  std::vector<Variable> variables;
  Dependence dependence;
  std::vector<Train> trains;
  AxleSpread spread;               ///< which the constant loads have been given
  bool has_heavy_traffic = false;  ///< so SW/2 applies
  MassCases mass_cases;
  Ballast ballast = Ballast::as_given;
  std::vector<double> speeds_kmh;
  std::optional<double> line_speed_kmh;
  bool starts_by_line_speed = false;  ///< the case leaves its lowest speed to the usual rule
  PermanentWay way;
  std::vector<BearingOrDamper> attachments;
  std::optional<UserSolver> solver;
  /// If false, the first track's trains run along x, and the second's back. Absent: both ways,
  /// unless symmetry makes that needless.
  std::optional<bool> both_directions;
  Maintenance maintenance = Maintenance::standard;
  Analysis analysis;
  std::int64_t samples = 1;
  /// If the samples are screened, only so many are also swept in full, for the envelope.
  std::optional<std::int64_t> envelope_samples;
  /// No table has the mean bridge's crossings, so one task seeks only its ranges along the deck.
  bool screens_mean = false;
  std::uint64_t seed = 1;
  Limits limits;                                      ///< with any that is random at its mean
  std::vector<Rule> limit_state{Rule::acceleration};  ///< a bridge fails by any of these
  std::vector<std::string> waived;    ///< the names of what the engineer takes out of the verdict
  bool seeks_only_its_speed = false;  ///< the highest that passes, and no check's worst value
  bool seeks_no_ranges = false;   ///< of the effects along the deck, on which no verdict depends
  bool is_only_ranked = false;    ///< as a bridge of a line, which has no report of its own
  bool resumes_format_1 = false;  ///< it goes on from such a checkpoint, with that one's settings
  bool simulates_curves = false;  ///< else a ranked bridge's are bounds, where they are low
  ReliabilityOptions reliability_options;
  Fatigue fatigue;
  std::vector<FleetTrain> fleet;
  Origins origins;

  /// Those that must be simulated on a deck with these symmetries. The others give their images.
  [[nodiscard]] std::vector<Route> routes(std::span<const Mirror> symmetries) const;
  [[nodiscard]] bool is_simulated(Route route, std::span<const Mirror> symmetries) const;
  /// Whether the traffic and the attachments are symmetric in this way too.
  [[nodiscard]] bool allows(Mirror mirror) const;

  [[nodiscard]] bool waives(std::string_view name) const {
    return std::ranges::count(waived, name) > 0;
  }
  /// As a column.
  [[nodiscard]] std::string name_of(Parameter parameter) const;
  [[nodiscard]] std::vector<std::string> variable_names() const;
  [[nodiscard]] bool varies(Parameter parameter) const {
    return std::ranges::count(variables, parameter, &Variable::parameter) > 0;
  }
  /// That for which the speeds are studied.
  [[nodiscard]] double highest_line_speed_kmh() const {
    return speeds_kmh.back() / design_speed_factor;
  }
  [[nodiscard]] bool has_ballast() const;
  /// Whether it takes the code's light and heavy ballast.
  [[nodiscard]] bool has_mass_cases() const;
  [[nodiscard]] bool is_random() const { return !variables.empty() || way.irregularity; }
  [[nodiscard]] const Train& longest_train() const {
    return *std::ranges::max_element(trains, {}, &Train::length);
  }
  [[nodiscard]] bool has_vehicles() const { return std::ranges::any_of(trains, &Train::rides); }
  [[nodiscard]] const Capabilities& capabilities() const {
    return capabilities_of(analysis.method);
  }
  [[nodiscard]] bool is_linear() const { return capabilities().is_linear; }
  /// Whether its peaks differ from those of constant moving loads on the bare modal deck.
  [[nodiscard]] bool has_plain_peaks() const { return has_vehicles() || !is_linear(); }
  /// With nothing random, the one sample is the mean bridge.
  [[nodiscard]] bool examines_samples() const {
    return analysis.examined == Examined::all ||
           (analysis.examined == Examined::mean && !is_random());
  }
  /// Whether the mean bridge has tasks of its own. Its effects are set against LM71's, whatever is
  /// written.
  [[nodiscard]] bool examines_mean() const {
    return (is_random() || screens_mean) && !seeks_no_ranges;
  }
  /// Whether the ranges along the deck are those of this sample.
  [[nodiscard]] bool gives_ranges(std::int64_t sample) const {
    return sample == mean_sample || !(examines_mean() || seeks_no_ranges);
  }
  /// Where a deck gives no forces, its deflection stands for them.
  [[nodiscard]] bool sets_against_lm71(Effect effect) const {
    return layout.traits().gives_forces ? is_force(effect) : effect == Effect::sag;
  }
  /// Whether an effect's range along the deck is written, drawn, or set against LM71's.
  [[nodiscard]] bool profiles(Effect effect) const {
    if (sets_against_lm71(effect) || effect == Effect::output) return true;
    return !is_only_ranked && (analysis.examined != Examined::governing ||
                               effect == Effect::displacement || effect == Effect::acceleration);
  }
  /// Whether its deck's points differ across it.
  [[nodiscard]] bool twists() const {
    return layout.takes(Property::plate_width) || mean.anywhere(Property::torsion_stiffness) ||
           layout.traits().is_spatial;
  }
  /// Whether the axles' spread is in the deck's shapes, and not in the trains.
  [[nodiscard]] bool spreads_on_deck() const { return layout.traits().is_spatial && !way.layer; }

  /// Whether its samples give each train a passing speed. A probability needs a study of each.
  [[nodiscard]] bool lists_trains() const {
    return is_only_ranked && !reliability_options.target_index;
  }
  /// Whether the curves of a ranked bridge are those of this sample.
  [[nodiscard]] bool gives_curves(std::int64_t sample) const {
    return is_only_ranked && !seeks_only_its_speed && is_random() == (sample == mean_sample);
  }

  [[nodiscard]] bool limit_state_has(Rule rule) const {
    return std::ranges::count(limit_state, rule) > 0;
  }
  [[nodiscard]] std::int64_t samples_in_envelope() const {
    return std::min(samples, envelope_samples.value_or(samples));
  }
  /// With a guess at the trials that follow the samples.
  [[nodiscard]] std::int64_t expected_bridges() const {
    return samples + reliability_options.expected_trials(variables.size());
  }

  [[nodiscard]] std::size_t crossings_per_sample() const {
    return trains.size() * speeds_kmh.size();
  }
  [[nodiscard]] std::int64_t crossings() const {
    return samples * static_cast<std::int64_t>(crossings_per_sample());
  }

  /// A cell is one train at one speed, numbered train * speeds + speed.
  [[nodiscard]] const Train& train_of(std::size_t cell) const {
    return trains[cell / speeds_kmh.size()];
  }
  [[nodiscard]] double speed_kmh_of(std::size_t cell) const {
    return speeds_kmh[cell % speeds_kmh.size()];
  }

  void serialize(auto& archive) {
    archive(layout, type, mean, variables, dependence, trains, spread, has_heavy_traffic,
            mass_cases, ballast, speeds_kmh, line_speed_kmh, starts_by_line_speed, way, attachments,
            solver, both_directions, maintenance, analysis, samples, envelope_samples, screens_mean,
            seed, limits, limit_state, waived, seeks_only_its_speed, seeks_no_ranges,
            is_only_ranked, resumes_format_1, simulates_curves, reliability_options, fatigue, fleet,
            origins);
  }
};

/// Sets those that follow from others, unless the case or its file of samples gives them.
void derive_defaults(const Study& study, Properties& properties);
/// From an independent standard normal for each variable. `given` holds the values of those that
/// have no distribution, in their order.
Properties properties_at(const Study& study, Normals normals, std::span<const double> given);
Limits limits_of(const Study& study, const Properties& properties);
/// With the ballast of the study's mass case.
Properties with_ballast(const Study& study, Properties properties);
/// The mean properties, with these values of all the variables.
Properties with_values(const Study& study, std::span<const double> values);
/// Its inverse: adds the value of each variable.
void append_values(const Study& study, const Properties& properties, std::vector<double>& values);

}  // namespace viaduct::bridge
