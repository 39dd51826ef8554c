// A case file of kind "bridge", read and checked.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bridge/calibration/overlay.hpp"
#include "bridge/checks/appraisal.hpp"
#include "bridge/decks/deck.hpp"
#include "bridge/input/importers/importer.hpp"
#include "bridge/input/sample_file.hpp"
#include "bridge/model/changed_keys.hpp"
#include "bridge/model/study.hpp"
#include "bridge/study/task_report.hpp"
#include "formats/casefile/case_source.hpp"

namespace viaduct::bridge {

class RecordSet;

/// The table [measured], and what came of it.
struct MeasuredInput {
  Measurements given;
  std::vector<std::string> sensor_names{};
  std::shared_ptr<const RecordSet> records{};
  std::optional<Calibration> calibration{};  ///< once the mean bridge has been solved
  std::vector<Overlay> overlays{};
};

/// The name and the text of a national annex.
struct Annex {
  std::string name, text;
};

/// What a report says of whose work it is. None of it changes a result.
struct Project {
  std::string name, structure, number, client, revision, date;
  std::string prepared_by, checked_by, approved_by;
};

/// A bridge case as read: its study, the inputs behind it, and its mean bridge once solved.
struct BridgeCase : CaseSource {
  Study study;
  std::vector<Train> trains;           ///< as given, before any spread over sleepers
  std::shared_ptr<Importer> imported;  ///< null unless another program has meshed the deck
  std::optional<std::filesystem::path> profile_file;
  std::shared_ptr<const GivenSamples> given_samples;  ///< those of a file, if there is one
  std::vector<std::pair<std::array<std::string, 2>, double>> correlations;  ///< as given
  std::optional<MeasuredInput> measured;
  std::shared_ptr<const BridgeCase> uncalibrated;  ///< the same without those, and not yet solved
  WantedRows rows;
  BridgeSample mean_bridge;  ///< with every property at its mean, once it has been solved
  Scope scope;               ///< as far as that shows it
  double solving_seconds = 0;
  Project project;
  std::optional<Annex> annex;
  std::vector<std::string> unsurveyed;  ///< what a register lacks, and its scenarios guess

  std::vector<BridgeCase> scenarios;  ///< its own, and any mass cases once it has been solved
  std::string scenario{ballast_names.front()};  ///< its name among those
  ChangedKeys changed_keys;                     ///< by that scenario
  ChangedKeys cells;  ///< of its row, if it shares a user's routine with the rest of a line

  /// Both of those, which such a routine must read.
  [[nodiscard]] ChangedKeys varied_keys() const;
  /// Empty without a file of samples.
  [[nodiscard]] std::span<const double> rows_of_samples() const {
    return given_samples ? given_samples->values : std::span<const double>();
  }
};

/// Fills in the mean bridge, with its effects. One that cannot stand is an InputError.
void solve_mean_bridge(BridgeCase& bridge_case);

/// The case, or one of its scenarios, solved.
BridgeCase solved(BridgeCase input, std::string_view scenario = {});

/// Reads and solves one, or a scenario of it. Any fault is an InputError.
BridgeCase read_bridge_case(const std::filesystem::path& file,
                            std::span<const std::string> changes = {},
                            std::string_view scenario = {});

}  // namespace viaduct::bridge
