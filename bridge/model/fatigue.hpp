// What a case asks of fatigue: its details, its traffic and its years.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "bridge/model/sn_curve.hpp"
#include "bridge/model/structure.hpp"
#include "bridge/model/train.hpp"
#include "bridge/model/usual_ranges.hpp"

namespace viaduct::bridge {

constexpr double days_per_year = 365;

/// A place whose stress ranges are counted.
struct FatigueDetail {
  std::string name;
  double x = 0;  ///< on the mean deck, unless it is at an output
  /// Which of a finite-element model's outputs it reads, from 1 for the last. Else the moment.
  std::optional<std::size_t> output_from_end;
  double to_mpa = 0;                         ///< from that moment or output
  std::optional<double> determinant_length;  ///< absent: the deck's, and unknown at an output
  std::optional<CurveFamily> family;         ///< absent: the curve is the user's
  SnCurve curve;
  double partial_factor = 1;  ///< on its strength

  void serialize(auto& archive) {
    archive(name, x, output_from_end, to_mpa, determinant_length, family, curve, partial_factor);
  }
};

/// The middle of each span, and each support over which the deck is continuous.
std::vector<double> usual_detail_places(const Structure& deck);

/// One train that runs so often, from the start of one year to the start of another.
struct Service {
  Train train;
  double speed_kmh = 0;
  double per_day = 0;                ///< on each track that it uses
  std::optional<std::size_t> track;  ///< absent: all
  double from_year = -HUGE_VAL, to_year = HUGE_VAL;

  [[nodiscard]] bool runs_in(double year) const { return from_year <= year && year < to_year; }
  [[nodiscard]] double years_within(double from, double to) const {
    return std::max(0.0, std::min(to, to_year) - std::max(from, from_year));
  }
  [[nodiscard]] bool uses(std::size_t which) const { return track.value_or(which) == which; }

  void serialize(auto& archive) { archive(train, speed_kmh, per_day, track, from_year, to_year); }
};

/// The traffic mixes of EN 1991-2, annex D, each of 25 million tonnes a year on a track.
enum class TrafficMix { standard, heavy, light };
constexpr std::array<std::string_view, 3> traffic_mix_names{"standard", "heavy", "light"};
constexpr double usual_million_tonnes = 25;
std::vector<Service> services_of(TrafficMix mix);

/// Where stress histories come from: the dynamic solution, or the static one times the code's
/// dynamic factor.
enum class StressSource { dynamic, code };
constexpr std::array<std::string_view, 2> stress_source_names{"dynamic", "static"};

/// The table [fatigue].
struct Fatigue {
  bool is_asked = false;
  std::vector<FatigueDetail> details;  ///< none only for a bridge of a line that lacks them
  std::vector<Service> traffic;
  bool has_heavy_mix = false;
  std::optional<int> built_year, assessment_year;  ///< absent: years count from the opening
  int years = 100;                                 ///< that it must serve from the assessment on
  double meeting_percent = 12;                     ///< of the trains on a deck with two tracks
  double frequency_tolerance_percent = 5;
  /// If a register lacks it: its range, as multiples of the deck's. The worst frequency counts.
  std::optional<UsualRange> unknown_frequency;
  StressSource stresses = StressSource::dynamic;
  int samples = 200;  ///< of the study's, at most

  [[nodiscard]] int first_year() const { return built_year.value_or(0); }
  [[nodiscard]] int present_year() const { return assessment_year.value_or(0); }
  [[nodiscard]] int end_year() const { return present_year() + years; }

  void serialize(auto& archive) {
    archive(is_asked, details, traffic, has_heavy_mix, built_year, assessment_year, years,
            meeting_percent, frequency_tolerance_percent, unknown_frequency, stresses, samples);
  }
};

}  // namespace viaduct::bridge
