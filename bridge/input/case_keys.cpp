// The keys of a bridge's case that are not properties.
#include "bridge/input/case_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <limits>
#include <set>

#include "base/names.hpp"
#include "bridge/input/sampling.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {
namespace {

using Type = CaseKey::Type;

/// The part of a case that has this type.
template <class Part>
auto& part_of_case(auto& input) {
  auto& study = input.study;
  constexpr bool is_const = std::is_const_v<std::remove_reference_t<decltype(input)>>;
  return std::get<std::conditional_t<is_const, const Part, Part>&>(
      std::tie(study, study.layout, study.analysis, study.limits, study.reliability_options,
               study.spread, study.mass_cases, study.fatigue, input.rows));
}

/// A key that sets a field. `T` is the field's type, without any std::optional around it.
template <class T, class Field, class Part>
CaseKey bound(CaseKey key, Field Part::*field) {
  key.set = [=](const CaseValue& value, BridgeCase& input) {
    Field& to = part_of_case<Part>(input).*field;
    if constexpr (std::is_same_v<T, bool>) {
      to = value.boolean();
    } else if constexpr (std::is_enum_v<T>) {
      to = value.choice<T>(key.choices);
    } else if constexpr (std::is_integral_v<T>) {
      to = value.integer(std::llround(key.low), std::llround(key.high));
    } else {
      to = value.number_within(key.low, key.high);
    }
  };
  key.get = [=](const BridgeCase& input) -> Setting {
    const std::optional<T> value = part_of_case<Part>(input).*field;
    if (!value) return {};
    if constexpr (std::is_enum_v<T>) {
      return name_of(*value, key.choices);
    } else {
      return *value;
    }
  };
  return key;
}

using Text = std::string_view;

CaseKey flag(Text table, Text name, auto field, Text help) {
  return bound<bool>({table, name, help, Type::flag}, field);
}
CaseKey integer(Text table, Text name, auto field, double least, double most, Text help) {
  return bound<std::int64_t>({table, name, help, Type::integer, least, most}, field);
}
CaseKey number(Text table, Text name, auto field, double above, double most, Text help) {
  return bound<double>({table, name, help, Type::number, above, most}, field);
}
/// It may be 0.
CaseKey percentage(Text table, Text name, auto field, double most, Text help) {
  return number(table, name, field, -1e-9, most, help);
}
template <class Enum>
CaseKey choice(Text table, Text name, auto field, std::span<const Text> names, Text help) {
  return bound<Enum>({table, name, help, Type::choice, 0, 0, names}, field);
}
/// A revision may be typed as a number, and a date as a date.
CaseKey caption(Text name, std::string Project::*field, Text help) {
  return {.table = "project",
          .name = name,
          .help = help,
          .set = [=](const CaseValue& value,
                     BridgeCase& input) { input.project.*field = value.as_typed(); },
          .get =
              [=](const BridgeCase& input) {
                const std::string& text = input.project.*field;
                return text.empty() ? Setting() : Setting(text);
              }};
}
CaseKey one_of(Text table, Text name, std::span<const Text> names, Text help) {
  return {table, name, help, Type::choice, 0, 0, names};
}

// Rounding grows as the fourth power of this, and would reach 1e-5 of the first frequency.
constexpr int max_elements_per_span = 500;

// clang-format off
std::vector<CaseKey> all_keys() {
  using Options = ReliabilityOptions;
  return {
    {"", "kind", "The kind of case", Type::text},
    {"", "project", "The report's heading, and who signs it"},
    {"", "bridge", "The deck"},
    {"", "scenarios", "Variants of the case, under one verdict"},
    {"", "traffic", "The trains and their speeds"},
    {"", "track", "The track, for vehicle-bridge interaction"},
    {"", "solver", "A routine of your own"},
    {"", "analysis", "The numerical method"},
    {"", "sampling", "How samples are drawn"},
    {"", "reliability", "The probability of failure"},
    {"", "measured", "Measurements that calibrate the model"},
    {"", "limits", "The limits of the checks"},
    {"", "fatigue", "The details whose fatigue is checked, and their traffic"},
    {"", "fleet", "New trains beside those that run already"},
    {"", "output", "The tables to write"},
    {"", "line", "A table of many bridges"},

    caption("name", &Project::name, "Project"),
    caption("structure", &Project::structure, "Structure"),
    caption("number", &Project::number, "Document number"),
    caption("client", &Project::client, "Client"),
    caption("revision", &Project::revision, "Revision"),
    caption("date", &Project::date, "Date"),
    caption("prepared_by", &Project::prepared_by, "Prepared by"),
    caption("checked_by", &Project::checked_by, "Checked by"),
    caption("approved_by", &Project::approved_by, "Approved by"),
    {"scenarios", "name", "Its name", Type::text},
    {"scenarios", "set", R"(The keys that it changes, as { "bridge.mass_kg_per_m" = 18000 })"},

    choice<Model>("bridge", "model", &Layout::model, model_names, "The kind of deck"),
    choice<DeckType>("bridge", "type", &Study::type, deck_type_names, "The type of construction"),
    {"bridge", "section", "A beam's cross-section, by its dimensions"},
    {"bridge", "portal", "The legs of a portal frame"},
    {"bridge", "segments", "Lengths of deck with values of their own"},
    {"bridge", "continuous", "Whether the deck runs on over its inner supports", Type::flag},
    {"bridge", "hinges_m", "The places of hinges, which pass no moment"},
    {"bridge", "joints_m", "The places of joints, which pass nothing"},
    {"bridge", "masses", "Point masses"},
    {"bridge", "footings", "Footings on soil"},
    {"bridge", "bearings", "Bearings that yield or slide"},
    {"bridge", "dampers", "Viscous dampers and tuned masses"},
    {"bridge", "frequencies", "The table of imported modes"},
    {"bridge", "shapes", "For each track, the table of imported shapes"},
    {"bridge", "stiffness", "The file of the stiffness matrix", Type::text},
    {"bridge", "mass", "The file of the mass matrix", Type::text},
    {"bridge", "track", "For each track, the table of its rows in the matrices"},
    {"bridge", "file", "The files of a finite-element model"},
    {"bridge", "units", "Their units of length, mass and force, as m-kg-N or mm-t-N", Type::text},
    {"bridge", "up", "Their axis that points up: x, y or z", Type::text},
    {"bridge", "tracks", "The tracks on that model"},
    {"bridge", "scaling", "How the modes are scaled", Type::text},
    {"bridge", "modal_masses", "Each mode's modal mass, in the files' units"},
    {"bridge", "permanent", "The static load cases that are the permanent load"},
    {"bridge", "points", "More points at which acceleration is checked"},
    {"bridge", "outputs", "Stresses, section forces and reactions to report"},
    {"bridge.tracks", "path", "Its centre line in the files' coordinates: x, y and z of each point"},
    {"bridge.points", "name", "Its name", Type::text},
    {"bridge.points", "node", "Its node", Type::integer},
    {"bridge.points", "at", "A point near its node"},
    {"bridge.outputs", "name", "Its name", Type::text},
    {"bridge.outputs", "component", "Its component", Type::text},
    {"bridge.outputs", "node", "Its node", Type::integer},
    {"bridge.outputs", "at", "A point near its node"},
    {"bridge.outputs", "element", "Its element", Type::integer},
    {"bridge.outputs", "determinant_length_m", "The determinant length of its member", Type::number},
    one_of("bridge.section", "shape", section_shape_names, "The section's form"),
    one_of("bridge.portal", "feet", feet_names, "How the ground holds the legs"),
    {"bridge.portal", "sway", "Whether the deck can move along its length", Type::flag},
    {"bridge.segments", "from_m", "Where it starts", Type::number},
    {"bridge.segments", "to_m", "Where it ends", Type::number},
    {"bridge.masses", "x_m", "Its place along the deck", Type::number},
    {"bridge.masses", "offset_m", "Its place across the deck", Type::number},
    {"bridge.footings", "supports", "The supports that stand on footings"},
    {"bridge.footings", "radiation_damping", "Whether the soil's radiation damping counts", Type::flag},
    one_of("bridge.bearings", "type", std::span(attachment_names).first(2), "Its law"),
    {"bridge.bearings", "supports", "The numbers of its supports"},
    {"bridge.bearings", "lever_m", "Its distance below the neutral axis", Type::number},
    one_of("bridge.dampers", "type", std::span(attachment_names).last(2), "Its law"),
    {"bridge.dampers", "x_m", "Its place along the deck", Type::number},
    {"bridge.dampers", "offset_m", "Its place across the deck", Type::number},
    {"bridge.dampers", "lever_m", "The arm on which it resists rotation", Type::number},

    {"traffic", "trains", "The trains, by their names or their files"},
    {"traffic", "speeds_kmh", "The trains' speeds"},
    number("traffic", "line_speed_kmh", &Study::line_speed_kmh, 0, highest_speed_kmh,
           "The line speed"),
    {"traffic", "lowest_speed_kmh", "Where the speeds of a line start", Type::number},
    number("traffic", "sleeper_spacing_m", &AxleSpread::sleeper_spacing, 0.01, 2,
           "The spacing of the three sleepers that share an axle load"),
    number("traffic", "ballast_below_sleepers_m", &AxleSpread::ballast_depth, 0, 2,
           "The depth of ballast that spreads a sleeper's load"),
    number("traffic", "sleeper_width_m", &AxleSpread::sleeper_width, 0.05, 0.6, "A sleeper's width"),
    flag("traffic", "heavy_traffic", &Study::has_heavy_traffic, "Whether Load Model SW/2 applies"),
    flag("traffic", "both_directions", &Study::both_directions, "Whether trains run both ways"),
    choice<Maintenance>("traffic", "maintenance", &Study::maintenance, maintenance_names,
                        "The track's maintenance"),

    {"vehicles", "type", "Its mechanical model", Type::text},
    {"vehicles", "position_m", "Its first axle's distance from the front", Type::number},
    {"vehicles", "count", "The number of equal vehicles", Type::integer},
    {"vehicles", "pitch_m", "The distance from one of those to the next", Type::number},
    {"vehicles", "bogie_centres_m", "The distance between its bogies", Type::number},
    {"vehicles", "wheelbase_m", "The distance between a bogie's axles", Type::number},
    {"vehicles", "coaches", "The number of coaches that share bogies", Type::integer},
    one_of("track", "irregularity", spectrum_names, "The spectrum that profiles are drawn from"),
    {"track", "wavelengths_m", "The shortest and the longest that are drawn"},
    {"track", "profile", "The table of a measured profile"},
    {"track", "layer", "Rails on pads, sleepers and ballast"},
    {"solver", "library", "The shared library", Type::text},
    {"solver", "routine", "The routine's name", Type::text},
    {"solver", "parameters", "Numbers, arrays and files for the routine"},

    choice<Method>("analysis", "method", &Analysis::method, method_names,
                   "How the equations of motion are solved"),
    integer("analysis", "modes", &Analysis::modes, 1, max_modes, "The number of modes kept"),
    {"analysis", "points_m", "The x at which peaks are searched for"},
    {"analysis", "offsets_m", "The y of the lines on which those points lie"},
    integer("analysis", "elements_per_span", &Analysis::elements_per_span, 1, max_elements_per_span,
            "The mesh along a span"),
    integer("analysis", "elements_across", &Analysis::elements_across, 1, max_elements_per_span,
            "The mesh across a plate"),
    flag("analysis", "refine_speeds", &Analysis::refine_speeds,
         "Whether resonance peaks are found between the speeds"),
    flag("analysis", "screening", &Analysis::screening,
         "Whether only the crossings that can decide are simulated"),
    flag("analysis", "mass_cases", &MassCases::are_wanted,
         "Whether ballast is also taken as light and as heavy"),
    flag("analysis", "additional_damping", &Analysis::additional_damping,
         "Whether the code's additional damping is used"),
    flag("analysis", "track_defects", &Analysis::track_defects,
         "Whether every result has the factor for track defects"),
    number("analysis", "time_step_s", &Analysis::time_step, 0, 0.1,
           "The time step; with vehicles, the longest"),
    integer("analysis", "newton_iterations", &Analysis::newton_iterations, 1, 10'000,
            "The most iterations in a step of the direct method"),
    flag("analysis", "double_precision", &Analysis::double_precision,
         "Whether the sweeps are in double precision"),

    choice<Scheme>("sampling", "method", &Options::scheme, scheme_names, "How samples are drawn"),
    integer("sampling", "samples", &Options::samples, 1, max_samples, "The number of samples"),
    {"sampling", "seed", "The seed of the random numbers", Type::integer},
    {"sampling", "file", "A table of samples from another source"},
    {"sampling", "precision", "Sampling stops at this relative half-width", Type::number},
    {"sampling", "max_samples", "The most samples that a precision may take", Type::integer},
    {"sampling", "correlations", "Correlations between inputs"},
    {"reliability", "check", "The checks by which a sample fails"},
    number("reliability", "target_index", &Options::target_index, 0, 6.5,
           "The reliability index to reach"),
    integer("reliability", "sensitivity_samples", &Options::sensitivity_samples, 4 * scrambles,
            max_samples, "The number of samples for Sobol's indices"),
    {"reliability", "remedies", "The retrofits whose least amount is searched for"},
    {"measured", "first_frequency_hz", "The measured first frequency, with its value and its sd"},
    {"measured", "damping_percent", "A measured value and its sd"},
    {"measured", "modes", "Several measured modes"},
    {"measured", "records", "The files of measured accelerations"},
    {"measured", "sensors", "The sensors' places"},
    {"measured", "fit", "The fixed keys that are fitted"},
    {"measured", "model_error_percent", "The model's own error in higher modes and shapes", Type::number},
    {"measured", "rate_hz", "The records' readings a second", Type::number},
    {"measured", "unit", "The records' unit", Type::text},
    {"measured", "use", "The records' channels that are sensors"},
    {"measured", "train", "The train that the records show"},
    {"measured", "speed_kmh", "Its speed", Type::number},
    {"measured", "low_pass_hz", "The cut-off for the records' peaks", Type::number},
    {"measured", "least_peak_ms2", "The least peak of a passage", Type::number},
    {"measured", "triggered", "Whether each record is one passage", Type::flag},
    {"measured", "highest_frequency_hz", "Up to which modes are sought", Type::number},
    {"measured.modes", "frequency_hz", "A measured value and its sd"},
    {"measured.modes", "damping_percent", "A measured value and its sd"},
    {"measured.modes", "shape", "Its value at each sensor"},
    {"measured.modes", "mode", "Its number in the model", Type::integer},
    {"measured.sensors", "name", "Its name in the records", Type::text},
    {"measured.sensors", "x_m", "Its place along the deck", Type::number},
    {"measured.sensors", "offset_m", "Its distance from the centre line", Type::number},

    number("limits", "determinant_length_m", &Limits::determinant_length, 0.1, 2000,
           "The determinant length of the longest member"),
    number("limits", "lm71_alpha", &Limits::lm71_factor, 1e-3, 10, "The line's factor α on LM71"),
    number("limits", "rated_alpha", &Limits::rated_alpha, 0.05, 10,
           "The multiple of LM71 that the bridge is known to carry"),
    {"limits", "annex", "The national annex", Type::text},
    {"limits", "edition", "The edition of the Eurocodes: 2003 or 2023"},
    flag("limits", "deflection_with_phi", &Limits::deflection_takes_phi,
         "Whether the deflection under LM71 takes Φ"),
    flag("limits", "require_comfort", &Limits::requires_comfort,
         "Whether the deflection for comfort counts in the verdict"),
    number("limits", "end_displacement_mm", &Limits::end_displacement_mm, 0.1, 100,
           "The limit of longitudinal movement at a deck's end"),
    number("limits", "end_step_mm", &Limits::end_step_mm, 0.1, 100,
           "The limit of the vertical step at a deck's end"),
    number("limits", "light_ballast_kg_per_m3", &MassCases::light_density, 500, 3000,
           "The density of the light ballast"),
    number("limits", "heavy_ballast_kg_per_m3", &MassCases::heavy_density, 500, 3000,
           "The density of the heavy ballast"),
    integer("limits", "ballast_depth_percent", &MassCases::depth_percent, 0, 90,
           "How much thinner or deeper the ballast may be"),
    {"limits", "waive", "Checks that do not count in the verdict"},
    flag("output", "crossings", &WantedRows::crossings, "Whether to write crossings.csv"),
    flag("output", "samples", &WantedRows::samples, "Whether to write samples.csv"),
    choice<Examined>("output", "effects", &Analysis::examined, examined_names,
                     "The crossings whose load effects are written"),
    {"line", "bridges", "The table of bridges"},
    {"line", "sheet", "The sheet of a workbook that has them", Type::text},
    {"line", "bridge", "The one bridge to run, with its full report"},
    {"line", "accelerating_ms2", "How quickly a train regains its speed", Type::number},
    {"line", "braking_ms2", "How quickly a train slows for a bridge", Type::number},
    {"fleet", "present", "The trains that run already, each with its speed"},
    {"fleet", "new", "The trains to compare with them"},

    {"fatigue", "details", "The places whose stress ranges are counted"},
    {"fatigue", "traffic", "The trains of the bridge's life"},
    integer("fatigue", "years", &Fatigue::years, 1, 500, "The years that the bridge must still serve"),
    integer("fatigue", "built_year", &Fatigue::built_year, earliest_year, latest_year,
            "The year in which the bridge was opened"),
    integer("fatigue", "assessment_year", &Fatigue::assessment_year, earliest_year, latest_year,
            "The year from which the remaining life counts"),
    percentage("fatigue", "meeting_percent", &Fatigue::meeting_percent, 100,
               "The share of the trains that meet another on two tracks"),
    percentage("fatigue", "frequency_tolerance_percent", &Fatigue::frequency_tolerance_percent, 15,
               "How far the bridge's frequencies may be off"),
    choice<StressSource>("fatigue", "stresses", &Fatigue::stresses, stress_source_names,
                         "Where the stress histories come from"),
    integer("fatigue", "samples", &Fatigue::samples, 20, 100'000, "The samples whose life is found"),
    {"fatigue.traffic", "train", "A train"},
    {"fatigue.traffic", "speed_kmh", "Its speed", Type::number},
    {"fatigue.traffic", "per_day", "Its passages a day, on each track", Type::number},
    one_of("fatigue.traffic", "mix", traffic_mix_names, "One of the code's mixes"),
    {"fatigue.traffic", "million_tonnes_per_year", "That mix's weight, on each track", Type::number},
    {"fatigue.traffic", "from_year", "The first year of its period", Type::integer},
    {"fatigue.traffic", "to_year", "The first year after its period", Type::integer},
    {"fatigue.traffic", "track", "The one track that it uses", Type::integer},
    {"fatigue.details", "name", "Its name", Type::text},
    {"fatigue.details", "x_m", "Its place along the deck", Type::number},
    {"fatigue.details", "output", "The output of a finite-element model that it reads", Type::text},
    {"fatigue.details", "section_modulus_m3", "The moment over its stress", Type::number},
    {"fatigue.details", "area_m2", "The force over its stress", Type::number},
    {"fatigue.details", "stress_factor", "A factor for stress concentration", Type::number},
    {"fatigue.details", "curve", "The family of its S-N curve, or that curve's points"},
    {"fatigue.details", "category_MPa", "Its detail category", Type::number},
    {"fatigue.details", "mandrel_over_diameter", "Of a bent bar", Type::number},
    {"fatigue.details", "cut_off", "Whether ranges below its curve's last point do no damage", Type::flag},
    {"fatigue.details", "partial_factor", "The factor on its strength", Type::number},
    {"fatigue.details", "determinant_length_m", "The determinant length of its member", Type::number},
  };
}
// clang-format on

}  // namespace

std::span<const CaseKey> case_keys() {
  static const std::vector<CaseKey> keys = all_keys();
  return keys;
}

std::vector<std::string_view> keys_of(std::string_view table) {
  std::vector<std::string_view> names;
  const auto add = [&](const auto& key) {
    if (key.table == table && std::ranges::count(names, key.name) == 0) names.push_back(key.name);
  };
  std::ranges::for_each(case_keys(), add);
  std::ranges::for_each(property_keys, add);
  return names;
}

bool is_list_of_tables(std::string_view path) {
  constexpr std::array<std::string_view, 12> lists{
      "bridge.segments", "bridge.bearings", "bridge.dampers", "bridge.masses",
      "bridge.tracks",   "bridge.points",   "bridge.outputs", "scenarios",
      "fatigue.details", "fatigue.traffic", "measured.modes", "measured.sensors"};
  return std::ranges::count(lists, path) > 0;
}

bool names_files(std::string_view path) {
  constexpr std::array<std::string_view, 20> paths{"bridge.frequencies",
                                                   "bridge.shapes",
                                                   "bridge.stiffness",
                                                   "bridge.mass",
                                                   "bridge.track",
                                                   "traffic.trains",
                                                   "track.profile",
                                                   "solver.library",
                                                   "measured.records",
                                                   "measured.train",
                                                   "limits.annex",
                                                   "line.bridges",
                                                   "fleet.new",
                                                   "fleet.new.train",
                                                   "fleet.present.train",
                                                   "fatigue.traffic.train",
                                                   "files",
                                                   "earlier_files",
                                                   "train",
                                                   "measured.records.train"};
  if (constexpr std::string_view set = "scenarios.set."; boost::istarts_with(path, set))
    path.remove_prefix(set.size());
  return boost::iends_with(path, ".file") || std::ranges::any_of(paths, [=](std::string_view own) {
           return boost::iequals(own, path);
         });
}

void read_settings(const CaseTable& table, std::string_view name, BridgeCase& result) {
  for (const CaseKey& key : case_keys()) {
    if (key.table != name || !key.set) continue;
    if (const auto value = table.find(key.name)) key.set(*value, result);
  }
}

void refuse_misplaced_keys(const toml::table& keys, std::string_view table) {
  const std::vector<std::string_view> own = keys_of(table);
  for (const auto& [key, node] : keys) {
    if (const auto known = find_name(key.str(), own)) {
      if (table.empty() && node.is_table()) refuse_misplaced_keys(*node.as_table(), own[*known]);
      continue;
    }
    std::set<std::string_view> homes;
    const auto add_home = [&](const auto& other) {
      if (other.name == key.str() && !other.table.empty()) homes.insert(other.table);
    };
    std::ranges::for_each(case_keys(), add_home);
    std::ranges::for_each(property_keys, add_home);
    if (homes.empty()) continue;
    throw InputError("{}: unknown key {}{}; it belongs in [{}]", CaseValue(node, "").place(),
                     quote(key.str()), table.empty() ? "" : fmt::format(" in {}", table),
                     fmt::join(homes, "] or ["));
  }
}

CaseTable open_table(const CaseTable& root, std::string_view name, BridgeCase& result) {
  CaseTable table = root.table(name, keys_of(name));
  read_settings(table, name, result);
  return table;
}

}  // namespace viaduct::bridge
