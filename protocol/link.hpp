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

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <sstream>
#include <string>

#include "base/stopwatch.hpp"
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

/// A message is a struct with a static `tag` and a `serialize`. Any receive throws when the rank
/// that it waits for reports a failure instead: an InputError if that was one.
class Link {
 public:
  static constexpr int anyone = MPI_ANY_SOURCE;

  explicit Link(MPI_Comm communicator) : communicator_(communicator) {}

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;

  [[nodiscard]] std::optional<Arrival> look(int from) const;
  [[nodiscard]] Arrival wait(int from) const;

  template <class Message>
  void send(int to, const Message& message) const {
    std::ostringstream bytes;
    if constexpr (!std::is_empty_v<Message>) cereal::BinaryOutputArchive{bytes}(message);
    send_bytes(to, Message::tag, std::as_bytes(std::span(bytes.view())));
  }

  template <class Message>
  [[nodiscard]] Message receive(int from) const {
    const Arrival arrival = expect(from, Message::tag);
    return read<Message>(arrival);
  }

  /// Receives a message that holds nothing.
  template <class Message>
  void await(int from) const {
    receive_bytes(expect(from, Message::tag), {});
  }

  /// Arrays travel uncopied. The receiver knows their size from an earlier message.
  template <class T>
  void send_array(int to, Tag tag, std::span<T> values) const {
    send_bytes(to, tag, std::as_bytes(values));
  }

  template <class T>
  void receive_array(int from, Tag tag, std::span<T> values) const {
    receive_bytes(expect(from, tag), std::as_writable_bytes(values));
  }

  void send_failure(int to, const std::exception& error) const;
  /// Throws the failure that has arrived or, for any other message, that it was not expected.
  [[noreturn]] void reject(const Arrival& arrival) const;

 private:
  template <class Message>
  [[nodiscard]] Message read(const Arrival& arrival) const {
    std::string text(arrival.bytes, '\0');
    receive_bytes(arrival, std::as_writable_bytes(std::span(text)));
    std::istringstream bytes(std::move(text));
    Message message;
    cereal::BinaryInputArchive{bytes}(message);
    return message;
  }

  [[nodiscard]] Arrival expect(int from, Tag tag) const;
  void send_bytes(int to, Tag tag, std::span<const std::byte> bytes) const;
  void receive_bytes(const Arrival& arrival, std::span<std::byte> bytes) const;

  MPI_Comm communicator_;
};

}  // namespace viaduct
