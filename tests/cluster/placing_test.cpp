// Which hosts a job takes, and where its ranks go.
#include <fmt/core.h>
#include <catch2/catch.hpp>

#include <numeric>
#include <random>
#include <set>

#include "cluster/host_file.hpp"
#include "cluster/job_script.hpp"
#include "cluster/rank_table.hpp"
#include "cluster/slurm.hpp"
#include "tests/support/scratch.hpp"

using namespace viaduct;
using Catch::Matchers::Contains;

namespace {

std::string hosts_in(const std::string& text) {
  Scratch scratch;
  std::string found;
  for (const Host& host : read_host_file(scratch.write("hosts", text)))
    found += fmt::format("{} {} {}; ", host.name, host.cores.value_or(-1), host.gpus.value_or(-1));
  return found;
}

HostResources resources(const std::string& name, int cores, int gpus) {
  return {name, cores, gpus, "", {}};
}

/// With the default number of workers.
RankTable rank_table_of(HostLayout& host_layout, int servers) {
  deal_servers(servers, host_layout);
  deal_workers(default_workers(host_layout, 1'000'000), host_layout);
  RankTable rank_table(1);
  for (const HostResources& own : host_layout) {
    RankInfo rank_info;
    rank_info.allowed.resize(rank_info.given = own.cores);
    std::iota(rank_info.allowed.begin(), rank_info.allowed.end(), 0);
    rank_table.insert(rank_table.end(), own.workers + own.servers, rank_info);
  }
  place_in_order(read_host_layout(layout_text(host_layout)), rank_table);
  return rank_table;
}

}  // namespace

TEST_CASE("a host file reads the same in each of the usual spellings") {
  const std::string text =
      GENERATE(as<std::string>(), "a:2\nb:3 gpus=1\n", "a slots=2\nb slots=3 max_slots=9 gpus=1",
               "\uFEFF# ours\r\n\r\na 2\r\nb\tSLOTS = 3, GPUs = 1 # the new one\r\n",
               "a\nb\nb gpus=1\nA\nb\n", "a;2\rb;3;gpus=1\r");
  CHECK(hosts_in(text) == "a 2 -1; b 3 1; ");
  CHECK(hosts_in("a\n") == "a -1 -1; ");
}

TEST_CASE("a fault in a host file names its line") {
  const std::string line = GENERATE(as<std::string>(), "b:0", "b:two", "b 2 3", "b gpus=-1",
                                    "-oProxyCommand=x", "$(b)", "b:99999999999");
  CHECK_THROWS_WITH(hosts_in("a\n" + line), Contains("hosts:2: ") && Contains("node7:16"));
  CHECK_THROWS_WITH(hosts_in("# none\n"), Contains("names no host"));
}

TEST_CASE("SLURM's counts and time limits are read as its manual has them") {
  CHECK(expand_counts("72(x2),36") == std::vector{72, 72, 36});
  CHECK_THROWS_WITH(expand_counts("many"), Contains("SLURM_JOB_CPUS_PER_NODE"));
  CHECK(parse_time_limit("90") == 5400);
  CHECK(parse_time_limit("1:30:05") == 5405);
  CHECK(parse_time_limit("2-01:00:00") == 176'400);
  for (const char* text : {"1:30", "", "1h", "0", "1::", "99999999999"})
    CHECK_THROWS_WITH(parse_time_limit(text), Contains("H:MM:SS"));
}

TEST_CASE("servers go where the GPUs are, and a host without one shares the least loaded") {
  HostLayout host_layout{resources("plain", 8, 0), resources("two", 6, 2), resources("one", 7, 1)};
  const RankTable rank_table = rank_table_of(host_layout, 3);
  CHECK(layout_text(host_layout) == "plain 8 0 8 0 - two 6 2 4 2 - one 7 1 6 1 - ");
  std::string servers;
  for (const RankInfo& rank_info : rank_table) {
    if (rank_info.role == Role::server)
      servers += fmt::format("{} {} {}; ", rank_info.host, rank_info.device, rank_info.clients);
  }
  CHECK(servers == "two 0 6; two 1 6; one 0 6; ");
}

TEST_CASE("on any hosts, workers have cores of their own and the nearest server") {
  std::mt19937 random(GENERATE(range(0, 100)));
  const auto draw = [&](int least, int most) {
    return least + static_cast<int>(random() % (most - least + 1));
  };
  HostLayout host_layout;
  for (int i = draw(1, 6); i > 0; --i)
    host_layout.push_back(
        resources(fmt::format("host{}", i), draw(4, 24), draw(0, 1) * draw(1, 3)));
  const int gpus = total(host_layout, &HostResources::gpus);
  const RankTable rank_table = rank_table_of(host_layout, gpus);
  for (const HostResources& own : host_layout) {
    CHECK(own.servers == own.gpus);
    CHECK(own.workers + own.servers <= own.cores);
    std::multiset<int> cores;
    for (const RankInfo& rank_info : rank_table) {
      if (rank_info.role != Role::worker || rank_info.host != own.name) continue;
      cores.insert(rank_info.pinned.begin(), rank_info.pinned.end());
      REQUIRE(rank_info.server.has_value() == (gpus > 0));
      if (own.gpus > 0) CHECK(rank_table[*rank_info.server].host == own.name);
    }
    CHECK(std::ssize(cores) == own.cores);
    CHECK(std::ssize(std::set(cores.begin(), cores.end())) == own.cores);
  }
}
