// The keys of a bridge's case that are not properties. The readers, the summary's `inputs` and the
// schema all work from this list and from `property_keys`.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// A key's value as a case holds it. The first stands for none.
using Setting = std::variant<std::monostate, bool, std::int64_t, double, std::string_view>;

/// One key: where it stands, what it may hold, and the field that it sets.
struct CaseKey {
  /// `composite` is a list, a table, or one of several forms.
  enum class Type { flag, integer, number, choice, text, composite };

  std::string_view table, name, help;
  Type type = Type::composite;
  double low = 0, high = 0;  ///< an integer may be `low`, and a number lies above it
  std::span<const std::string_view> choices{};
  /// Both are empty if the key's reader does more with it than to set a field.
  std::function<void(const CaseValue&, BridgeCase&)> set{};
  std::function<Setting(const BridgeCase&)> get{};
};

constexpr int earliest_year = 1800, latest_year = 2500;

std::span<const CaseKey> case_keys();

/// All that a table may hold, with the properties that any model has there. The root's name is "".
std::vector<std::string_view> keys_of(std::string_view table);

bool is_list_of_tables(std::string_view path);
/// Whether the key at "table.key" may name files. The keys of a scenario and of a case of records
/// count too.
bool names_files(std::string_view path);

/// Refuses a key of the root, or of one of its tables, that belongs in another table.
void refuse_misplaced_keys(const toml::table& keys, std::string_view table = "");

/// Sets the field of each key that the table gives.
void read_settings(const CaseTable& table, std::string_view name, BridgeCase& result);
/// Opens a table of the root, and does the same.
CaseTable open_table(const CaseTable& root, std::string_view name, BridgeCase& result);

}  // namespace viaduct::bridge
