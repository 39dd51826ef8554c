// The master's view of the other ranks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/report/run_facts.hpp"
#include "master/options.hpp"
#include "protocol/heartbeat.hpp"
#include "protocol/pool_messages.hpp"
#include "protocol/world.hpp"

namespace viaduct {

/// The workers and servers of a job, as the master directs them from one case to the next.
class RankPool {
 public:
  /// Gives each rank its role, and waits until all are ready.
  RankPool(const World& world, RankTable rank_table, const Options& options, bool spawned);

  [[nodiscard]] const RankTable& rank_table() const { return rank_table_; }
  [[nodiscard]] const std::vector<int>& workers() const { return workers_; }
  [[nodiscard]] const std::vector<int>& servers() const { return servers_; }
  /// The servers'.
  [[nodiscard]] const std::vector<DeviceInfo>& devices() const { return devices_; }
  [[nodiscard]] const Link& link() const { return link_; }
  [[nodiscard]] bool has_gpus() const;
  /// How many workers send their shares to the master. The others' are summed on the way.
  [[nodiscard]] int branches() const;
  /// What a summary says of the ranks before they have worked.
  [[nodiscard]] RunFacts facts() const;

  /// To a rank, or to a list of them.
  template <class Message>
  void send(const auto& ranks, const Message& message) const {
    link_.send(ranks, message);
  }

  /// To each of some ranks its own.
  template <class Message>
  void send_each(std::span<const int> ranks, const std::vector<Message>& messages) const {
    link_.send_each(ranks, messages);
  }

  /// For a message from any rank. It waits a moment, unless the caller has other work.
  [[nodiscard]] std::optional<Arrival> listen(bool waits = true);

  /// Throws if the rank has sent a failure in its place.
  template <class Message>
  [[nodiscard]] Message read(const Arrival& arrival) const {
    return link_.read<Message>(arrival);
  }

  /// For when one rank alone has been asked. A signal ends the wait, as Stopped.
  template <class Message>
  [[nodiscard]] Message receive() {
    return read<Message>(wait());
  }

  void open_case();
  /// Adds the ranks' statistics to the facts.
  void close_case(RunFacts& facts);
  /// Drops a case that is not done. False if some rank is still busy after that long.
  [[nodiscard]] bool abandon_case(double patience_seconds);

  /// With no case open.
  void dismiss() const;

 private:
  [[nodiscard]] Assignment assignment_of(int rank, const Options& options) const;
  [[nodiscard]] Arrival wait();
  [[nodiscard]] std::optional<std::vector<RankStatistics>> gather_statistics(
      double patience_seconds);

  Link link_;
  RankTable rank_table_;
  std::vector<int> workers_, servers_;
  std::vector<DeviceInfo> devices_;
  bool spawned_, case_is_open_ = false;
  Backoff backoff_;
  std::optional<Heartbeat> heartbeat_;
};

}  // namespace viaduct
