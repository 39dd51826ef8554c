// One case on the rank pool, whatever its kind: from claiming its folder to committing its results.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "master/case.hpp"
#include "master/checkpoints.hpp"
#include "master/progress_bar.hpp"
#include "master/rank_pool.hpp"

namespace viaduct {

/// Called often while the work goes on. What it throws ends the run.
using ShowProgress = std::function<void(const Progress&)>;

/// The context in which a driver runs one case. The ranks are ready, and the folder is its own.
struct CaseRun {
  const Options& options;
  RankPool& pool;
  OutputFolder& folder;
  Checkpoints& checkpoints;
  const ShowProgress& show;
  RunFacts facts;
  bool passes = true;  ///< unless the case has a verdict, and that is another

  /// Logs the start of the work, once the facts say how much of it was done before.
  void announce(const CaseSource& source, std::string_view work) const;
  /// Completes the facts. `seconds` leave out what was done before the run was resumed.
  RunFacts close(double seconds);
  /// For when a signal has come, and what could be saved has been.
  [[noreturn]] void stop(const Progress& saved) const;
};

/// How long the work in hand is waited for once a signal has come.
constexpr double stopping_seconds = 4;

/// How a case ended: in a few lines, and whether any verdict in them is "passes".
struct CaseResult {
  std::string text;
  bool passes = true;
};

/// The case has been prepared.
CaseResult run_case(const Case& input, const std::string& fingerprint,
                    const std::filesystem::path& folder, const Options& options, RankPool& pool,
                    const ShowProgress& show);

}  // namespace viaduct
