// What the results of a bridge rest on, in words.
#include <fmt/format.h>

#include "bridge/output/report.hpp"

#include "bridge/checks/track_defects.hpp"

namespace viaduct::bridge {
namespace {

void add_vehicle_assumptions(const Study& study, std::vector<std::string>& all) {
  const PermanentWay& way = study.way;
  all.push_back(
      fmt::format("Vehicles are rigid masses on linear springs and dampers, in the vertical plane. "
                  "Their wheels may leave the rail, which {}.",
                  way.layer ? "lies on pads, sleepers and ballast" : "is fixed to the deck"));
  if (way.irregularity) {
    all.push_back(
        fmt::format("Each sample has a profile of its own, drawn from the spectrum {} between "
                    "wavelengths of {:g} and {:g} m. So has the mean bridge.",
                    spectrum_names.at(way.irregularity->spectrum), way.irregularity->shortest,
                    way.irregularity->longest));
  } else {
    all.emplace_back(way.is_smooth() ? "The track is smooth."
                                     : "The track has the measured profile.");
  }
}

std::string modes_assumption(const Study& study) {
  const std::string_view kept =
      study.analysis.modes
          ? "as many as the case asks for"
          : "those up to 30 Hz, 1.5 times the first frequency, and the third that moves a track";
  if (study.solver) {
    return fmt::format(
        "The routine {} gives every peak. The deck described here serves for the checks under "
        "LM71, for twist, uplift and rotation, the frequencies and the comparison.",
        study.solver->routine);
  }
  if (study.is_linear()) {
    return fmt::format(
        "The modes kept are {}. Displacement and acceleration are theirs; the other effects add "
        "the static part of the rest, where that is known.",
        kept);
  }
  return fmt::format(
      "Every degree of freedom is integrated. Acceleration is that of the modes kept, which are "
      "{}. The frequencies and the checks under LM71 leave out friction, yielding and dampers.",
      kept);
}

}  // namespace

std::vector<std::string> assumptions_of(const Study& study) {
  const Analysis& analysis = study.analysis;
  std::vector<std::string> all{kind_of(study.layout).assumption(study)};
  all.push_back(fmt::format(
      "Trains {}at constant speed{}. {}",
      study.has_vehicles() ? "run " : "are constant loads, with no suspension, ",
      study.layout.tracks > 1 ? ", on one track at a time" : "",
      !study.both_directions   ? "They run both ways, unless symmetry gives one way from the other."
      : *study.both_directions ? "They run both ways."
      : study.layout.tracks > 1 ? "They run along x on the first track, and back on the second."
                                : "They run in the direction of x."));
  if (!study.layout.foundation.supports.empty()) {
    all.emplace_back(
        "Each footing is rigid, on the static springs of an elastic half-space. The deck and the "
        "soil damp each mode by their shares of its strain energy.");
  }
  if (study.has_vehicles() && !study.solver) add_vehicle_assumptions(study, all);
  all.emplace_back(
      "A crossing lasts until three of the deck's longest periods after the last axle leaves. A "
      "peak is the largest absolute value in that time.");
  all.push_back(modes_assumption(study));
  all.push_back(fmt::format(
      "{} {}, and additional damping is {}.",
      !has_own_defects(study) ? "Track defects are" : "For constant loads, track defects are",
      analysis.track_defects ? "included in every effect"
                             : "left out, except in the checks that name them or LM71's factor",
      analysis.additional_damping ? "included" : "left out"));
  if (study.is_random()) {
    all.push_back(fmt::format(
        "The random inputs are independent{}. Each sample is held to its own limits. The bridge "
        "passes if {}.",
        study.dependence.groups(study.variables.size()).size() < study.variables.size()
            ? ", but for the correlations and measurements given"
            : "",
        study.reliability_options.target_index
            ? "the whole interval of the probability meets the target"
            : "every sample does"));
  }
  return all;
}

void add_assumptions(const std::vector<std::string>& assumptions, Page& page) {
  page.add("h3", "Assumptions").open("ul");
  for (const std::string& assumption : assumptions) page.add("li", assumption);
  page.add("li",
           "The rules are those of EN 1991-2 and EN 1990, as public sources give them. "
           "Check them against the standards and the national annex. Fatigue, strength, lateral "
           "effects and the track's own stresses are not checked.");
  page.close();
}

}  // namespace viaduct::bridge
