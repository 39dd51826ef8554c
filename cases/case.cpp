// Reading a case file, whatever it holds.
#include "cases/case.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "base/stopwatch.hpp"
#include "cases/bridge_document.hpp"
#include "cases/dmr_case.hpp"
#include "cases/document.hpp"
#include "cases/line_table.hpp"
#include "cases/matrix_case.hpp"
#include "cases/measurements.hpp"
#include "cases/network_case.hpp"
#include "cases/wavelet_case.hpp"
#include "formats/input_file.hpp"
#include "simulation/plausibility.hpp"
#include "simulation/scope.hpp"

namespace viaduct {

namespace {

/// A case and a table may both be called .txt, or anything else.
bool is_table_of_bridges(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 2> endings{"csv", "tsv"};
  const std::string ending = unpacked_name(file).extension();
  if (is_workbook(file) || find_name(ending, endings)) return true;
  if (folded(ending) == "toml") return false;
  try {
    parse_document(read_case_text(file), file, {});
    return false;
  } catch (const InputError&) {
    return has_header_of_a_line(file);
  }
}

/// `bridges` is absent if the table itself is run.
LineCase read_line_document(const toml::table& document, CaseSource source) {
  const CaseValue root(document, "");
  const CaseTable line = root.table(root.keys()).table("line", {"bridges", "sheet"});
  TableFile file = source.text.empty() ? TableFile{source.files.front()}
                                       : line.at("bridges", "\"bridges.csv\"").table_file(source);
  if (const auto sheet = line.find("sheet")) file.sheet = sheet->text();
  return read_line(source, file);
}

Case read_source(CaseSource source) {
  const std::filesystem::path file = source.files.front();
  source.stamps[file] = FileStamp::of(file);
  if (is_table_of_bridges(file))
    return read_line_document(parse_document({}, file, source.changes), source);
  source.text = read_case_text(file);
  const toml::table document = parse_document(source.text, file, source.changes);
  if (const auto kind = find_key(document, "kind"); kind != document.end()) {
    constexpr std::array<std::string_view, 5> kinds{"bridge", "matrix", "network", "wavelet",
                                                    "dmr"};
    const auto chosen = CaseValue(kind->second, "kind").choice<int>(kinds);
    if (chosen == 1) return read_matrix_document(document, source);
    if (chosen == 2) return read_network_document(document, source);
    if (chosen == 3) return read_wavelet_document(document, source);
    if (chosen == 4) return read_dmr_document(document, source);
  }
  if (const auto cases = find_key(document, "cases"); cases != document.end())
    CaseValue(cases->second, "cases").reject(R"(are samples of methylation; write kind = "dmr")");
  if (find_key(document, "line") == document.end()) return read_bridge_document(document, source);
  return read_line_document(document, source);
}

}  // namespace

Case read_case(const std::filesystem::path& file, std::span<const std::string> changes,
               Finder finder) {
  return read_source(
      {file.stem().string(), {file}, {}, {changes.begin(), changes.end()}, {}, std::move(finder)});
}

Case with_format_1_settings(const CaseSource& source) {
  Case again = read_source(
      {source.name, {source.files.front()}, {}, source.changes, {}, source.finder, true});
  if (auto* bridge = std::get_if<BridgeCase>(&again)) solve_mean_bridge(*bridge);
  return again;
}

const CaseSource& source_of(const Case& any) {
  return *std::visit([](const CaseSource& source) { return &source; }, any);
}

void solve_mean_bridge(BridgeCase& bridge_case) {
  const Study& study = bridge_case.study;
  const Stopwatch watch;
  SharedModel imported;
  if (bridge_case.imported) {
    imported = std::make_shared<const ModalModel>(
        import_model(*bridge_case.imported, study, bridge_case.scope));
  }
  apply_measurements(bridge_case, imported);
  bridge_case.mean_bridge = Deck(study, imported, Gauged::all).analyse(study.mean);
  add_scope(study, bridge_case.mean_bridge, bridge_case.scope);
  std::ranges::move(input_warnings(study, bridge_case.mean_bridge),
                    std::back_inserter(bridge_case.warnings));
  bridge_case.solving_seconds = watch.seconds();
}

BridgeCase read_bridge_case(const std::filesystem::path& file,
                            std::span<const std::string> changes) {
  Case any = read_case(file, changes);
  auto* bridge_case = std::get_if<BridgeCase>(&any);
  if (bridge_case == nullptr) {
    throw InputError("{}: this is {}; name the case of one bridge", file.string(),
                     std::holds_alternative<LineCase>(any) ? "a line" : "another kind of case");
  }
  solve_mean_bridge(*bridge_case);
  return std::move(*bridge_case);
}

}  // namespace viaduct
