// The peak values of a crossing. Statistics, tables, the summary and checkpoints use this list.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "bridge/model/history.hpp"
#include "bridge/model/study.hpp"
#include "bridge/solvers/peaks.hpp"

namespace viaduct::bridge {

/// A peak value of a crossing. The order is that of the rows below, and of the tables' columns.
enum class Quantity {
  displacement,
  acceleration,
  plain_displacement,
  plain_acceleration,
  vehicle_acceleration,
  wheel_unloading
};

/// Which crossings have a quantity. The moving-load model's are there for comparison: they are
/// known only at the study's own speeds, but also where the study's own solver fails.
enum class GivenBy { every_crossing, moving_load_model, vehicles };

/// One quantity: its name, and where a solver leaves it.
struct QuantityDefinition {
  Quantity quantity;
  std::string_view column;  ///< with its unit; checkpoints know it by this
  GivenBy given_by;
  float Details::*value;      ///< null for the two that every sweep gives
  bool is_in_samples = true;  ///< whether samples.csv has each sample's largest

  [[nodiscard]] bool is_in(const Study& study) const {
    return given_by == GivenBy::vehicles ? study.has_vehicles()
                                         : value == nullptr || study.has_plain_peaks();
  }
  /// Whether the study's own solver gives it under that train.
  [[nodiscard]] bool is_solved_under(const Train& train) const {
    return given_by == GivenBy::every_crossing || (given_by == GivenBy::vehicles && train.rides());
  }
};

constexpr auto quantities = std::to_array<QuantityDefinition>({
    {Quantity::displacement, "displacement_m", GivenBy::every_crossing, nullptr},
    {Quantity::acceleration, "acceleration_ms2", GivenBy::every_crossing, nullptr},
    {Quantity::plain_displacement, "plain_displacement_m", GivenBy::moving_load_model,
     &Details::plain_displacement, false},
    {Quantity::plain_acceleration, "plain_acceleration_ms2", GivenBy::moving_load_model,
     &Details::plain_acceleration},
    {Quantity::vehicle_acceleration, vehicle_acceleration_column, GivenBy::vehicles,
     &Details::vehicle_acceleration},
    {Quantity::wheel_unloading, wheel_unloading_column, GivenBy::vehicles,
     &Details::wheel_unloading},
});

constexpr const QuantityDefinition& definition_of(Quantity quantity) {
  return quantities[static_cast<std::size_t>(quantity)];
}

static_assert(std::ranges::all_of(quantities,
                                  [](const QuantityDefinition& row) {
                                    return &row == &definition_of(row.quantity);
                                  }),
              "the rows must be in the order of the quantities");

/// All but the two that every sweep gives.
constexpr auto detailed_quantities = std::span(quantities).subspan<2>();

/// A value for each quantity. It is stored by names, so that a new quantity needs no new format.
template <class T>
class ByQuantity {
 public:
  T& operator[](Quantity quantity) { return values_[static_cast<std::size_t>(quantity)]; }
  const T& operator[](Quantity quantity) const {
    return values_[static_cast<std::size_t>(quantity)];
  }

  void serialize(auto& archive) {
    auto count = static_cast<std::uint32_t>(quantities.size());
    archive(count);
    for (std::size_t i = 0; i < count; ++i) {
      std::string column(i < quantities.size() ? quantities[i].column : "");
      archive(column);
      const auto known = std::ranges::find(quantities, column, &QuantityDefinition::column);
      T unknown{};
      archive(known == quantities.end() ? unknown : (*this)[known->quantity]);
    }
  }

 private:
  std::array<T, quantities.size()> values_{};
};

}  // namespace viaduct::bridge
