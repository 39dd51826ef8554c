// The tables of a bridge's case file.
#include "bridge/input/bridge_document.hpp"

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/checks/ranges.hpp"
#include "bridge/input/annex.hpp"
#include "bridge/input/attachment_table.hpp"
#include "bridge/input/deck_table.hpp"
#include "bridge/input/fatigue_table.hpp"
#include "bridge/input/fleet_table.hpp"
#include "bridge/input/format_1_settings.hpp"
#include "bridge/input/line_case.hpp"
#include "bridge/input/measurements.hpp"
#include "bridge/input/method_table.hpp"
#include "bridge/input/properties.hpp"
#include "bridge/input/reliability_table.hpp"
#include "bridge/input/sampling.hpp"
#include "bridge/input/solver_table.hpp"
#include "bridge/input/track_table.hpp"
#include "bridge/input/traffic.hpp"
#include "bridge/model/comfort_chart.hpp"
#include "bridge/study/screening.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_points = 5000;
constexpr std::size_t max_offsets = 20;
constexpr int max_elements = 10'000;

std::vector<double> read_points(const CaseValue& list, const Study& study) {
  constexpr double position_tolerance = 1e-9;
  const std::vector<double>& marks = study.layout.ends_and_supports;
  std::vector<double> points;
  for (const CaseValue& item : list.items(max_points)) {
    const double x = item.number();
    if (x < 0 || x > marks.back() + position_tolerance) {
      item.reject("has {:g}, which is off the deck; points lie from 0 to {:g}", x, marks.back());
    }
    points.push_back(std::min(x, marks.back()));
  }
  const auto on_support = [&](double x) {
    return std::any_of(marks.begin() + 1, marks.end() - 1,
                       [x](double at) { return std::abs(x - at) < position_tolerance; });
  };
  const bool supports_move = study.layout.traits().is_imported ||
                             study.mean.anywhere(Property::support_stiffness) ||
                             !study.layout.foundation.supports.empty();
  if (!supports_move && std::ranges::all_of(points, on_support)) {
    list.reject("has only supports, which never move; add a point within a span");
  }
  return points;
}

void read_mesh(const CaseTable& table, Study& study) {
  if (const auto elements = table.find("elements_per_span")) {
    if (study.layout.traits().is_imported) elements->reject("does not apply to an imported deck");
    if (*study.analysis.elements_per_span * study.layout.spans > max_elements) {
      elements->reject("gives the deck over {} elements; lower it", max_elements);
    }
    study.origins.elements = elements->place();
  }
  if (const auto elements = table.find("elements_across")) {
    if (study.layout.model != Model::plate) elements->reject("applies only to a plate");
    study.origins.elements = elements->place();
  }
}

void read_analysis(const CaseTable& root, BridgeCase& result) {
  const CaseTable table = open_table(root, "analysis", result);
  Study& study = result.study;
  Analysis& analysis = study.analysis;
  if (const auto modes = table.find("modes")) study.origins.modes = modes->place();
  read_mesh(table, study);
  for (const char* key : {"points_m", "offsets_m"}) {
    if (const auto given = table.find(key); given && study.layout.traits().is_spatial)
      given->reject("does not apply to a model in 3-D; name more points in [[bridge.points]]");
  }
  if (const auto points = table.find("points_m")) analysis.points = read_points(*points, study);
  if (const auto offsets = table.find("offsets_m")) {
    for (const CaseValue& item : offsets->items(max_offsets))
      analysis.offsets.push_back(read_offset(item, study));
  }
  read_method(table, study);
}

void read_waivers(const CaseValue& list, Study& study) {
  std::vector names{plausibility_name, hslm_b_name, radiation_name, survey_name, calibration_name};
  for (const CheckDefinition& rule : check_definitions()) {
    if (rule.required) names.push_back(rule.name);
  }
  for (const CaseValue& item : list.items(names.size())) {
    const std::string_view name = names[item.choice<std::size_t>(names)];
    if (!study.waives(name)) study.waived.emplace_back(name);
  }
}

void read_limits(const CaseTable& root, BridgeCase& result) {
  const CaseTable table = open_table(root, "limits", result);
  if (const auto edition = table.find("edition")) {
    const std::string year =
        edition->is_text() ? edition->text() : fmt::format("{:g}", edition->number());
    const auto found = find_name(year, edition_names);
    if (!found) edition->reject("is {}; give 2003 or 2023", quote(year));
    result.study.limits.edition = static_cast<Edition>(*found);
  }
  read_properties(table, "limits", result.study);
}

void refuse_rules_out_of_range(const CaseTable& root, const Study& study) {
  const auto key = [&](std::string_view table, std::string_view name) {
    return *root.table(table, keys_of(table)).find(name);
  };
  if (study.limits.requires_comfort && !definition_of(Rule::comfort_deflection).applies(study)) {
    key("limits", "require_comfort")
        .reject(
            "needs the code's chart, which ends at spans of {:g} m and at a line speed of {:g} "
            "km/h; remove it, and run a train of vehicles for the check \"comfort\"",
            comfort_chart_longest_span, comfort_chart_highest_kmh);
  }
  if (study.analysis.additional_damping && study.limits.edition == Edition::of_2023) {
    key("analysis", "additional_damping")
        .reject(
            "is a rule of 2003 that the edition of 2023 has withdrawn; remove it, or set "
            "edition = 2003 in [limits]");
  }
}

void read_output(const CaseTable& root, bool is_ranked, BridgeCase& result) {
  const CaseTable table = open_table(root, "output", result);
  const Study& study = result.study;
  if (!table.find("crossings")) result.rows.crossings = writes_crossings_unasked(study);
  const auto analysis = root.find("analysis");
  const bool asks_for_resonance_peaks = analysis && find_name("refine_speeds", analysis->keys());
  result.rows.resonances =
      study.analysis.refine_speeds && (result.rows.crossings || asks_for_resonance_peaks);
  if (const auto effects = table.find("effects")) {
    if (study.solver)
      effects->reject("needs forces, which a routine of your own does not give; remove it");
  } else if (study.solver || is_ranked) {
    result.study.analysis.examined = Examined::governing;
  }
}

// A line has no envelope. A single bridge's is sized once its mean has been solved.
void choose_screening(bool is_line, BridgeCase& result) {
  Study& study = result.study;
  if (!can_screen(study)) return;
  study.screens_mean = study.analysis.examined == Examined::governing;
  const bool shows_all = !study.is_random() || result.rows.crossings || result.rows.resonances;
  if (!study.examines_samples() && (is_line || !shows_all)) study.envelope_samples = 0;
}

}  // namespace

BridgeCase read_bridge_document(toml::table document, const CaseSource& source) {
  BridgeCase result;
  static_cast<CaseSource&>(result) = source;
  apply_annex(document, result);
  refuse_misplaced_keys(document);
  const CaseTable root = CaseValue(document, "").table(keys_of(""));
  open_table(root, "project", result);
  const CaseTable bridge = read_deck(root, result);
  read_attachments(bridge, result.study);
  read_traffic(root, result);
  read_fleet(root, result);
  if (const auto list = root.table("limits", keys_of("limits")).find("waive"))
    read_waivers(*list, result.study);
  read_track(root, result);
  read_solver(root, result);
  read_limits(root, result);
  read_sampling(root, result);
  result.study.limits = limits_of(result.study, result.study.mean);
  complete_deck(bridge, result);

  complete_traffic(result);
  place_attachments(bridge, result.study);
  read_analysis(root, result);
  refuse_rules_out_of_range(root, result.study);

  read_reliability(root, result);
  read_measurements(root, result);
  read_fatigue(root, result);
  const bool is_ranked = root.find("line") && !picks_a_bridge(document);
  read_output(root, is_ranked, result);
  if (source.resumes_format_1) restore_format_1_settings(document, result);
  choose_screening(is_ranked, result);
  preview_samples(result);
  refuse_nonsense(result.study);
  return result;
}

}  // namespace viaduct::bridge
