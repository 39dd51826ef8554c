// What a run has to report.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/case.hpp"
#include "railway/appraisal.hpp"
#include "railway/findings.hpp"
#include "railway/history.hpp"
#include "simulation/reliability_study.hpp"

namespace viaduct {

/// All that a case may write, with the summary last.
constexpr auto result_files = std::to_array<std::string_view>(
    {"crossings.csv",     "samples.csv",     "envelope.csv",  "effects.csv",
     "along_deck.csv",    "resonances.csv",  "history.csv",   "modes.csv",
     "shapes.csv",        "shapes_2.csv",    "profile.csv",   "failures.csv",
     "ranking.csv",       "result.npy",      "pivots.npy",    "details.npy",
     "model.safetensors", "predictions.npy", "confusion.csv", "timings.csv",
     "dmrs.csv",          "dmr_samples.csv", "dmrs.bed",      "difference.bedGraph",
     "reliability.csv",   "sensitivity.csv", "remedies.csv",  "report.html",
     "summary.json"});

struct RunFacts {
  struct Server {
    std::string host, device, name;
  };

  struct Rank {
    std::string name, host;
    std::vector<int> cores;
    std::string server;  ///< a worker's, if it has one
    std::int64_t tasks = 0;
    double computing = 0, waiting = 0, moving = 0;
  };

  std::string_view version;
  std::string fingerprint;
  bool spawned = false, sweep_on_servers = false;
  int workers = 0;
  std::vector<Server> servers;
  int idle_servers = 0;      ///< that the case asked nothing of
  bool may_offload = false;  ///< the study has dense products, and a server to send them to
  std::optional<std::int64_t> offload_threshold;
  std::int64_t offloaded_products = 0, offloaded_factorisations = 0;
  std::int64_t handed_back = 0, resumed_crossings = 0, checkpoints = 0;
  double seconds = 0;
  std::vector<Rank> ranks;
};

struct BridgeOutcome {
  RunFacts run;
  Findings findings;
  Envelope envelope;
  Appraisal appraisal;
  History history;                 ///< of the crossing with the largest acceleration
  std::vector<double> history_hz;  ///< the frequencies of that bridge
  Reliability reliability;
};

struct RankedBridge {
  const LineBridge* bridge;
  Appraisal appraisal;
};

struct LineOutcome {
  RunFacts run;
  std::vector<RankedBridge> ranking;  ///< by falling utilisation

  [[nodiscard]] std::int64_t crossings() const;
  [[nodiscard]] std::int64_t count(Verdict verdict) const;
  /// It fails if any bridge does, and passes only if all do.
  [[nodiscard]] Verdict verdict() const;
  /// That of the bridge with the lowest.
  [[nodiscard]] std::optional<double> passing_kmh() const;
};

/// The largest of a study that has plain peaks.
struct Plain {
  float displacement = 0, acceleration = 0;
};
Plain plain_peaks(const Envelope& envelope);

/// With nothing random the one bridge is the whole truth, and the interval is a point.
Exceedance exceedance_of(const Study& study, const Reliability& found);

}  // namespace viaduct
