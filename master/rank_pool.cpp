// The master's view of the other ranks.
#include "master/rank_pool.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/stop.hpp"
#include "formats/report/wording.hpp"
#include "master/rank_startup.hpp"
#include "protocol/server_messages.hpp"

namespace viaduct {
namespace {

constexpr int fan_out = 8;  // of the tree of workers
constexpr double moment_seconds = 0.02;

}  // namespace

RankPool::RankPool(const World& world, RankTable rank_table, const Options& options, bool spawned)
    : link_(world.link()), rank_table_(std::move(rank_table)), spawned_(spawned) {
  for (int rank = 1; rank < std::ssize(rank_table_); ++rank)
    (rank_table_[rank].role == Role::worker ? workers_ : servers_).push_back(rank);
  spdlog::info("{} {} and {}", spawned ? "spawned" : "started with",
               counted(std::ssize(workers_), "worker"), counted(std::ssize(servers_), "server"));
  for (int rank = 1; rank < std::ssize(rank_table_); ++rank)
    send(rank, assignment_of(rank, options));
  heartbeat_ = watch_neighbour(world, assignment_of(master_rank, options));
  for (const int rank : workers_) std::ignore = link_.receive<Ready>(rank);
  for (const int rank : servers_) devices_.push_back(link_.receive<Ready>(rank).device);
}

bool RankPool::has_gpus() const {
  return !devices_.empty() && std::ranges::all_of(devices_, &DeviceInfo::is_gpu);
}

int RankPool::branches() const { return std::min(fan_out, static_cast<int>(workers_.size())); }

RunFacts RankPool::facts() const {
  RunFacts facts;
  facts.spawned = spawned_;
  facts.workers = static_cast<int>(workers_.size());
  for (auto device = devices_.begin(); const int rank : servers_) {
    facts.servers.push_back({rank_table_[rank].host, device->kind, device->name});
    ++device;
  }
  return facts;
}

std::optional<Arrival> RankPool::listen(bool waits) {
  const auto arrival = link_.wait(Link::anyone, backoff_, waits ? moment_seconds : 0);
  if (arrival) backoff_ = {};
  return arrival;
}

void RankPool::open_case() {
  std::ignore = RankTimers::own().take();
  backoff_ = {};
  case_is_open_ = true;
  send(servers_, OpenCase{});
  send(workers_, OpenCase{});
}

void RankPool::close_case(RunFacts& facts) {
  const std::vector<RankStatistics> accounts =
      *gather_statistics(std::numeric_limits<double>::infinity());
  for (auto rank_info = rank_table_.begin(); const RankStatistics& statistics : accounts) {
    const auto [computing, waiting, moving] = statistics.timings;
    facts.ranks.push_back({rank_info->name(), rank_info->host, rank_info->pinned,
                           rank_info->server ? rank_table_[*rank_info->server].name() : "",
                           statistics.tasks, computing, waiting, moving});
    facts.ranks.front().tasks += statistics.tasks;
    facts.offloaded_products += statistics.products;
    facts.offloaded_factorisations += statistics.factorisations;
    if (rank_info->role == Role::server && statistics.requests == 0) ++facts.idle_servers;
    facts.handed_back += statistics.handed_back;
    ++rank_info;
  }
}

bool RankPool::abandon_case(double patience_seconds) {
  return !case_is_open_ || gather_statistics(patience_seconds);
}

void RankPool::dismiss() const {
  send(workers_, Close{});
  send(servers_, Close{});
}

Assignment RankPool::assignment_of(int rank, const Options& options) const {
  const RankInfo& rank_info = rank_table_[rank];
  const RankInfo& before = rank_table_[(rank + rank_table_.size() - 1) % rank_table_.size()];
  Assignment assignment{.rank_info = rank_info,
                        .device = options.device,
                        .precision = options.precision,
                        .folder = std::filesystem::current_path(),
                        .children = {},
                        .watched = fmt::format("{} on {}", before.name(), before.host),
                        .patience_seconds = options.rank_timeout_seconds,
                        .verbose = spdlog::should_log(spdlog::level::info)};
  if (rank_info.role != Role::worker) return assignment;
  if (rank_info.number >= fan_out) assignment.parent = workers_[rank_info.number / fan_out - 1];
  const auto at = [&](int number) {
    return workers_.begin() + std::min<std::ptrdiff_t>(number, std::ssize(workers_));
  };
  assignment.children.assign(at((rank_info.number + 1) * fan_out),
                             at((rank_info.number + 2) * fan_out));
  return assignment;
}

Arrival RankPool::wait() {
  while (!stop_requested()) {
    if (const auto arrival = listen()) return *arrival;
  }
  throw Stopped("stopped; go on with --resume");
}

// Workers go first, since a server works for them to the end. Their unread messages are dropped.
std::optional<std::vector<RankStatistics>> RankPool::gather_statistics(double patience_seconds) {
  std::vector<RankStatistics> accounts(rank_table_.size());
  accounts.front().timings = RankTimers::own().take();
  const Stopwatch waited;
  backoff_ = {};
  for (const std::vector<int>& ranks : {workers_, servers_}) {
    send(ranks, CloseCase{});
    for (std::size_t owed = ranks.size(); owed > 0;) {
      if (waited.seconds() > patience_seconds) return std::nullopt;
      const auto arrival = listen();
      if (arrival && arrival->tag == RankStatistics::tag) {
        accounts[arrival->from] = read<RankStatistics>(*arrival);
        --owed;
      } else if (arrival) {
        link_.discard(*arrival);
      }
    }
  }
  case_is_open_ = false;
  return accounts;
}

}  // namespace viaduct
