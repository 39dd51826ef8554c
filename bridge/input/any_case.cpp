// Which of the three kinds of case a document is.
#include "bridge/input/any_case.hpp"

#include "base/names.hpp"
#include "bridge/input/overlay.hpp"
#include "bridge/input/scenario_table.hpp"

namespace viaduct::bridge {
namespace {

std::string kind_in(const toml::table& document) {
  return folded(value_at(document, {"kind"}).value_or("bridge"));
}

/// "span.toml", or "case" for one that a script gives.
std::string place_of_case(const CaseSource& source) {
  const std::string file = source.files.front();
  return file.ends_with(':') ? file.substr(0, file.size() - 1) : file;
}

}  // namespace

bool is_line(const toml::table& document, const CaseSource& source) {
  const bool is_table = source.text.empty() && is_table_of_bridges(source.files.front());
  return (is_table || value_at(document, {"line"})) && !picks_a_bridge(document);
}

BridgeCase read_one_bridge(const toml::table& document, const CaseSource& source) {
  if (kind_in(document) != "bridge")
    throw InputError("{}: this is another kind of case; name the case of one bridge",
                     place_of_case(source));
  if (is_line(document, source))
    throw InputError("{}: this is a line; name one of its bridges in line.bridge, or with --bridge",
                     place_of_case(source));
  return picks_a_bridge(document) ? read_picked_bridge(document, source)
                                  : read_with_scenarios(source);
}

AnyCase read_any_case(const toml::table& document, const CaseSource& source) {
  const std::string kind = kind_in(document);
  if (kind == "records") return read_records_document(document, source);
  if (kind != "bridge")
    CaseValue(*value_at(document, {"kind"}).node(), "kind")
        .reject(R"(is neither "bridge" nor "records"; any other kind needs viaduct run)");
  if (is_line(document, source)) return read_line_document(document, source);
  return read_one_bridge(document, source);
}

}  // namespace viaduct::bridge
