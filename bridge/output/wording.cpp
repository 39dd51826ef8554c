// A bridge's figures as an engineer would say them.
#include "bridge/output/wording.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "bridge/checks/plausibility.hpp"
#include "bridge/model/train_catalogue.hpp"

namespace viaduct::bridge {

std::string crossings_text(const Study& study) {
  return fmt::format("{} ({} × {} × {})", counted(study.crossings(), "crossing"),
                     counted(study.samples, "bridge"), counted(std::ssize(study.trains), "train"),
                     counted(std::ssize(study.speeds_kmh), "speed"));
}

std::string with_line_speed(double speed_kmh) {
  return fmt::format("up to {:g} km/h, which permits a line speed of {:g} km/h",
                     std::floor(10 * speed_kmh + 1e-6) / 10, line_speed_for(speed_kmh));
}

double rounded_utilisation(const Check& check) {
  const double rounded = std::round(100 * check.utilisation()) / 100;
  return check.utilisation() <= 1 ? rounded : std::max(rounded, 1.01);
}

double whole_kmh(double speed_kmh) { return std::floor(speed_kmh + 1e-6); }

double line_speed_for(double speed_kmh) { return whole_kmh(speed_kmh / design_speed_factor); }

std::string crossing_text(const Study& study, const Crossing& crossing) {
  std::string bridge;
  if (study.is_random()) {
    bridge =
        crossing.sample == mean_sample ? "mean bridge" : fmt::format("sample {}", crossing.sample);
  }
  if (crossing.speed_kmh == 0) return bridge;
  return fmt::format("{} at {:.4g} km/h{}", study.trains[crossing.train].name, crossing.speed_kmh,
                     bridge.empty() ? "" : " (" + bridge + ")");
}

std::string location_text(const Study& study, const Location& location) {
  if (!location.is_known()) return "a place of the routine's own";
  std::string along =
      fmt::format("x = {:g} m", std::round(100 * location.x) / 100 + 0.0);  // not -0
  if (study.layout.traits().is_spatial && location.offset != 0) {
    return fmt::format("{}, {:.3g} m {} of track 1", along, std::abs(location.offset),
                       location.offset > 0 ? "left" : "right");
  }
  if (location.offset == 0) return along;
  if (study.twists()) return fmt::format("{}, y = {:.3g} m", along, location.offset);
  const double track = std::round(location.offset);  // of an imported deck
  const char* side = location.offset < track   ? "left of"
                     : location.offset > track ? "right of"
                                               : "on";
  return fmt::format("{} {} track {:g}", along, side, track + 1);
}

std::string occasion_text(const Study& study, const Crossing& crossing,
                          const std::optional<Location>& location) {
  const std::string when = crossing_text(study, crossing);
  return location && location->is_known()
             ? when + (when.empty() ? "" : ", ") + location_text(study, *location)
             : when;
}

std::string_view result_text(const Study& study, const Check& check) {
  if (is_waived(study, check.rule)) return "waived";
  if (check.open && check.utilisation() <= 1) return "not shown";
  if (is_required(study, check.rule)) return check.passed() ? "met" : "fails";
  return check.passed() ? "within" : "beyond";
}

std::string formula_text(const Check& check) {
  const auto term = [](double value) {
    return std::abs(value) < 1e-9 || std::abs(value) > 9999 ? figure(value)
                                                            : fmt::format("{:.4g}", value);
  };
  constexpr std::array loads{"", "; LM71 governs", "; SW/0 governs", "; SW/2 governs, with no α"};
  const std::string formula = std::apply(
      [&](auto... terms) {
        return fmt::format(fmt::runtime(definition_of(check.rule).formula), term(terms)...);
      },
      check.terms);
  return formula + (check.value > 0 ? loads.at(static_cast<std::size_t>(check.traffic)) : "");
}

std::string_view standards_text(Edition edition) {
  return edition == Edition::of_2003 ? "EN 1991-2:2003 and EN 1990:2002, annex A2"
                                     : "EN 1991-2:2023 and EN 1990:2023, annex A.2";
}

std::string coverage_text(const Train& train) {
  if (const auto odd = odd_axles(train)) return "not known, as " + *odd;
  const Coverage coverage = coverage_by_hslm_a(train);
  if (coverage.is_covered()) return "yes";
  return fmt::format("not below {:.1f} m; {:.2f} times at {:.1f} m",
                     std::ceil(10 * coverage.covered_from - 1e-6) / 10,
                     std::ceil(100 * coverage.ratio) / 100, coverage.wavelength);
}

std::string probability_text(const Exceedance& exceedance) {
  // Enough digits to tell the interval's ends apart.
  const int digits =
      2 +
      static_cast<int>(std::ceil(std::log10(exceedance.high / (exceedance.high - exceedance.low))));
  const auto shown = [digits](double value) { return fmt::format("{:.{}g}", value, digits); };
  if (exceedance.probability == 0) {
    return fmt::format("under {} (the top of its 95 % interval)", shown(exceedance.high));
  }
  if (exceedance.probability == 1) {
    return fmt::format("over {} (the bottom of its 95 % interval)", shown(exceedance.low));
  }
  return fmt::format("{} (95 % interval {} to {}), reliability index {:.2f}",
                     shown(exceedance.probability), shown(exceedance.low), shown(exceedance.high),
                     *exceedance.reliability_index);
}

std::string limit_state_text(const Study& study) {
  if (study.limit_state == speed_rules(study)) return "any required check";
  std::vector<std::string_view> titles(study.limit_state.size());
  std::ranges::transform(study.limit_state, titles.begin(),
                         [](Rule rule) { return definition_of(rule).title; });
  return fmt::to_string(fmt::join(titles, " or "));
}

std::pair<std::string, std::string> comparison_names(const Study& study) {
  if (study.solver) return {"the modal method", "your routine"};
  if (!study.attachments.empty()) return {"the bare deck", "the fitted deck"};
  return {"moving loads", study.has_vehicles() ? "interaction" : "the full model"};
}

}  // namespace viaduct::bridge
