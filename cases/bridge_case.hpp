// A case file of kind "bridge", read and checked.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cases/imported_files.hpp"
#include "cases/sample_file.hpp"
#include "railway/study.hpp"
#include "railway/task_report.hpp"
#include "reliability/updating.hpp"
#include "simulation/deck.hpp"

namespace viaduct {

/// How a case comes by the files that it names. Without one, their paths start at the case file.
struct Finder {
  std::function<std::filesystem::path(const std::string& name)> file;
  /// The library to load in place of the case's own, or none if the routine may not run.
  std::function<std::optional<std::filesystem::path>(const std::filesystem::path& library,
                                                     const std::string& routine)>
      solver;
};

/// What every kind of case has.
struct CaseSource {
  std::string name;
  std::vector<std::filesystem::path> files;  ///< the case file, then every file that it reads
  std::string text;                          ///< the case file's
  std::vector<std::string> changes;          ///< the command line's "table.key=value"
  std::vector<std::string> warnings;
  Finder finder;

  /// Every path that a case's text gives must pass through here.
  [[nodiscard]] std::filesystem::path locate(const std::string& written) const {
    if (finder.file) return finder.file(written);
    return files.empty() ? std::filesystem::path(written) : files.front().parent_path() / written;
  }
};

struct Measured {
  Property property{};
  Measurement reading;
  std::string place;
};

struct Spread {
  double mean = 0, sd = 0;
};

struct UpdatedInput {
  std::string name;
  Spread before, after;
};

struct BridgeCase : CaseSource {
  Study study;
  std::optional<DeckType> type;
  std::vector<Train> trains;  ///< as given, before any spread over sleepers
  std::optional<double> sleeper_spacing, line_speed_kmh;
  std::optional<ImportedFiles> imported;
  std::optional<std::filesystem::path> profile_file;
  std::optional<SampleSource> sample_source;
  std::vector<std::pair<std::array<std::string, 2>, double>> correlations;  ///< as given
  std::vector<Measured> measured;
  std::vector<UpdatedInput> updated;  ///< by those, once the mean bridge has been solved
  WantedRows rows;
  Dynamics mean_bridge;  ///< with every property at its mean, once it has been solved
  double solving_seconds = 0;
};

/// Fills in the mean bridge, with its effects. One that cannot stand is an InputError.
void solve_mean_bridge(BridgeCase& bridge_case);

/// Reads and solves one. Any fault is an InputError.
BridgeCase read_bridge_case(const std::filesystem::path& file,
                            std::span<const std::string> changes = {});

}  // namespace viaduct
