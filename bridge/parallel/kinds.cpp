// The kinds of case "bridge" and "line".
#include "bridge/parallel/kinds.hpp"

#include "bridge/input/any_case.hpp"
#include "bridge/input/bridge_document.hpp"
#include "bridge/input/scenario_table.hpp"
#include "bridge/line/line_outcome.hpp"
#include "bridge/output/model_scene.hpp"
#include "bridge/output/records.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/parallel/bridge_driver.hpp"
#include "bridge/parallel/description.hpp"
#include "bridge/parallel/line_driver.hpp"
#include "bridge/parallel/placement.hpp"
#include "bridge/parallel/task_cutter.hpp"

namespace viaduct::bridge {
namespace {

/// The case again, with the settings that version 0.1 gave it, for a checkpoint of that version.
template <class Read>
auto as_in_format_1(const CaseSource& given, const Read& read) {
  CaseSource source(given.files.front(), given.changes, given.finder);
  source.resumes_format_1 = true;
  toml::table document = load_document(source, given.text.empty());
  return read(std::move(document), source);
}

/// A bridge case that has been read, ready to be described or run.
class LoadedBridge final : public CaseOf<BridgeCase> {
 public:
  using CaseOf::CaseOf;

  // As far as is known before the deck is built. Our own decks have sparse matrices.
  [[nodiscard]] RankNeeds rank_needs(const Options& options) const override {
    const Study& study = input_.study;
    const bool may_offload =
        study.capabilities().is_dense || (study.capabilities().is_full_order && input_.imported);
    return {max_tasks(study),
            may_offload || study.reliability_options.scheme == Scheme::surrogate ||
                (options.sweep_on != Options::SweepOn::workers && suits_a_gpu(study)),
            may_offload ? Precision::float64 : Precision::float32};
  }

  [[nodiscard]] bool writes(std::string_view file) const override {
    const Study& study = input_.study;
    const std::map<std::string_view, bool> optional{
        {"crossings.csv", input_.rows.crossings},
        {"samples.csv", input_.rows.samples},
        {"shapes_2.csv", study.layout.tracks > 1},
        {"profile.csv", study.way.irregularity.has_value()},
        {"failures.csv", false},
        {"outputs.csv", study.layout.traits().is_spatial},
        {"model.vtu", study.layout.traits().is_spatial},
        {"scenarios.csv", !input_.scenarios.empty() ||
                              (study.has_ballast() && study.mass_cases.are_wanted != false)},
        {"fatigue_samples.csv", study.fatigue.is_asked && !study.variables.empty()},
        {"fleet.csv", !study.fleet.empty()},
        {"calibration.csv", input_.measured.has_value()},
        {"reliability.csv", study.is_random()},
        {"sensitivity.csv", study.reliability_options.sensitivity_samples > 0},
        {surrogate_file, study.reliability_options.scheme == Scheme::surrogate},
        {"remedies.csv", !study.reliability_options.remedies.empty()}};
    if (std::ranges::count(records_files, file) > 0)
      return input_.measured && input_.measured->records;
    return optional.contains(file) ? optional.at(file)
                                   : !file.starts_with("fatigue") || study.fatigue.is_asked;
  }

  std::string describe() override { return description(input_); }
  [[nodiscard]] std::optional<std::string> picture() const override {
    const std::optional<Scene> scene = scene_of(input_);
    return scene ? std::optional(model_html(input_, *scene)) : std::nullopt;
  }
  void prepare() override { solve_scenarios(input_); }

  std::string run(CaseRun& run) const override {
    if (run.checkpoints.first_format() != 1) return drive(input_, run);
    BridgeCase as_begun = as_in_format_1(input_, read_bridge_document);
    solve_mean_bridge(as_begun);
    return drive(as_begun, run);
  }
};

/// A case of a line of bridges that has been read, ready to be described or run.
class LoadedLine final : public CaseOf<LineCase> {
 public:
  using CaseOf::CaseOf;

  [[nodiscard]] RankNeeds rank_needs(const Options& /*options*/) const override {
    return {.workers = std::ssize(input_.rows), .uses_servers = false};
  }
  // A row may ask for fatigue or name a fleet, although the line does not.
  [[nodiscard]] bool writes(std::string_view file) const override {
    const auto any_row = [&](const auto& has) { return std::ranges::any_of(input_.rows, has); };
    if (file == "speed_profile.csv" || file == "bottlenecks.csv")
      return any_row([](const RegisterRow& row) { return row.chainage_km.has_value(); });
    if (file != "fleet.csv" && !file.starts_with("fatigue")) return true;
    return (file == "fleet.csv" ? !input_.typical.fleet.empty()
                                : input_.typical.fatigue.is_asked) ||
           any_row([](const RegisterRow& row) {
             return !row.own_case.empty() || row.toml.find("detail.") != std::string::npos;
           });
  }
  std::string describe() override { return description(input_); }
  std::string run(CaseRun& run) const override {
    if (run.checkpoints.first_format() != 1) return drive(input_, run);
    return drive(as_in_format_1(input_, read_line_document), run);
  }
};

std::unique_ptr<Case> read_bridge_or_line(const toml::table& document, CaseSource source) {
  if (is_line(document, source))
    return std::make_unique<LoadedLine>("line", read_line_document(document, std::move(source)));
  return std::make_unique<LoadedBridge>("bridge", read_one_bridge(document, source));
}

}  // namespace

CaseKind bridge_kind() {
  CaseKind kind{.name = "bridge",
                .result_files = {"crossings.csv",       "samples.csv",        "envelope.csv",
                                 "effects.csv",         "along_deck.csv",     "resonances.csv",
                                 "history.csv",         "modes.csv",          "shapes.csv",
                                 "shapes_2.csv",        "profile.csv",        "failures.csv",
                                 "reliability.csv",     "sensitivity.csv",    "remedies.csv",
                                 "scenarios.csv",       "design_values.csv",  "outputs.csv",
                                 "model.vtu",           "results.xlsx",       "fatigue.csv",
                                 "fatigue_life.csv",    "fatigue_speeds.csv", "fatigue_years.csv",
                                 "fatigue_samples.csv", "fleet.csv",          "calibration.csv",
                                 surrogate_file,        "report.html"},
                .read = read_bridge_or_line,
                .is_own_table = is_table_of_bridges};
  kind.result_files.insert(kind.result_files.begin(), records_files.begin(), records_files.end());
  return kind;
}

CaseKind line_kind() { return {"line", {line_files.begin(), line_files.end()}}; }

}  // namespace viaduct::bridge
