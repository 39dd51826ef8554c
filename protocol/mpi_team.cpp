// Servers as a team. They sleep while they wait for each other, since their own products need the
// cores, and stay awake only while bytes are moving.
#include "protocol/mpi_team.hpp"

#include <limits>
#include <thread>

#include "protocol/byte_count.hpp"

namespace viaduct {
namespace {

void doze_until_done(MPI_Request request) {
  for (const Backoff backoff;; std::this_thread::sleep_for(backoff.pause())) {
    int done = 0;
    for (int look = 0; look < 4 && done == 0; ++look) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return;
    std::this_thread::yield();
  }
}

/// A team of servers over an MPI communicator, which it owns.
class MpiTeam final : public Team {
 public:
  explicit MpiTeam(MPI_Comm owned) : link_(owned) {}
  MpiTeam(const MpiTeam&) = delete;
  MpiTeam& operator=(const MpiTeam&) = delete;
  ~MpiTeam() override {
    MPI_Comm owned = link_.communicator();
    MPI_Comm_free(&owned);
  }

  [[nodiscard]] int rank() const override { return link_.rank(); }
  [[nodiscard]] int size() const override { return link_.size(); }

  [[nodiscard]] std::unique_ptr<Team> split(int colour) const override {
    MPI_Comm part = MPI_COMM_NULL;
    meet();
    MPI_Comm_split(link_.communicator(), colour, rank(), &part);
    return std::make_unique<MpiTeam>(part);
  }

  void meet() const override {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(link_.communicator(), &request);
    doze_until_done(request);
  }

  void sum(std::span<double> values) const override { sum_as(MPI_DOUBLE, values); }
  void sum(std::span<float> values) const override { sum_as(MPI_FLOAT, values); }

  void broadcast(std::span<std::byte> bytes, int root) const override {
    exchange(bytes.size(), [&](MPI_Request* request) {
      const ByteCount size(bytes.size());
      MPI_Ibcast(bytes.data(), size.count(), size.type(), root, link_.communicator(), request);
    });
  }

  void send(std::span<const std::byte> bytes, int to) const override {
    link_.send_array(to, Tag::a, bytes);
  }
  void receive(std::span<std::byte> bytes, int from) const override {
    link_.receive_array(from, Tag::a, bytes);
  }

 private:
  template <class Number>
  void sum_as(MPI_Datatype type, std::span<Number> values) const {
    constexpr std::size_t most = std::numeric_limits<int>::max();
    for (std::size_t first = 0; first < values.size(); first += most) {
      const std::span<Number> part = values.subspan(first, std::min(most, values.size() - first));
      exchange(part.size_bytes(), [&](MPI_Request* request) {
        MPI_Iallreduce(MPI_IN_PLACE, part.data(), static_cast<int>(part.size()), type, MPI_SUM,
                       link_.communicator(), request);
      });
    }
  }

  template <class Start>
  void exchange(std::size_t bytes, const Start& start) const {
    const bool is_short = bytes <= 4096;  // it then leaves without more help
    if (!is_short) meet();
    MPI_Request request = MPI_REQUEST_NULL;
    start(&request);
    is_short ? doze_until_done(request) : help_until_done(request);
  }

  Link link_;
};

}  // namespace

std::unique_ptr<Team> team_of(const Link& link, std::span<const int> ranks) {
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Group members = MPI_GROUP_NULL;
  MPI_Comm made = MPI_COMM_NULL;
  MPI_Comm_group(link.communicator(), &all);
  MPI_Group_incl(all, static_cast<int>(ranks.size()), ranks.data(), &members);
  MPI_Comm_create_group(link.for_teams(), members, 0, &made);
  MPI_Group_free(&members);
  MPI_Group_free(&all);
  return std::make_unique<MpiTeam>(made);
}

}  // namespace viaduct
