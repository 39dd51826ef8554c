// What all bridges of a study have in common.
#include "bridge/model/layout.hpp"

namespace viaduct::bridge {

int list_size(const Layout& layout, Property property) {
  return std::array{1, layout.spans, layout.spans + 1, 2, layout.tracks}.at(
      static_cast<std::size_t>(key_of(property).per));
}

std::vector<double> ends_and_supports_of(const Layout& layout, const Properties& properties) {
  const auto beyond = [&](int end) {
    constexpr double least = 1e-4;
    const double length = properties[{Property::overhang, end}].value_or(0);
    return length < least ? 0 : length;
  };
  std::vector<double> marks{0, beyond(1)};
  for (int i = 1; i <= layout.spans; ++i)
    marks.push_back(marks.back() + *properties[{Property::span, i}]);
  marks.push_back(marks.back() + beyond(2));
  return marks;
}

}  // namespace viaduct::bridge
