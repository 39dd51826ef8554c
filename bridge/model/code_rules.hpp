// Rules of EN 1991-2 and EN 1990, with the clauses of 2003 and 2002. Lengths are in metres.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "bridge/model/structure.hpp"

namespace viaduct::bridge {

/// The type of construction, which sets the damping in EN 1991-2, table 6.6.
enum class DeckType { steel, composite, prestressed, reinforced, filler_beam };
constexpr std::array<std::string_view, 5> deck_type_names{"steel", "composite", "prestressed",
                                                          "reinforced", "filler_beam"};

/// The standard of track maintenance, which sets the code's dynamic factors.
enum class Maintenance { careful, standard };
constexpr std::array<std::string_view, 2> maintenance_names{"careful", "standard"};

/// The generation of the Eurocodes that a study cites.
enum class Edition { of_2003, of_2023 };
constexpr std::array<std::string_view, 2> edition_names{"2003", "2023"};

/// EN 1991-2, table 6.6: the lower bound of damping.
double code_damping_percent(DeckType type, double span);
/// EN 1991-2, 6.4.6.4: what the vehicles' suspension adds on a short span.
double additional_damping_percent(double span);

/// EN 1990, A2.4.4.2.1: at least three modes count, and all up to the cut-off.
constexpr int code_least_modes = 3;
double code_cutoff_hz(double first_frequency_hz);

/// EN 1991-2, table 6.2, for main girders. A portal frame's outer legs count as spans.
/// The table has no member that ends within a span. That takes its own length if it is suspended,
/// and else its shortest span.
double determinant_length(const Structure& structure, DeckPart member);
/// The one that goes with the deck's first frequency: the longest.
double determinant_length(const Structure& structure);

/// A span with more skew is not a simple one.
constexpr double simple_skew_deg = 15;

/// EN 1991-2, figure 6.10.
double lowest_usual_frequency_hz(double length);
double highest_usual_frequency_hz(double length);

/// EN 1991-2, 6.4.5.2: the factor on Load Model 71, Phi2 or Phi3.
double lm71_dynamic_factor(double length, Maintenance maintenance);
/// EN 1991-2, annex C: phi', of a real train on a perfect track.
double dynamic_increment(double speed, double length, double first_frequency_hz);
/// EN 1991-2, annex C and 6.4.6.4: 1 + phi'', halved with careful maintenance, from 22 m/s.
double track_defect_factor(double length, double first_frequency_hz, Maintenance maintenance);

/// EN 1990, table A2.7: over `twist_base` of track.
double twist_limit(double speed_kmh);
/// EN 1991-2, 6.5.4.5.2: how far a deck's end may move up or down, and its top along the track.
constexpr double end_step_limit(double line_speed_kmh) {
  return line_speed_kmh <= 160 + 1e-6 ? 3e-3 : 2e-3;
}
constexpr double usual_end_displacement_mm = 10;

constexpr double twist_base = 3;
constexpr double track_gauge = 1.435;
constexpr double sleeper_length = 2.6;

/// The axle loads and the spread load of Load Model 71.
/// EN 1991-2, figure 6.1. The spread load stops half a spacing short of the outer axles.
struct LoadModel71 {
  static constexpr int axles = 4;
  static constexpr double axle_load = 250e3, spacing = 1.6, spread_load = 80e3;
};

/// Two lengths of spread load (EN 1991-2, figure 6.2).
struct LoadModelSw {
  double load, length, gap;
};
/// SW/0 is for continuous decks, and SW/2 for lines with heavy traffic.
constexpr LoadModelSw sw0{133e3, 15, 5.3}, sw2{150e3, 25, 7};

/// EN 1991-2, 6.3.5: the share of both models on one rail, whose wheels carry 1.25 times the load
/// of the other rail's.
constexpr double heavier_rail_share = 1.25 / 2.25;

constexpr double ballasted_acceleration_limit = 3.5;
constexpr double direct_fastening_acceleration_limit = 5.0;
constexpr double usual_span_over_deflection = 600;
/// EN 1990, table A2.9: the acceleration in a coach.
constexpr double very_good_comfort = 1.0;
constexpr double good_comfort = 1.3;
constexpr double acceptable_comfort = 2.0;
/// The share of its load that a wheel may lose. The bridge codes set none.
constexpr double usual_wheel_unloading = 0.6;
/// EN 1991-2, 6.4.6.3.2: dry and clean.
constexpr double lightest_ballast_density = 1700;

/// EN 1991-2, 6.4.6.3.2 and EN 1991-1-1, 5.2.3: the ballast of the light and of the heavy bridge.
/// No source confirms these figures.
struct MassCases {
  std::optional<bool> are_wanted;  ///< absent: unless the case varies the ballast itself
  bool has_own_scenarios = false;
  bool has_other_model = false;  ///< one of those imports another, or changes its mass
  double light_density = lightest_ballast_density, heavy_density = 2000;
  int depth_percent = 30;  ///< by which the ballast may be thinner or deeper

  void serialize(auto& archive) {
    archive(are_wanted, has_own_scenarios, has_other_model, light_density, heavy_density,
            depth_percent);
  }
};

/// EN 1991-2, 6.4.6.2: the speeds run to 1.2 times the line's.
constexpr double design_speed_factor = 1.2;

/// The code starts at 144 km/h, but slower trains can find a resonance that fails the bridge too.
constexpr double usual_lowest_speed_kmh = 80;

/// The reliability index that a study with random inputs must reach, unless its case gives one.
constexpr double usual_target_index = 3.7;

/// Where the search of a line with this speed starts.
constexpr double lowest_speed_kmh(double line_speed_kmh) {
  return line_speed_kmh / 2 < usual_lowest_speed_kmh ? line_speed_kmh / 2 : usual_lowest_speed_kmh;
}

}  // namespace viaduct::bridge
