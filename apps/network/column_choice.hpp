// Which columns of a table are a network's inputs and targets, and which of them hold labels.
#pragma once

#include <set>

#include "apps/network/text_table.hpp"
#include "formats/casefile/case_table.hpp"
#include "neural/table_coding.hpp"

namespace viaduct::network {

/// Chooses the columns by the keys of [data], and by the values where the keys are silent.
/// What it is given must outlive it.
class ColumnChoice {
 public:
  ColumnChoice(const CaseTable& data, const TextTable& table, std::vector<std::string>& warnings);

  /// Their names, and the labels of all rows. Whole numbers are labels if the network `classifies`,
  /// or if that is open and there are two of them.
  std::vector<ColumnCoding> targets(std::optional<bool> classifies);
  /// Their names, and the labels that these rows have.
  std::vector<ColumnCoding> inputs(std::span<const std::size_t> training_rows);

 private:
  [[nodiscard]] std::set<std::size_t> columns_of(std::string_view key) const;
  [[nodiscard]] bool is_numeric(std::size_t column) const;
  [[nodiscard]] std::vector<std::string> labels_in(std::size_t column,
                                                   std::span<const std::size_t> rows) const;
  [[nodiscard]] bool numbers_the_rows(std::size_t column) const;
  [[nodiscard]] std::string why_useless(std::size_t column,
                                        std::span<const std::size_t> rows) const;
  void warn_of_spellings(std::size_t column) const;

  const CaseTable* data_;
  const TextTable* table_;
  std::vector<std::string>* warnings_;
  std::set<std::size_t> targets_, labelled_;
};

/// The texts of a key that is a name or a list of names.
std::vector<std::string> names_in(const CaseValue& key);

}  // namespace viaduct::network
