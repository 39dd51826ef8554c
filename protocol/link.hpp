// Typed, tagged messages over one MPI communicator. Sizes are 64-bit throughout.
#pragma once

#include <mpi.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <sstream>
#include <string>

#include "base/stopwatch.hpp"
#include "protocol/rank_timers.hpp"
#include "protocol/tags.hpp"

namespace viaduct {

/// A message that has arrived and is not yet received.
struct Arrival {
  int from = 0;
  Tag tag{};
  std::size_t bytes = 0;
};

/// How long to sleep between looks for a message. MPI's own wait spins, and so takes a core from
/// a rank that has work. A pause of an eighth of the wait so far delays an answer by no more.
class Backoff {
 public:
  [[nodiscard]] std::chrono::microseconds pause() const;

 private:
  Stopwatch waited_;
};

/// A large message needs the help of both sides, so this does not sleep; but it yields, since
/// the other side may need this core.
void help_until_done(MPI_Request request);

/// A guard that makes its thread nap where it would yield. To yield to a busy worker costs a whole
/// slice of time, for which all the others would wait.
struct Urgency {
  Urgency();
  Urgency(const Urgency&) = delete;
  Urgency& operator=(const Urgency&) = delete;
  ~Urgency();
};

/// The error that another rank has reported in place of its answer, unless that was bad input.
class RankFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A channel for typed messages over one MPI communicator.
/// A message is a struct with a static `tag` and a `serialize`. Any receive throws when the rank
/// that it waits for reports a failure instead: a RankFailure, or an InputError.
class Link {
 public:
  static constexpr int anyone = MPI_ANY_SOURCE;

  explicit Link(MPI_Comm communicator, MPI_Comm for_teams = MPI_COMM_NULL)
      : communicator_(communicator), for_teams_(for_teams) {}

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  /// The same ranks, of which some may form a team. Open MPI does that by plain messages, which a
  /// look for anyone's would find on the first communicator.
  [[nodiscard]] MPI_Comm for_teams() const { return for_teams_; }
  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;

  [[nodiscard]] std::optional<Arrival> look(int from) const;
  [[nodiscard]] Arrival wait(int from) const;
  /// Gives up after that long. The backoff may have begun earlier.
  [[nodiscard]] std::optional<Arrival> wait(int from, const Backoff& backoff, double seconds) const;

  template <class Message>
  void send(int to, const Message& message) const {
    send(std::span(&to, 1), message);
  }

  /// To all of them at once.
  template <class Message>
  void send(std::span<const int> ranks, const Message& message) const {
    const RankTimers::Entry moving(&Timings::moving);
    const std::string bytes = bytes_of(message);
    send_bytes(ranks, Message::tag, std::vector(ranks.size(), std::as_bytes(std::span(bytes))));
  }

  /// To each its own, and at once, so that none waits for another to wake.
  template <class Message>
  void send_each(std::span<const int> ranks, const std::vector<Message>& messages) const {
    const RankTimers::Entry moving(&Timings::moving);
    std::vector<std::string> all(messages.size());
    std::vector<Bytes> views(messages.size());
    for (std::size_t i = 0; i < messages.size(); ++i) {
      all[i] = bytes_of(messages[i]);
      views[i] = std::as_bytes(std::span(all[i]));
    }
    send_bytes(ranks, Message::tag, views);
  }

  template <class Message>
  [[nodiscard]] Message receive(int from) const {
    return read<Message>(wait(from));
  }

  template <class Message>
  [[nodiscard]] Message read(const Arrival& arrival) const {
    if (arrival.tag != Message::tag) reject(arrival);
    const RankTimers::Entry moving(&Timings::moving);
    std::istringstream bytes(read_text(arrival));
    Message message;
    cereal::BinaryInputArchive{bytes}(message);
    return message;
  }

  void discard(const Arrival& arrival) const { std::ignore = read_text(arrival); }

  /// Receives a message that holds nothing.
  template <class Message>
  void await(int from) const {
    receive_bytes(expect(from, Message::tag), {});
  }

  /// Arrays travel uncopied. The receiver knows their size from an earlier message.
  template <class T>
  void send_array(int to, Tag tag, std::span<T> values) const {
    const RankTimers::Entry moving(&Timings::moving);
    send_bytes({&to, 1}, tag, std::array<Bytes, 1>{std::as_bytes(values)});
  }

  template <class T>
  void receive_array(int from, Tag tag, std::span<T> values) const {
    const Arrival arrival = expect(from, tag);
    const RankTimers::Entry moving(&Timings::moving);
    receive_bytes(arrival, std::as_writable_bytes(values));
  }

  void send_failure(int to, const std::exception& error) const;
  /// Throws the failure that has arrived or, for any other message, that it was not expected.
  [[noreturn]] void reject(const Arrival& arrival) const;

 private:
  using Bytes = std::span<const std::byte>;

  template <class Message>
  static std::string bytes_of(const Message& message) {
    std::ostringstream bytes;
    if constexpr (!std::is_empty_v<Message>) cereal::BinaryOutputArchive{bytes}(message);
    return std::move(bytes).str();
  }

  [[nodiscard]] std::string read_text(const Arrival& arrival) const;
  [[nodiscard]] Arrival expect(int from, Tag tag) const;
  void send_bytes(std::span<const int> ranks, Tag tag, std::span<const Bytes> to_each) const;
  void receive_bytes(const Arrival& arrival, std::span<std::byte> bytes) const;

  MPI_Comm communicator_, for_teams_;
};

}  // namespace viaduct
