// Typed, tagged messages over one MPI communicator.
#include "protocol/link.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <thread>
#include <vector>

#include "base/error.hpp"
#include "protocol/byte_count.hpp"

namespace viaduct {
namespace {

/// The message that reports an error in place of an answer.
struct Failure {
  static constexpr Tag tag = Tag::failure;
  bool bad_input = false;
  std::string message;

  void serialize(auto& archive) { archive(bad_input, message); }
};

thread_local bool is_urgent = false;

void give_way() {
  constexpr unsigned looks_between_naps = 1000;
  thread_local unsigned looks = 0;
  if (!is_urgent) return std::this_thread::yield();
  if (++looks % looks_between_naps == 0) std::this_thread::sleep_for(std::chrono::microseconds(1));
}

}  // namespace

Urgency::Urgency() { is_urgent = true; }
Urgency::~Urgency() { is_urgent = false; }

std::chrono::microseconds Backoff::pause() const {
  constexpr double spin = 200;  // a sleep takes longer than this is worth
  constexpr double idle = 2e6;  // as in a service with nothing to do
  const double waited = 1e6 * waited_.seconds();
  const double longest = waited < idle ? 1000 : 5000;
  return std::chrono::microseconds(waited < spin ? 0 : std::lround(std::min(waited / 8, longest)));
}

void help_until_done(MPI_Request request) {
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;)
    give_way();
}

int Link::rank() const {
  int rank = 0;
  MPI_Comm_rank(communicator_, &rank);
  return rank;
}

int Link::size() const {
  int size = 0;
  MPI_Comm_size(communicator_, &size);
  return size;
}

std::optional<Arrival> Link::look(int from) const {
  MPI_Status status;
  int arrived = 0;
  // The first probe may only fetch a message from the network, for the second to find.
  for (int probe = 0; probe < 2 && arrived == 0; ++probe) {
    MPI_Iprobe(from, MPI_ANY_TAG, communicator_, &arrived, &status);
  }
  if (arrived == 0) return std::nullopt;
  MPI_Count bytes = 0;
  MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  return Arrival{status.MPI_SOURCE, static_cast<Tag>(status.MPI_TAG),
                 static_cast<std::size_t>(bytes)};
}

Arrival Link::wait(int from) const {
  return *wait(from, Backoff(), std::numeric_limits<double>::infinity());
}

std::optional<Arrival> Link::wait(int from, const Backoff& backoff, double seconds) const {
  const RankTimers::Entry waiting(&Timings::waiting);
  for (const Stopwatch waited;; std::this_thread::sleep_for(backoff.pause())) {
    const auto arrival = look(from);
    if (arrival || waited.seconds() > seconds) return arrival;
    give_way();
  }
}

void Link::send_failure(int to, const std::exception& error) const {
  send(to, Failure{exit_status(error) == bad_input_status, error.what()});
}

void Link::reject(const Arrival& arrival) const {
  if (arrival.tag != Failure::tag) {
    throw std::runtime_error(fmt::format("rank {} sent an unexpected message, with tag {}",
                                         arrival.from, static_cast<int>(arrival.tag)));
  }
  const auto failure = read<Failure>(arrival);
  if (failure.bad_input) throw InputError("{}", failure.message);
  throw RankFailure(failure.message);
}

Arrival Link::expect(int from, Tag tag) const {
  const Arrival arrival = wait(from);
  if (arrival.tag != tag) reject(arrival);
  return arrival;
}

std::string Link::read_text(const Arrival& arrival) const {
  std::string text(arrival.bytes, '\0');
  receive_bytes(arrival, std::as_writable_bytes(std::span(text)));
  return text;
}

void Link::send_bytes(std::span<const int> ranks, Tag tag, std::span<const Bytes> to_each) const {
  std::vector<MPI_Request> requests(ranks.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    const ByteCount size(to_each[i].size());
    MPI_Isend(to_each[i].data(), size.count(), size.type(), ranks[i], static_cast<int>(tag),
              communicator_, &requests[i]);
  }
  for (MPI_Request request : requests) help_until_done(request);
}

void Link::receive_bytes(const Arrival& arrival, std::span<std::byte> bytes) const {
  if (arrival.bytes != bytes.size()) {
    throw std::runtime_error(fmt::format("rank {} sent {} bytes where {} were expected",
                                         arrival.from, arrival.bytes, bytes.size()));
  }
  MPI_Request request = MPI_REQUEST_NULL;
  const ByteCount size(bytes.size());
  MPI_Irecv(bytes.data(), size.count(), size.type(), arrival.from, static_cast<int>(arrival.tag),
            communicator_, &request);
  help_until_done(request);
}

}  // namespace viaduct
