// The JSON Schema of a bridge's case.
#include "bridge/output/schema.hpp"

#include <algorithm>

#include "bridge/input/case_keys.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {
namespace {

Json reference(std::string_view name) { return {{"$ref", fmt::format("#/definitions/{}", name)}}; }

Json key_schema(const CaseKey& key) {
  using enum CaseKey::Type;
  constexpr std::array types{"boolean", "integer", "number", "string", "string"};
  Json json{{"description", key.help}};
  if (key.type != composite) json["type"] = types.at(static_cast<std::size_t>(key.type));
  if (key.type == choice) json["enum"] = key.choices;
  if (key.high > key.low)
    json.update(
        {{key.type == integer ? "minimum" : "exclusiveMinimum", key.low}, {"maximum", key.high}});
  return json;
}

Json property_schema(const PropertyKey& key) {
  Json number{{"type", "number"}, {"exclusiveMaximum", key.limit}};
  if (key.sign != Sign::any)
    number[key.sign == Sign::positive ? "exclusiveMinimum" : "minimum"] = 0;
  Json forms = Json::array({number, reference("distribution")});
  if (may_be_rigid(key.property)) forms.push_back({{"const", "rigid"}});
  if (key.per != Per::deck && key.per != Per::part)
    forms.push_back({{"type", "array"}, {"items", {{"anyOf", forms}}}});
  return {{"description", key.help}, {"anyOf", forms}};
}

/// Of a table, or of a list of such tables.
Json table_schema(const std::string& table) {
  Json keys;
  for (const CaseKey& key : case_keys()) {
    if (key.table != table) continue;
    Json& json = keys[std::string(key.name)] = key_schema(key);
    const std::string inner = fmt::format("{}{}{}", table, table.empty() ? "" : ".", key.name);
    if (inner != "solver.parameters" && !keys_of(inner).empty()) json.update(table_schema(inner));
  }
  for (const PropertyKey& key : property_keys) {
    if (key.table == table || (table == "bridge.segments" && may_vary_by_segment(key.property)))
      keys.emplace(key.name, property_schema(key));
  }
  Json json{{"properties", keys}, {"additionalProperties", false}};
  return is_list_of_tables(table) ? Json{{"items", json}} : json;
}

}  // namespace

std::string case_schema() {
  Json distribution{
      {"type", "object"}, {"required", {"distribution"}}, {"additionalProperties", false}};
  distribution["properties"]["distribution"]["enum"] = distribution_names;
  for (const char* name : {"mean", "cov", "sd", "low", "mode", "high"})
    distribution["properties"][name]["type"] = "number";
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A viaduct case"}};
  schema.update(table_schema(""));
  schema["properties"]["traffic"]["properties"]["trains"]["items"]["properties"]["vehicles"]
        ["items"] = table_schema("vehicles");
  schema["definitions"]["distribution"] = distribution;
  return text_of(schema);
}

}  // namespace viaduct::bridge
