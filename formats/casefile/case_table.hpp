// Typed access to a case file, where every fault names its file, line and key.
#pragma once

#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "formats/table_file.hpp"

namespace viaduct {

class CaseTable;
struct CaseSource;

/// A key's value, or one item of it. The document must outlive it.
class CaseValue {
 public:
  CaseValue(const toml::node& node, std::string key) : node_(&node), key_(std::move(key)) {}

  [[nodiscard]] bool is_table() const { return node_->is_table(); }
  [[nodiscard]] bool is_list() const { return node_->is_array(); }
  [[nodiscard]] bool is_empty_list() const { return is_list() && node_->as_array()->empty(); }
  [[nodiscard]] bool is_text() const { return node_->is_string(); }
  [[nodiscard]] double number() const;
  [[nodiscard]] double number_within(double above, double at_most) const;
  /// From 0 up to 1, without 1.
  [[nodiscard]] double fraction() const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  /// The same, but a number or a date counts as its text.
  [[nodiscard]] std::string as_typed() const;
  /// An existing file.
  [[nodiscard]] std::filesystem::path file(const CaseSource& source) const;
  /// That of a table, or `{ file, sheet, columns }`. The source gains the file.
  [[nodiscard]] TableFile table_file(CaseSource& source,
                                     std::vector<std::string_view> other_keys = {}) const;
  /// One to `most` items. A lone value counts as a list of one.
  [[nodiscard]] std::vector<CaseValue> items(std::size_t most) const;
  /// A table's, in the order of the alphabet.
  [[nodiscard]] std::vector<std::string_view> keys() const;
  /// Any key but these is an error.
  [[nodiscard]] CaseTable table(std::vector<std::string_view> keys) const;

  template <class Enum>
  [[nodiscard]] Enum choice(std::span<const std::string_view> names) const {
    return static_cast<Enum>(index_among(names));
  }

  /// "file:line", or "--set". A source whose name ends in a colon is a whole place already.
  [[nodiscard]] std::string place() const;

  template <class... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> why, Args&&... args) const {
    throw InputError("{}: {} {}", place(), key_, fmt::format(why, std::forward<Args>(args)...));
  }

 private:
  [[nodiscard]] std::size_t index_among(std::span<const std::string_view> names) const;

  const toml::node* node_;
  std::string key_;
};

/// A table of a case file, which may hold only the given keys. Keys match in any letter case.
class CaseTable {
 public:
  CaseTable(const toml::table& table, std::string name, std::span<const std::string_view> keys);

  [[nodiscard]] std::optional<CaseValue> find(std::string_view key) const;
  /// `example` shows how to write the key if it is missing.
  [[nodiscard]] CaseValue at(std::string_view key, std::string_view example) const;
  /// A table that is absent reads as an empty one.
  [[nodiscard]] CaseTable table(std::string_view key, std::vector<std::string_view> keys) const;

  [[nodiscard]] const std::string& place() const { return place_; }

 private:
  const toml::table* table_;
  std::string name_, place_;
};

/// The entry of this name in any letter case, or the table's end.
template <class Table>
auto find_key(Table& table, std::string_view key) {
  auto entry = table.begin();
  const auto is_it = [=](std::string_view own) {
    return std::ranges::equal(own, key, [](unsigned char a, unsigned char b) {
      return a == b || std::tolower(a) == std::tolower(b);
    });
  };
  while (entry != table.end() && !is_it(entry->first.str())) ++entry;
  return entry;
}

}  // namespace viaduct
