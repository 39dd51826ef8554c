// A study's trials on the rank pool, and the logbook that lets them be resumed.
#pragma once

#include <fstream>

#include "bridge/input/bridge_case.hpp"
#include "bridge/parallel/messages.hpp"
#include "bridge/parallel/task_loop.hpp"
#include "bridge/study/reliability_study.hpp"

namespace viaduct::bridge {

/// Runs reliability trials on the workers, and logs their answers.
/// The methods of reliability depend on nothing but their seed and the answers that they get. So a
/// checkpoint needs only those answers, which are appended to a file: a resumed run goes through
/// its methods again, reading until the file ends. Each answer is filed under a digest of its
/// question, so a release that asks others only simulates again. The arguments must outlive it.
class Trials : public TrialRunner {
 public:
  /// The state is that of the study's own samples, which are done.
  Trials(const BridgeCase& input, bool for_gpus, const StudyState& state, CaseRun& run);

  std::vector<Response> respond(std::span<const Trial> trials,
                                const LimitStateOptions& terms) override;
  /// Trains on the first server, or else here.
  Regression fit(const std::vector<Normals>& points, const std::vector<double>& values,
                 std::uint64_t seed) override;
  void begin(std::string_view stage) override { progress_.note = stage; }

 private:
  template <class Entry>
  std::optional<Entry> recall(std::uint64_t question);
  void note(std::uint64_t question, const auto& entry);
  void keep_up(bool is_waiting);

  void simulate(std::span<const Trial> trials, const LimitStateOptions& terms,
                std::uint64_t question, std::vector<Response>& responses);

  const Study* study_;
  const StudyState* state_;
  CaseRun* run_;
  std::vector<int> workers_;
  double piece_size_, max_piece_size_;
  std::string logbook_name_;
  std::ifstream logbook_;
  Progress progress_;
  Stopwatch watch_, stopping_;
};

}  // namespace viaduct::bridge
