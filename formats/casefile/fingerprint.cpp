// What tells one case from another.
#include "formats/casefile/fingerprint.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>

#include <map>

#include "formats/casefile/document.hpp"
#include "formats/digest.hpp"

namespace viaduct {
namespace {

void add(const toml::node& node, Digest& digest) {
  if (const toml::table* table = node.as_table()) {
    std::map<std::string, const toml::node*> sorted;
    for (const auto& [key, value] : *table)
      sorted[boost::to_lower_copy(std::string(key.str()))] = &value;
    digest.add("{");
    for (const auto& [key, value] : sorted) add(*value, digest.add(key + "="));
    digest.add("}");
  } else if (const toml::array* items = node.as_array()) {
    digest.add("[");
    for (const toml::node& item : *items) add(item, digest);
    digest.add("]");
  } else if (node.is_string()) {
    const std::string& text = node.as_string()->get();
    digest.add(fmt::format("{}'{}", text.size(), text));
  } else if (node.is_floating_point()) {
    digest.add(fmt::format("{:.17g},", node.as_floating_point()->get()));
  } else {
    digest.add(fmt::format("{},", node.value_or<std::int64_t>(0)));  // or a boolean, as 0 or 1
  }
}

}  // namespace

std::string fingerprint_of(const CaseSource& source) {
  Digest digest;
  add(parse_document(source.text, source.files.front(), source.changes), digest);
  // A table that is run in place of a case file has no text.
  for (const auto& file : std::span(source.files).subspan(source.text.empty() ? 0 : 1))
    digest.add(fmt::format("{:016x}", Digest().add_file(file).value()));
  for (const auto& [name, table] : source.held_tables)
    digest.add(fmt::format("{:016x}", table.digest));
  return fmt::format("{:016x}", digest.value());
}

}  // namespace viaduct
