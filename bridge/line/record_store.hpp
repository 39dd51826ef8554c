// The records of a line's bridges. They wait in a file, so that memory holds only where each is.
#pragma once

#include <fstream>
#include <map>
#include <set>

#include "bridge/line/bridge_record.hpp"
#include "formats/output_folder.hpp"

namespace viaduct::bridge {

/// Where the records that are done lie. A checkpoint stores it.
struct RecordIndex {
  struct Entry {
    std::uint64_t offset = 0, size = 0;  ///< of no size until it is done
    double utilisation = 0;

    void serialize(auto& archive) { archive(offset, size, utilisation); }
  };

  std::vector<Entry> entries;  ///< by row
  std::uint64_t done = 0, bytes = 0;
  std::int64_t crossings = 0;
  /// The first row that has each train, and its place among that bridge's.
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> trains;

  std::set<Rule> rules;  ///< that any bridge has

  void add(const BridgeRecord& record, OutputFolder& folder);
  [[nodiscard]] bool has(std::size_t row) const { return entries[row].size > 0; }
  /// The rows by falling utilisation.
  [[nodiscard]] std::vector<std::size_t> ranking() const;
  /// Their names, in the order in which the register meets them.
  [[nodiscard]] std::vector<std::string> train_names() const;

  void serialize(auto& archive) { archive(entries, done, bytes, crossings, trains, rules); }
};

/// Reads records back, once the folder's tables have been closed. The index must outlive it.
class RecordReader {
 public:
  RecordReader(const RecordIndex& index, const OutputFolder& folder);

  BridgeRecord read(std::size_t row);

 private:
  const RecordIndex* index_;
  std::ifstream file_;
};

}  // namespace viaduct::bridge
