// The broadcaster when its ring of GPUs fails.
#include <catch2/catch.hpp>

#include <numeric>

#include "algebra/panel_broadcaster.hpp"
#include "algebra/transfer.hpp"
#include "compute/host_stream.hpp"
#include "protocol/mpi_team.hpp"
#include "tests/support/rig.hpp"

using namespace viaduct;

namespace {

/// Its ring works so many times. Then it moves nothing, and only the last member notices.
class BreakingRing : public HostStream {
 public:
  BreakingRing(const Team& team, int working) : team_(&team), working_(working) {}

  std::string ring_identity() override { return std::to_string(team_->rank()); }
  std::string ring_ticket() override { return "ticket"; }
  RingBroadcast join_ring(const std::string& /*ticket*/, int rank, int size) override {
    return [=, this](const View& panel, int root) -> std::optional<std::string> {
      if (working_-- > 0) {
        team_->broadcast({panel.address(), panel.bytes()}, root);
      } else if (rank == size - 1) {
        return "a link is down";
      }
      return std::nullopt;
    };
  }

 private:
  const Team* team_;
  int working_;
};

}  // namespace

TEST_CASE("every panel arrives when the ring fails, at once or later", "[team]") {
  const int working = GENERATE(0, 2);
  std::vector<int> ranks(test_link().size());
  std::iota(ranks.begin(), ranks.end(), 0);
  const auto everyone = team_of(test_link(), ranks);
  BreakingRing stream(*everyone, working);
  PanelBroadcaster broadcaster(everyone->split(0), stream, Transport::nccl);
  REQUIRE(broadcaster.reserve(sizeof(double)));
  for (int turn = 0; turn < 4; ++turn) {
    const int root = turn % everyone->size();
    double sent = everyone->rank() == root ? 10 + turn : 0;
    const View arrived = broadcaster.deliver(View(&sent, {1, 1}), root);
    CHECK(*reinterpret_cast<const double*>(arrived.address()) == 10 + turn);
    CHECK(broadcaster.transport() == (turn < working ? Transport::nccl : Transport::mpi));
  }
  broadcaster.release();
}
