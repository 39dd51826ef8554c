// The rows of a model's tables, with their numbers in one consistent system of units.
#pragma once

#include <deque>

#include "base/error.hpp"
#include "formats/fe/mesh.hpp"
#include "formats/fe/table_kinds.hpp"
#include "formats/table_reader.hpp"
#include "formats/units.hpp"

namespace viaduct::fe {

/// One of a model's tables. Columns are asked for by their keys.
class ModelTable : public TableReader {
 public:
  explicit ModelTable(const FoundTable& found);

  /// An InputError with no place gets that of the present row.
  void with_place(const std::function<void()>& work) const;
  /// The same for each row.
  void for_each_row(const std::function<void()>& read);
  /// The first of these that the table has.
  [[nodiscard]] std::optional<std::size_t> any_column(
      std::initializer_list<std::string_view> keys) const;
  /// Empty without the column.
  [[nodiscard]] std::string_view text_in(std::optional<std::size_t> column) const {
    return column ? text(*column) : std::string_view();
  }
  /// In the unit of its heading.
  double plain_number(std::size_t column);
  /// SAP2000's generated joint "~12" is node -12.
  [[nodiscard]] Id node_number(std::size_t column) const;

  /// What the heading or the row of units states. "-" states nothing.
  [[nodiscard]] std::optional<Unit> unit_of(std::size_t column) const;
  [[nodiscard]] const Column& key_at(std::size_t column) const;
  [[noreturn]] void reject_column(std::size_t column, std::string_view why) const;

  TableKind kind;
  std::string label;
};

/// Such as "12", "12.0" or "1.2e+01".
std::optional<Id> whole_number(std::string_view cell);

/// All of a model's tables, and the units into which they are converted: the nodes' unit of length,
/// and the first unit of force that is stated, or else that which goes with the modal mass.
class ModelTables {
 public:
  /// `known` are the model's units, if something else has given them.
  ModelTables(std::span<const std::filesystem::path> files, std::optional<Units> known);

  [[nodiscard]] std::optional<Units> units() const;
  /// The factor from a column's numbers to the model's units. If any column of the model states a
  /// length, a mass or a force, then one that states no unit is an InputError.
  [[nodiscard]] double factor(const ModelTable& table, std::size_t column) const;
  /// Whether a column with no unit can only be in metres, or has nothing to be converted to.
  [[nodiscard]] bool allows_plain_shapes() const { return stating_.empty() || metres_ == 1.0; }

  std::deque<ModelTable> all;

 private:
  void adopt(const ModelTable& table, std::size_t column, const Unit& unit);

  std::optional<double> metres_, newtons_;
  std::string stating_;  // the first column that states a length, a mass or a force
};

}  // namespace viaduct::fe
