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
#include "simulation/direct_solver.hpp"
#include "simulation/riding.hpp"

namespace viaduct {
namespace {

/// Finds the faults of the mean bridge's steps and profile before any rank does.
void check_crossings(BridgeCase& input) {
  const Study& study = input.study;
  if (study.analysis.method == Method::direct) direct_time_step(study, input.mean_bridge);
  const bool steps_down = std::ranges::any_of(input.mean_bridge.model->tracks, &Track::ends_move);
  if (study.analysis.method == Method::direct && study.has_vehicles() && steps_down &&
      !study.way.layer) {
    input.warnings.emplace_back(
        "wheels drop onto the deck's moving ends with no rail to lead them, which overstates their "
        "unloading; set layer = true in [track]");
  }
  for (const Train& train : study.trains) {
    if (!train.rides() || study.solver) continue;
    const double missing = Riding(study, input.mean_bridge, train).missing_approach();
    if (missing < 1) continue;
    input.warnings.push_back(
        fmt::format("the profile starts {:.0f} m too late for {} to settle, so it starts at rest "
                    "on its first point",
                    missing, train.name));
  }
}

}  // namespace

Case read_case(const std::filesystem::path& file, std::span<const std::string> changes,
               Finder finder) {
  CaseSource source{file.stem().string(), {file}, {}, {changes.begin(), changes.end()}, {},
                    std::move(finder)};
  if (const std::string kind = folded(file.extension().string()); kind == "csv" || kind == "tsv") {
    return read_line(source, file);
  }
  source.text = read_case_text(file);
  const toml::table document = parse_document(source.text, file, changes);
  if (const auto kind = find_key(document, "kind"); kind != document.end()) {
    constexpr std::array<std::string_view, 5> kinds{"bridge", "matrix", "network", "wavelet",
                                                    "dmr"};
    const auto chosen = CaseValue(kind->second, "kind").choice<int>(kinds);
    if (chosen == 1) return read_matrix_document(document, source);
    if (chosen == 2) return read_network_document(document, source);
    if (chosen == 3) return read_wavelet_document(document, source);
    if (chosen == 4) return read_dmr_document(document, source);
  }
  const auto line = find_key(document, "line");
  if (line == document.end()) return read_bridge_document(document, source);
  const CaseTable table = CaseValue(line->second, "line").table({"bridges"});
  source.files.push_back(table.at("bridges", "\"bridges.csv\"").file(source));
  return read_line(source, source.files.back());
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
        import_model(*bridge_case.imported, study, bridge_case.warnings));
  }
  apply_measurements(bridge_case, imported);
  bridge_case.mean_bridge = Deck(study, imported, true).analyse(study.mean);
  check_crossings(bridge_case);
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
