// The table [data] of a network.
#pragma once

#include "apps/network/case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::network {

/// Reads the examples of `train_x` and `train_y`, or of `test_x` and `test_y`.
class DataReader {
 public:
  /// Opens the inputs. The source gains their files. The first table with named columns sets
  /// `columns`, unless a saved model has, and the others follow its order.
  DataReader(const CaseTable& data, CaseSource& source, ExampleColumns& columns);

  [[nodiscard]] const Extent& input() const { return extent_; }
  [[nodiscard]] bool trains() const { return has_key("train_x"); }

  /// Reads the targets, and makes sure that they suit the last layer and the loss.
  void fill(NetworkCase& result);

 private:
  [[nodiscard]] bool has_key(std::string_view key) const { return data_->find(key).has_value(); }
  std::vector<DataFile> open(const CaseValue& key, bool as_targets);
  std::vector<DataFile> open_targets(std::string_view stem, std::span<const DataFile> inputs,
                                     const Extent& output);

  const CaseTable* data_;
  CaseSource* source_;
  ExampleColumns* columns_;
  std::vector<DataFile> training_, test_;
  Extent extent_{};
};

}  // namespace viaduct::network
