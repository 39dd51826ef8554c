// The records of a line's bridges.
#include "bridge/line/record_store.hpp"

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "bridge/output/stored_names.hpp"

namespace viaduct::bridge {
namespace {

constexpr const char* records_name = "records";

}  // namespace

void RecordIndex::add(const BridgeRecord& record, OutputFolder& folder) {
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive{stream}(record);
  folder.append(records_name, stream.view());
  entries.at(record.row) = {bytes, stream.view().size(), record.utilisation};
  bytes += stream.view().size();
  crossings += record.crossings;
  ++done;
  for (const auto& [rule, utilisation] : record.utilisations) rules.insert(rule);
  for (std::pair place{record.row, std::uint64_t{0}}; const TrainRecord& train : record.trains) {
    auto& first = trains.try_emplace(train.name, place).first->second;
    first = std::min(first, place);
    ++place.second;
  }
}

std::vector<std::size_t> RecordIndex::ranking() const {
  std::vector<std::size_t> rows(entries.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, std::greater(),
                           [&](std::size_t row) { return entries[row].utilisation; });
  return rows;
}

std::vector<std::string> RecordIndex::train_names() const {
  std::vector<std::string> names;
  names.reserve(trains.size());
  for (const auto& [name, place] : trains) names.push_back(name);
  std::ranges::sort(names, {}, [&](const std::string& name) { return trains.at(name); });
  return names;
}

RecordReader::RecordReader(const RecordIndex& index, const OutputFolder& folder)
    : index_(&index), file_(folder.staged(records_name), std::ios::binary) {}

BridgeRecord RecordReader::read(std::size_t row) {
  BridgeRecord record;
  file_.seekg(static_cast<std::streamoff>(index_->entries[row].offset));
  cereal::PortableBinaryInputArchive{file_}(record);
  return record;
}

}  // namespace viaduct::bridge
