// A national annex.
#include "bridge/input/annex.hpp"

#include "base/names.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/overlay.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct::bridge {
namespace {

/// An annex holds for many bridges, and so has none of the keys that describe one.
void refuse_other_keys(const CaseTable& annex) {
  std::vector<std::string_view> limits = keys_of("limits");
  std::erase(limits, "annex");
  std::erase(limits, "determinant_length_m");
  std::ignore = annex.table("limits", limits);
  std::ignore = annex.table("traffic", {"maintenance", "heavy_traffic"});
  std::ignore = annex.table("analysis", {"additional_damping", "mass_cases"});
}

bool is_same(const toml::node& one, const toml::node& other) {
  if (one.is_number()) return one.value<double>() == other.value<double>();
  return one.visit([&](const auto& own) {
    const auto* twin = other.as<std::remove_cvref_t<decltype(own)>>();
    return twin != nullptr && *twin == own;
  });
}

void lay_under(toml::table& keys, toml::table& table, BridgeCase& result) {
  for (auto&& [key, node] : keys) {
    if (const auto own = find_key(table, key.str()); own == table.end()) {
      node.visit([&, name = key](auto& value) { table.insert(name, std::move(value)); });
    } else if (!is_same(node, own->second)) {
      result.scope.narrowed.push_back(
          fmt::format("{} is the case's own, and not that of the annex", key.str()));
    }
  }
}

}  // namespace

void apply_annex(toml::table& document, BridgeCase& result) {
  const auto named = value_at(document, {"limits", "annex"});
  if (!named) return;
  const std::filesystem::path file =
      result.add_file(CaseValue(*named.node(), "limits.annex").file(result));
  const auto text =
      result.read_once("annex " + file.string(), [&] { return read_case_text(file); });
  toml::table keys = parse_document(*text, file, {});
  for (const auto& [key, node] : keys) {
    if (node.is_value() && folded(key.str()) != "name")
      CaseValue(node, std::string(key.str()))
          .reject("stands outside a table; an annex has [limits], [traffic] and [analysis]");
  }
  const CaseTable annex = CaseValue(keys, "").table({"name", "limits", "traffic", "analysis"});
  refuse_other_keys(annex);
  if (keys.empty())
    throw InputError("{}: the annex is empty; fill it, or remove annex from [limits]",
                     file.string());
  const auto name = annex.find("name");
  result.annex = {name ? name->text() : file.filename().string(), *text};
  for (auto&& [key, node] : keys) {
    if (!node.is_table()) continue;
    auto own = find_key(document, key.str());
    if (own == document.end()) own = document.emplace<toml::table>(key.str()).first;
    if (own->second.is_table()) lay_under(*node.as_table(), *own->second.as_table(), result);
  }
}

}  // namespace viaduct::bridge
