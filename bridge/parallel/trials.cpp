// A study's trials on the rank pool.
#include "bridge/parallel/trials.hpp"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "base/stop.hpp"
#include "bridge/study/screening.hpp"
#include "master/learners.hpp"
#include "neural/regression.hpp"

namespace viaduct::bridge {
namespace {

constexpr double piece_seconds = 1;
constexpr double max_piece_crossings = 1e6;
constexpr double max_screened_trials = 1e4;

/// In single precision, which hides how another host's library rounds.
std::uint64_t question_of(std::span<const Trial> trials, const LimitStateOptions& terms) {
  Digest digest;
  for (const double power : terms.powers) digest.add(fmt::format("^{:.3g}", power));
  if (terms.only_counts) digest.add("count");
  if (const auto& retrofit = terms.retrofit)
    digest.add(fmt::format("{} {}", static_cast<int>(retrofit->remedy), retrofit->percent));
  for (const auto& [normals, noise] : trials) {
    const std::vector<float> rounded(normals.begin(), normals.end());
    digest.add({reinterpret_cast<const char*>(rounded.data()), rounded.size() * sizeof(float)});
    digest.add(std::to_string(noise));
  }
  return digest.value();
}

/// A GPU is fastest with a whole batch, so one worker feeds each.
std::vector<int> trial_workers(const RankPool& pool, bool for_gpus) {
  std::vector<int> workers = pool.workers();
  std::set<std::optional<int>> servers;
  if (for_gpus)
    std::erase_if(workers,
                  [&](int rank) { return !servers.insert(pool.rank_table()[rank].server).second; });
  return workers;
}

}  // namespace

Trials::Trials(const BridgeCase& input, bool for_gpus, const StudyState& state, CaseRun& run)
    : study_(&input.study),
      state_(&state),
      run_(&run),
      workers_(trial_workers(run.pool, for_gpus)),
      max_piece_size_(can_screen(*study_)
                          ? max_screened_trials
                          : max_piece_crossings /
                                static_cast<double>(study_->crossings_per_sample())),
      logbook_name_(state.scenario == 0 ? "trials" : fmt::format("trials.{}", state.scenario)),
      logbook_(run.folder.staged(logbook_name_), std::ios::binary) {
  piece_size_ = for_gpus ? max_piece_size_ : 1;
  progress_.total = study_->reliability_options.expected_trials(study_->variables.size());
}

Regression Trials::fit(const std::vector<Normals>& points, const std::vector<double>& values,
                       std::uint64_t seed) {
  const std::uint64_t question =
      Digest().add(fmt::format("{} {}", seed, fmt::join(values, " "))).value();
  if (auto known = recall<Regression>(question)) return *known;
  Regression fitted(points, values, seed, [this](const TrainingProblem& problem) {
    return open_learner(problem, *run_, DeviceCount::one).learner;
  });
  note(question, fitted);
  keep_up(false);
  return fitted;
}

template <class Entry>
std::optional<Entry> Trials::recall(std::uint64_t question) {
  while (logbook_.peek() != EOF) {
    std::uint64_t answered = 0;
    std::string answer;
    cereal::PortableBinaryInputArchive{logbook_}(answered, answer);
    if (answered != question) continue;
    std::istringstream bytes(std::move(answer));
    Entry entry;
    cereal::PortableBinaryInputArchive{bytes}(entry);
    return entry;
  }
  logbook_.close();  // before it grows
  return std::nullopt;
}

void Trials::note(std::uint64_t question, const auto& entry) {
  std::ostringstream answer;
  std::ostringstream bytes;
  cereal::PortableBinaryOutputArchive{answer}(entry);
  cereal::PortableBinaryOutputArchive{bytes}(question, std::move(answer).str());
  run_->folder.append(logbook_name_, bytes.view());
}

void Trials::keep_up(bool is_waiting) {
  progress_.done = count();
  progress_.total = std::max(progress_.total, count() + count() / 10 + 1);
  progress_.seconds = watch_.seconds();
  if (!stop_requested()) stopping_ = {};
  const bool stops = stop_requested() && (!is_waiting || stopping_.seconds() > stopping_seconds);
  if (stops || run_->checkpoints.due()) run_->checkpoints.save(*state_, run_->folder.marks());
  if (stops) run_->stop(progress_);
  run_->show(progress_);
}

std::vector<Response> Trials::respond(std::span<const Trial> trials,
                                      const LimitStateOptions& terms) {
  const std::uint64_t question = question_of(trials, terms);
  std::vector<Response> responses;
  while (responses.size() < trials.size()) {
    const auto known = recall<Tried>(question + responses.size());
    if (!known) break;
    take(*known, responses);
    progress_.resumed = count();
    run_->facts.resumed_crossings += std::ssize(known->responses) * study_->crossings_per_sample();
  }
  simulate(trials, terms, question, responses);
  return responses;
}

// Pieces are as large as lets every worker have one, and last about a second at most.
void Trials::simulate(std::span<const Trial> trials, const LimitStateOptions& terms,
                      std::uint64_t question, std::vector<Response>& responses) {
  struct Piece {
    int worker;
    Stopwatch age;
    std::optional<Tried> answer;
  };
  const Urgency urgency;
  std::deque<Piece> pieces;
  std::deque<int> idle(workers_.begin(), workers_.end());
  auto left = trials.subspan(responses.size());
  const std::size_t share = (left.size() + idle.size() - 1) / idle.size();
  while (!left.empty() || !pieces.empty()) {
    std::vector<int> chosen;
    std::vector<Try> orders;
    for (; !left.empty() && !idle.empty() && !stop_requested(); idle.pop_front()) {
      const auto own =
          left.first(std::min({left.size(), share, static_cast<std::size_t>(piece_size_)}));
      chosen.push_back(idle.front());
      orders.push_back({{own.begin(), own.end()}, terms});
      pieces.push_back({idle.front(), {}, {}});
      left = left.subspan(own.size());
    }
    if (!chosen.empty()) run_->pool.send_each(chosen, orders);
    if (const auto arrival = run_->pool.listen()) {
      auto tried = run_->pool.read<Tried>(*arrival);
      Piece& piece = *std::ranges::find_if(
          pieces, [&](const Piece& one) { return one.worker == arrival->from && !one.answer; });
      const double growth = std::min(8.0, piece_seconds / piece.age.seconds());
      piece_size_ =
          std::max(piece_size_, std::min(growth * tried.responses.size(), max_piece_size_));
      piece.answer = std::move(tried);
      idle.push_back(arrival->from);
    }
    for (; !pieces.empty() && pieces.front().answer; pieces.pop_front()) {
      note(question + responses.size(), *pieces.front().answer);
      take(*pieces.front().answer, responses);
    }
    keep_up(!pieces.empty());
  }
}

}  // namespace viaduct::bridge
