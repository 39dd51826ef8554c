// The hinges, joints, point masses and footings of a case's deck.
#include "bridge/input/fitting_table.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/decks/geometry.hpp"
#include "bridge/decks/given_keys.hpp"
#include "bridge/input/attachment_table.hpp"
#include "bridge/input/properties.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_masses = 1000, max_articulations = 400;

void read_footings(const CaseValue& value, Study& study) {
  using enum Property;
  const CaseTable table = value.table(keys_of("bridge.footings"));
  Foundation& foundation = study.layout.foundation;
  std::ranges::copy(supports_of(table, study.layout), std::back_inserter(foundation.supports));
  if (const auto flag = table.find("radiation_damping")) foundation.radiates = flag->boolean();
  read_properties(table, "bridge.footings", study);
  const GivenKeys given{study, table.place()};
  given.need({footing_length, footing_width, footing_mass, soil_modulus}, "a footing");
  for (const int support : foundation.supports) {
    const auto is_sprung = [&](Property spring) {
      return study.mean[{spring, support}].value_or(rigid) != rigid;
    };
    if (study.layout.portal && (is_sprung(support_stiffness) || is_sprung(rotational_stiffness)))
      value.reject("gives leg {} the soil's springs, and [bridge] gives it springs too; remove one",
                   support);
  }
}

/// A place that is too near a support for a mesh to tell them apart is taken to be over it.
double place_of(const CaseValue& item, const Layout& layout) {
  constexpr double min_share = 1e-3;
  const std::vector<double>& marks = layout.ends_and_supports;
  const double x = item.number();
  const double tolerance = min_share * (marks.end()[-2] - marks[1]) / layout.spans;
  const double nearest =
      std::ranges::min(marks, {}, [=](double mark) { return std::abs(mark - x); });
  if (std::abs(nearest - x) <= tolerance) return nearest;
  if (x < 0 || x > marks.back())
    item.reject("has {:g}, which is off the deck; that runs from 0 to {:g}", x, marks.back());
  return x;
}

void read_articulations(const CaseValue& list, bool are_joints, Layout& layout) {
  constexpr double min_gap = 0.1;
  const std::vector<double>& marks = layout.ends_and_supports;
  for (const CaseValue& item : list.items(max_articulations)) {
    const double x = place_of(item, layout);
    if (x == 0 || x == marks.back())
      item.reject("has {:g}, which is an end of the deck; give only places between the ends", x);
    if (layout.portal && (are_joints || std::ranges::count(marks, x) > 0))
      item.reject("has {:g}, but a frame takes only hinges, and those within its spans", x);
    for (const Articulation& other : layout.articulations) {
      if (std::abs(other.x - x) < min_gap)
        item.reject("has {:g}, and there is a {} at {:g} already; remove one", x,
                    other.is_joint ? "joint" : "hinge", other.x);
    }
    layout.articulations.push_back({x, are_joints});
  }
}

/// A rigid member stands if it is held at two places, or clamped at one. A hinge holds it once the
/// member on its other side stands. A leg is taken as a clamp, and the solver tells if it sways.
std::optional<DeckPart> loose_member(const Structure& deck) {
  const std::vector<DeckPart> members = deck.members();
  std::vector<bool> stands(members.size());
  const auto can_stand = [&](std::size_t i) {
    std::set<double> held;
    for (const Support& support : deck.supports) {
      if (!members[i].holds(support.x)) continue;
      if (support.rotational > 0 || deck.has_legs()) return true;
      held.insert(support.x);
    }
    if (i > 0 && stands[i - 1] && !deck.articulations[i - 1].is_joint) held.insert(members[i].from);
    if (i + 1 < members.size() && stands[i + 1] && !deck.articulations[i].is_joint)
      held.insert(members[i].to);
    return held.size() > 1;
  };
  for (std::size_t i = 0; i < members.size(); ++i) stands[i] = can_stand(i);
  for (std::size_t i = members.size(); i-- > 0;) stands[i] = can_stand(i);
  const auto loose = std::ranges::find(stands, false);
  return loose == stands.end() ? std::nullopt : std::optional(members[loose - stands.begin()]);
}

}  // namespace

void read_fittings(const CaseTable& bridge, Study& study) {
  if (const auto footings = bridge.find("footings")) read_footings(*footings, study);
  const auto masses = bridge.find("masses");
  if (!masses) return;
  for (int part = 1; const CaseValue& item : masses->items(max_masses))
    read_part(item, {{Property::point_mass, "20000"}}, {"x_m", "offset_m"}, part++, study);
}

void place_fittings(const CaseTable& bridge, Study& study) {
  Layout& layout = study.layout;
  if (const auto masses = bridge.find("masses")) {
    for (const CaseValue& item : masses->items(max_masses)) {
      const CaseTable table = item.table(keys_of("bridge.masses"));
      const auto offset = table.find("offset_m");
      layout.masses.push_back({place_of(table.at("x_m", "10"), layout),
                               offset && offset->number() != 0 ? read_offset(*offset, study) : 0});
    }
  }
  const auto hinges = bridge.find("hinges_m");
  const auto joints = bridge.find("joints_m");
  const auto continuous = bridge.find("continuous");
  if (continuous && !continuous->boolean()) {
    if (layout.portal) continuous->reject("is false, but a frame is built into its legs");
    for (int support = 2; support <= layout.spans; ++support)
      layout.articulations.push_back({layout.ends_and_supports[support], true});
  }
  if (hinges) read_articulations(*hinges, false, layout);
  if (joints) read_articulations(*joints, true, layout);
  std::ranges::sort(layout.articulations, {}, &Articulation::x);
  if (!hinges && !joints) return;
  if (const auto loose = loose_member(make_structure(layout, study.mean))) {
    (hinges ? hinges : joints)
        ->reject(
            "makes the deck a mechanism: the part from x = {:g} to {:g} m is free to move. Each "
            "part needs two supports, and a hinge to a part that stands counts as one",
            loose->from, loose->to);
  }
}

}  // namespace viaduct::bridge
