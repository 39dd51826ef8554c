// Reading a case file by its kind.
#include "master/case.hpp"

#include <algorithm>

#include "formats/casefile/case_table.hpp"

namespace viaduct {
namespace {

const CaseKind& kind_of(const toml::table& document) {
  std::vector<const CaseKind*> kinds;
  std::vector<std::string_view> names;
  for (const CaseKind& kind : case_kinds()) {
    if (kind.read == nullptr) continue;
    kinds.push_back(&kind);
    names.push_back(kind.name);
  }
  if (const auto given = find_key(document, "kind"); given != document.end())
    return *kinds[CaseValue(given->second, "kind").choice<std::size_t>(names)];
  for (const CaseKind* kind : kinds) {
    const auto key = find_key(document, kind->telling_key);
    if (kind->telling_key.empty() || key == document.end()) continue;
    CaseValue(key->second, std::string(kind->telling_key))
        .reject(R"(is a key of another kind of case; write kind = "{}")", kind->name);
  }
  return *kinds.front();
}

}  // namespace

std::unique_ptr<Case> read_case(CaseSource source) {
  const auto owner = std::ranges::find_if(case_kinds(), [&](const CaseKind& kind) {
    return kind.is_own_table != nullptr && kind.is_own_table(source.files.front());
  });
  const bool is_table = owner != case_kinds().end();
  const toml::table document = load_document(source, is_table);
  return (is_table ? *owner : kind_of(document)).read(document, std::move(source));
}

std::vector<std::string_view> result_files(std::optional<std::string_view> kind) {
  std::vector<std::string_view> names;
  for (const CaseKind& known : case_kinds()) {
    if (known.name == kind.value_or(known.name)) add_new(known.result_files, names);
  }
  if (!names.empty()) names.push_back(summary_name);
  return names;
}

}  // namespace viaduct
