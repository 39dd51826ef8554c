// Answers what a case asks of its bridge's reliability, once the study's own samples are done.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bridge/checks/task_result.hpp"
#include "bridge/decks/deck.hpp"
#include "bridge/study/impossible_bridges.hpp"
#include "bridge/study/surrogate_model.hpp"

namespace viaduct::bridge {

/// Runs a study's trials, in this process or on others, and notes what was odd about them.
class TrialRunner {
 public:
  TrialRunner() = default;
  TrialRunner(const TrialRunner&) = delete;
  TrialRunner& operator=(const TrialRunner&) = delete;
  virtual ~TrialRunner() = default;

  virtual std::vector<Response> respond(std::span<const Trial> trials,
                                        const LimitStateOptions& terms) = 0;
  /// Trains a surrogate's network, here on this process's processor.
  virtual Regression fit(const std::vector<Normals>& points, const std::vector<double>& values,
                         std::uint64_t seed);
  /// Says what the next trials are for.
  virtual void begin(std::string_view /*stage*/) {}

  [[nodiscard]] std::int64_t count() const { return count_; }
  /// What was wrong with the first trial that could not stand. Empty if there was none.
  [[nodiscard]] const std::string& invalid_reason() const { return invalid_reason_; }
  [[nodiscard]] bool has_unsolved() const { return has_unsolved_; }

 protected:
  /// Every answer passes through here.
  void take(const TrialResults& found, std::vector<Response>& responses);

 private:
  std::int64_t count_ = 0;
  std::string invalid_reason_;
  bool has_unsolved_ = false;
};

/// The probability of failure by speed, its causes and its remedies.
struct Reliability {
  RareFailures failures;              ///< by any scheme
  std::int64_t evaluations = 0;       ///< the bridges that were simulated for those
  bool has_unsolved = false;          ///< some of them could not be, and count as failing
  ImpossibleBridges impossible;       ///< which the top of each search's interval includes
  std::vector<Influence> influences;  ///< the largest first
  std::vector<RemedySearch> remedies;
  std::optional<SurrogateModel> surrogate_model;
  std::int64_t trials = 0;  ///< for all of this, beside the study's samples
  std::vector<std::string> warnings;

  /// The highest of the study's speeds that meets its target.
  [[nodiscard]] std::optional<double> target_kmh(const Study& study) const;
};

/// The probability of failure at the highest speed, with one amount of a remedy.
Estimate estimate_with(Retrofit retrofit, const Study& study, TrialRunner& runner);

/// `counted` is that of the study's own samples.
Reliability study_reliability(const Study& study, const BridgeSample& mean,
                              const Fragility& counted, TrialRunner& runner);

}  // namespace viaduct::bridge
