// A case file of kind "records".
#include "bridge/input/records_case.hpp"

namespace viaduct::bridge {

RecordsCase read_records_document(const toml::table& document, CaseSource source) {
  std::vector<std::string_view> keys = record_set_keys();
  keys.insert(keys.end(), {"kind", "files", "earlier_files", "acceleration_ms2"});
  const CaseTable root = CaseValue(document, "").table(keys);
  RecordsCase result{std::move(source), {}, {}};
  result.present = std::make_shared<RecordSet>(
      root.at("files", R"(["passage_1.csv", "passage_2.csv"])"), root, result);
  if (const auto files = root.find("earlier_files"))
    result.earlier = std::make_shared<RecordSet>(*files, root, result);
  if (const auto limit = root.find("acceleration_ms2"))
    result.limit_ms2 = limit->number_within(0, 100);
  return result;
}

}  // namespace viaduct::bridge
