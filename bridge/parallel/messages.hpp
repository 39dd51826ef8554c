// What the master and the workers say of bridges.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <cereal/types/set.hpp>

#include "bridge/checks/envelope.hpp"
#include "bridge/line/bridge_record.hpp"
#include "bridge/model/history.hpp"
#include "bridge/model/modal_model.hpp"
#include "bridge/model/study.hpp"
#include "bridge/output/stored_names.hpp"
#include "bridge/solvers/full_crossings.hpp"
#include "bridge/study/task_report.hpp"
#include "protocol/tags.hpp"

namespace viaduct::bridge {

/// The message that carries a user's solver to a worker on another host.
struct Library {
  static constexpr Tag tag = Tag::library;
  std::string path, bytes;

  void serialize(auto& archive) { archive(path, bytes); }
};

/// The sizes from which a server multiplies matrices faster than its worker.
/// Products with m n k >= threshold^3 go to a server. Those whose matrices can stay there pay
/// only for a few messages, and so gain from a lower order.
struct Thresholds {
  std::int64_t travelling = 0, resident = 0;

  void serialize(auto& archive) { archive(travelling, resident); }
};

/// Asks a worker from what size its server multiplies faster than it does.
struct Calibrate {
  static constexpr Tag tag = Tag::calibrate;
  int largest_order = 0;
  int blas_threads = 1;
  int clients = 1;  ///< that will use the server at once

  void serialize(auto& archive) { archive(largest_order, blas_threads, clients); }
};

/// A worker's answer to `Calibrate`: the sizes from which its server is faster.
struct MeasuredThresholds {
  static constexpr Tag tag = Tag::calibration;
  std::optional<Thresholds> thresholds;  ///< absent: never

  void serialize(auto& archive) { archive(thresholds); }
};

/// Where a study's work is done. None of it changes a result by more than rounding.
struct Placement {
  bool sweep_on_servers = false;
  std::optional<Thresholds> offload;  ///< absent: nothing is offloaded
  int blas_threads = 1;

  void serialize(auto& archive) { archive(sweep_on_servers, offload, blas_threads); }
};

/// The message that gives a worker a study, before any of its tasks.
struct StartStudy {
  static constexpr Tag tag = Tag::start_study;
  Study study;
  ModalModel mean;  ///< so that no worker solves it again, or needs its files
  Placement placement;
  WantedRows rows;

  void serialize(auto& archive) { archive(study, mean, placement, rows); }
};

/// The message that gives a worker one task.
struct TaskOrder {
  static constexpr Tag tag = Tag::task;
  Task task;

  void serialize(auto& archive) { archive(task); }
};

/// The message with a task's report, which is also the worker's request for its next task.
struct TaskDone {
  static constexpr Tag tag = Tag::task_done;
  TaskReport report;

  void serialize(auto& archive) { archive(report); }
};

/// The message that asks a worker to simulate some reliability trials.
struct Try {
  static constexpr Tag tag = Tag::try_out;
  std::vector<Trial> trials;
  LimitStateOptions terms;

  void serialize(auto& archive) { archive(trials, terms); }
};

/// A worker's answer to `Try`: the results of its trials.
struct Tried : TrialResults {
  static constexpr Tag tag = Tag::tried;
};

/// The message that gives a worker some crossings of a task that the master leads.
struct Solve : FullCrossings {
  static constexpr Tag tag = Tag::solve_crossings;
};

/// A worker's answer to `Solve`.
struct Solved : FullPeaks {
  static constexpr Tag tag = Tag::crossings_solved;
};

/// Asks for a crossing's history by the direct method, which may need a worker's server.
struct Replay {
  static constexpr Tag tag = Tag::replay;
  Crossing crossing;
  Properties properties;

  void serialize(auto& archive) { archive(crossing, properties); }
};

/// A worker's answer to `Replay`: the crossing's history.
struct Replayed {
  static constexpr Tag tag = Tag::replayed;
  History history;

  void serialize(auto& archive) { archive(history); }
};

/// Asks for the envelope of the tasks that were sent before it. A worker then starts a new one.
struct Collect {
  static constexpr Tag tag = Tag::collect;
};

/// The message with the envelope of a worker and all below it in the tree, sent to its parent.
struct Share {
  static constexpr Tag tag = Tag::share;
  Envelope envelope;

  void serialize(auto& archive) { archive(envelope); }
};

/// The message that gives a worker some bridges of a line, to study each from start to end.
struct Appraise {
  static constexpr Tag tag = Tag::appraise;
  std::vector<LineBridge> bridges;
  bool sweep_on_servers = false;

  void serialize(auto& archive) { archive(bridges, sweep_on_servers); }
};

/// A worker's answer to `Appraise`: what it concluded of each bridge.
struct Appraised {
  static constexpr Tag tag = Tag::appraised;
  std::vector<BridgeRecord> records;

  void serialize(auto& archive) { archive(records); }
};

}  // namespace viaduct::bridge
