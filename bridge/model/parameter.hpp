// The values of a bridge's properties, for the whole deck or for a part of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bridge/model/property.hpp"

namespace viaduct::bridge {

/// A property of the whole bridge, of one item of its list, or of one segment. Both count from 1.
struct Parameter {
  Property property{};
  int item = 0, segment = 0;

  Parameter() = default;
  Parameter(Property of, int in_item = 0, int in_segment = 0)  // NOLINT(*-explicit-*)
      : property(of), item(in_item), segment(in_segment) {}

  /// As a column: "EI_Nm2", "EI_Nm2_2", "segment_3_EI_Nm2" or "vehicle_1_mass_kg".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::uint32_t stream() const {
    return static_cast<std::uint32_t>(static_cast<int>(property) + (item << 8) + (segment << 20));
  }

  bool operator==(const Parameter&) const = default;
  bool operator<(const Parameter& other) const { return stream() < other.stream(); }
  void serialize(auto& archive) { archive(property, item, segment); }
};

/// A value for each parameter that is given. Each sample copies one, so it is a sorted vector.
template <class T>
class ByParameter {
 public:
  using Entry = std::pair<Parameter, T>;

  void set(Parameter parameter, T value) {
    const auto place = values_.begin() + (first_from(parameter) - values_.cbegin());
    if (has(parameter)) {
      place->second = std::move(value);
    } else {
      values_.emplace(place, parameter, std::move(value));
    }
  }
  void erase(Parameter parameter) {
    if (has(parameter)) values_.erase(first_from(parameter));
  }

  /// Whether it has a value of its own.
  [[nodiscard]] bool has(Parameter parameter) const { return own(parameter) != nullptr; }

  /// The segment's own value, else the item's, else the whole bridge's. It is const so that
  /// assigning to it, which would change nothing, does not compile.
  const std::optional<T> operator[](Parameter wanted) const {
    const auto [property, item, segment] = wanted;
    const T* found = segment > 0 ? own({property, 0, segment}) : nullptr;
    if (found == nullptr && item > 0) found = own({property, item});
    if (found == nullptr) found = own(property);
    return found == nullptr ? std::nullopt : std::optional(*found);
  }

  /// The first value that this property has anywhere.
  [[nodiscard]] std::optional<T> anywhere(Property property) const {
    for (const auto& [parameter, value] : values_) {
      if (parameter.property == property) return value;
    }
    return std::nullopt;
  }

  [[nodiscard]] const std::vector<Entry>& all() const { return values_; }

  void serialize(auto& archive) { archive(values_); }

 private:
  [[nodiscard]] auto first_from(Parameter parameter) const {
    return std::ranges::lower_bound(values_, parameter.stream(), {},
                                    [](const Entry& entry) { return entry.first.stream(); });
  }
  [[nodiscard]] const T* own(Parameter parameter) const {
    const auto found = first_from(parameter);
    return found != values_.end() && found->first == parameter ? &found->second : nullptr;
  }

  std::vector<Entry> values_;
};

using Properties = ByParameter<double>;

}  // namespace viaduct::bridge
