// The columns that a table may have, and which of them a heading names.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/units.hpp"

namespace viaduct {

/// A column that a reader knows.
struct Column {
  enum class Holds {
    quantity,  ///< which is converted to the key's unit
    number,    ///< which is taken as it is written
    serial,    ///< which only counts the rows
    text
  };

  std::string key;                   ///< it ends in its unit, if it has one: "mass_kg_per_m"
  std::vector<std::string> names{};  ///< its usual ones beside the key's own, the best first
  Holds holds = Holds::quantity;
  bool is_telling = false;  ///< a sheet with none of these columns is some other table

  /// "mass", or "EI_2" of "EI_Nm2_2".
  [[nodiscard]] std::string stem() const;
  /// "kg_per_m". Empty for a plain number.
  [[nodiscard]] std::string unit() const;
};

/// What a heading says: which column it is, by which of its names, and in what unit.
struct Heading {
  std::size_t column = 0;
  std::size_t rank = 0;  ///< 0 for the key's own name, and then by the usual ones
  std::string unit;      ///< as written; empty if it states none
};

/// "Mass [t/m]" is "Mass" and "t/m". With no brackets at its end, all of it is the name.
std::pair<std::string_view, std::string_view> split_brackets(std::string_view heading);

/// An index that finds columns by their headings, whatever the letter case and the punctuation.
class HeadingIndex {
 public:
  explicit HeadingIndex(std::vector<Column> columns);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::optional<Heading> find(std::string_view heading) const;
  /// The quantity that a heading is likely a slip for, if it names none.
  [[nodiscard]] const Column* nearest(std::string_view heading) const;

 private:
  [[nodiscard]] std::optional<Heading> find_name(std::string_view name) const;

  std::vector<Column> columns_;
  std::unordered_map<std::string, Heading> by_name_;
};

}  // namespace viaduct
