// One study on a worker, which goes on alone if its server fails.
#pragma once

#include <optional>

#include "bridge/output/task_rows.hpp"
#include "bridge/parallel/messages.hpp"
#include "bridge/solvers/full_crossings.hpp"
#include "bridge/study/simulator.hpp"
#include "protocol/pool_messages.hpp"
#include "protocol/server_client.hpp"
#include "worker/offload.hpp"

namespace viaduct::bridge {

/// Kernels that ask the server, if there is one, and run here whatever it hands back. The
/// account counts those, and must outlive them.
Kernels kernels_on(const ServerClient* server, RankStatistics& statistics);

/// A worker's state for one study, whose tasks and trials it runs.
/// The server, which may be null, and the account must outlive it.
class Session {
 public:
  Session(StartStudy order, ServerClient* server, RankStatistics& statistics);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { end_offload(); }

  TaskReport run(const Task& task);
  TrialResults run(const Try& request);
  FullPeaks run(const FullCrossings& crossings);
  History replay(const Replay& request);
  /// Of the tasks since it was last taken.
  Envelope take_envelope();

 private:
  template <class Job>
  auto with_or_without_server(const Job& job);
  void end_offload();

  Study study_;
  SharedModel mean_;
  ServerClient* server_;
  RankStatistics* statistics_;
  std::optional<Offload> offload_;
  Simulator simulator_;
  TaskRows rows_;
  Envelope envelope_;  // of the tasks that are known to be sound
};

}  // namespace viaduct::bridge
