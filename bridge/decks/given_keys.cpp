// Which keys a deck has been given, and whether they go together.
#include "bridge/decks/given_keys.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "bridge/decks/deck_kind.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;

/// A segment changes a value, so the rest of the deck needs one too, unless it can do without.
void check_segments(const GivenKeys& given) {
  constexpr std::array optional{added_mass, ballast_depth, shear_stiffness, transverse_modulus,
                                shear_modulus};
  for (const auto& [parameter, place] : given.study.origins.properties.all()) {
    const Property property = parameter.property;
    if (parameter.segment == 0 || given.origin(property) ||
        std::ranges::count(optional, property) > 0 ||
        (property == stiffness && given.origin(first_frequency))) {
      continue;
    }
    throw InputError(
        "{}: a segment has {}, but the deck has none; change a key that [bridge] gives", place,
        key_of(property).name);
  }
}

}  // namespace

bool GivenKeys::matters(Property property) const {
  return std::ranges::any_of(study.mean.all(), [&](const auto& entry) {
    return entry.first.property == property && (entry.second != 0 || study.varies(entry.first));
  });
}

void GivenKeys::one_of(Some choices, std::string_view missing) const {
  std::optional<Property> first;
  for (const Property property : choices) {
    if (!origin(property)) continue;
    if (first) {
      throw InputError("{}: {} and {} ({}) are both given, and one fixes the other; remove one",
                       *origin(property), key_of(property).name, key_of(*first).name,
                       *origin(*first));
    }
    first = property;
  }
  if (!first) throw InputError("{}: [bridge] needs {}", place, missing);
}

void GivenKeys::need(Some properties, std::string_view what) const {
  for (const Property property : properties) {
    if (origin(property)) continue;
    throw InputError("{}: {} needs {}; add it to [{}]", place, what, key_of(property).name,
                     key_of(property).table);
  }
}

void GivenKeys::refuse(Some properties, std::string_view why) const {
  for (const Property property : properties) {
    if (const auto at = study.origins.properties.anywhere(property))
      throw InputError("{}: {} {}", *at, key_of(property).name, why);
  }
}

void check_consistency(const Study& study, const std::string& place) {
  const GivenKeys given{study, place};
  kind_of(study.layout).check_keys(given);
  if (!study.mean[damping]) {
    throw InputError("{}: [bridge] needs damping_percent, or a type such as \"prestressed\"",
                     place);
  }
  if (!study.mean.anywhere(ballast_depth)) {
    given.refuse({ballast_width, ballast_density}, "needs ballast_depth_m; add it, or remove this");
  }
  check_segments(given);
  if (const auto invalid = kind_of(study.layout).find_invalid(study.layout, study.mean)) {
    throw InputError("{}: {}", *study.origins.properties[invalid->parameter], invalid->reason);
  }
}

}  // namespace viaduct::bridge
