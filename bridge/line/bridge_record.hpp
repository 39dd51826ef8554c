// All that a line keeps of one bridge. Its worker puts most of it into words, since that is work
// which the master would have to do for all.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "bridge/study/variants.hpp"

namespace viaduct::bridge {

/// One bridge of a line, as it goes to a worker.
struct LineBridge {
  std::uint64_t row = 0;
  std::string name, place;
  std::vector<Variant> variants{};
  std::vector<std::string> unsurveyed{}, warnings{};

  void serialize(auto& archive) { archive(row, name, place, variants, unsurveyed, warnings); }
};

/// One train on one bridge.
struct TrainRecord {
  std::string name;
  double length = 0, own_speed_kmh = HUGE_VAL;
  std::optional<double> passing_kmh{};
  bool is_restricted = true;
  Verdict verdict = Verdict::incomplete;
  std::string check{}, bands{};

  void serialize(auto& archive) {
    archive(name, length, own_speed_kmh, passing_kmh, is_restricted, verdict, check, bands);
  }
};

/// A statement beside a verdict, with its label.
using LabelledText = std::pair<std::string, std::string>;

/// One bridge's results. Cells and rows are CSV, and the page's parts are JSON.
struct BridgeRecord {
  std::uint64_t row = 0;
  bool is_assessed = false;  ///< else its input has a fault
  Verdict verdict = Verdict::incomplete;
  double utilisation = HUGE_VAL;
  std::optional<double> passing_kmh{}, life_years{};
  double line_speed_kmh = 0, length = 0;
  float acceleration = 0, displacement = 0;
  std::int64_t crossings = 0;
  std::vector<std::pair<Rule, float>> utilisations{};
  std::vector<TrainRecord> trains{};

  std::string headline{}, warning{};
  std::vector<Omission> not_checked{};
  std::vector<LabelledText> remarks{};
  std::vector<std::string> assumptions{};
  std::string survey{};               ///< what the register lacks of it
  std::vector<LabelledText> worse{};  ///< each new train and quantity that the fleet does not cover

  std::string first_cells{}, last_cells{};  ///< of the ranking, around the checks' utilisations
  std::string register_cells{};
  std::string fatigue_rows{}, life_rows{}, fleet_rows{};
  std::string page_cells{}, page_part{};

  void serialize(auto& archive) {
    archive(row, is_assessed, verdict, utilisation, passing_kmh, life_years, line_speed_kmh, length,
            acceleration, displacement, crossings, utilisations, trains, headline, warning,
            not_checked, remarks, assumptions, survey, worse);
    archive(first_cells, last_cells, register_cells, fatigue_rows, life_rows, fleet_rows,
            page_cells, page_part);
  }
};

constexpr std::string_view first_ranking_columns =
    "passed,utilisation,governing_check,highest_passing_speed_kmh,highest_studied_speed_kmh,first_"
    "frequency_hz,"
    "max_acceleration_ms2,train,speed_kmh,max_displacement_m,exceedance_probability";
constexpr std::string_view last_ranking_columns =
    "warning,verdict,permitted_line_speed_kmh,failure_probability,not_checked,narrowed,beyond_lm71,"
    "mass_case,"
    "assumed,survey,best_line_speed_kmh,fatigue_life_years,line_category";
constexpr std::string_view register_columns =
    "verdict,permitted_line_speed_kmh,governing_check,utilisation,fatigue_life_years,line_category,"
    "new_train,survey,not_checked,waived,assumed,warning";

/// What governs a bridge whose row has a fault.
constexpr std::string_view input_fault_name = "input";

/// Studies it in this thread. A fault of its input becomes its record.
BridgeRecord assess(LineBridge bridge, const Kernels& kernels = {});

BridgeRecord record_of(const LineBridge& bridge, const ScenarioResults& results);
/// Of a bridge that could not be assessed.
BridgeRecord faulty_record(std::uint64_t row, std::string_view error);

}  // namespace viaduct::bridge
