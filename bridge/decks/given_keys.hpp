// Which keys a deck has been given, and whether they go together.
#pragma once

#include <initializer_list>
#include <string>

#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Questions about the keys of a study's deck, and rules that throw an InputError.
struct GivenKeys {
  using Some = std::initializer_list<Property>;

  const Study& study;
  const std::string& place;  ///< of [bridge]

  /// Of a value that holds outside the segments.
  [[nodiscard]] std::optional<std::string> origin(Property property) const {
    return study.origins.properties[{property, 1}];
  }
  /// Whether any bridge of the study has a value other than zero.
  [[nodiscard]] bool matters(Property property) const;

  void one_of(Some choices, std::string_view missing) const;
  void need(Some properties, std::string_view what) const;
  void refuse(Some properties, std::string_view why) const;
};

/// A key that is missing, or that contradicts another, is an InputError.
void check_consistency(const Study& study, const std::string& place);

}  // namespace viaduct::bridge
