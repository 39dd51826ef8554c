// A study's trials on the crew, and the logbook that lets them be resumed.
#pragma once

#include <fstream>

#include "master/task_loop.hpp"
#include "protocol/study_messages.hpp"

namespace viaduct {

/// The methods of reliability depend on nothing but their seed and the answers that they get. So a
/// checkpoint needs only those answers, which are appended to a file: a resumed run goes through
/// its methods again, reading until the file ends. Each answer is filed under a digest of its
/// question, so a release that asks others only simulates again. The arguments must outlive it.
class Trials {
 public:
  /// The state is that of the study's own samples, which are done.
  Trials(const BridgeCase& input, bool for_gpus, const StudyState& state, CaseRun& run);

  LimitState limit_state(const Terms& terms = {});
  /// Trains on the first server, or else here.
  Fitter fitter();

  /// What the progress says that it is doing.
  void begin(std::string stage) { progress_.note = std::move(stage); }
  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  template <class Entry>
  std::optional<Entry> recall(std::uint64_t question);
  void note(std::uint64_t question, const auto& entry);
  void keep_up(bool is_waiting);

  std::vector<Response> respond(std::span<const Trial> trials, const Terms& terms);
  void simulate(std::span<const Trial> trials, const Terms& terms, std::uint64_t question,
                std::vector<Response>& responses);
  void take(const Tried& tried, std::vector<Response>& responses);

  const Study* study_;
  const StudyState* state_;
  CaseRun* run_;
  std::vector<int> workers_;
  double piece_size_, most_piece_size_;
  std::ifstream logbook_;
  std::int64_t count_ = 0;
  Progress progress_;
  Stopwatch watch_, stopping_;
  std::vector<std::string> warnings_;
  bool has_flaw_ = false, has_failure_ = false;
};

}  // namespace viaduct
