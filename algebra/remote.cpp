// The algebra of another process on this host.
#include "algebra/remote.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

#include "base/stop.hpp"

namespace viaduct {
namespace {

constexpr int moment_ms = 50;
constexpr socklen_t name_offset = offsetof(sockaddr_un, sun_path) + 1;  // after a zero

/// A client's message over the socket: perform a command, or store or fetch a matrix.
struct Request {
  enum class Kind { perform, store, fetch };

  Kind kind{};
  Command command;  ///< of a store or a fetch, its result is the matrix
  Storage storage;

  void serialize(auto& archive) { archive(kind, command, storage); }
};

/// A message to the client: a block, whose entries then travel either way, or the request's end.
struct Response {
  std::optional<Block> block;
  Outcome outcome;

  void serialize(auto& archive) { archive(block, outcome); }
};

template <class Byte, class Move>
void move_all(std::span<Byte> bytes, const Move& move) {
  while (!bytes.empty()) {
    const ssize_t moved = move(bytes.data(), bytes.size());
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) throw Disconnected();
    bytes = bytes.subspan(moved);
  }
}

void write_bytes(const Descriptor& socket, std::span<const std::byte> bytes) {
  move_all(bytes,
           [&](auto* at, auto size) { return send(socket.number(), at, size, MSG_NOSIGNAL); });
}

void read_bytes(const Descriptor& socket, std::span<std::byte> bytes) {
  move_all(bytes, [&](auto* at, auto size) { return recv(socket.number(), at, size, 0); });
}

template <class Message>
void write_message(const Descriptor& socket, const Message& message) {
  std::ostringstream text;
  cereal::BinaryOutputArchive{text}(message);
  const std::uint64_t size = text.view().size();
  write_bytes(socket, std::as_bytes(std::span(&size, 1)));
  write_bytes(socket, std::as_bytes(std::span(text.view())));
}

template <class Message>
Message read_message(const Descriptor& socket) {
  std::uint64_t size = 0;
  read_bytes(socket, std::as_writable_bytes(std::span(&size, 1)));
  std::string text(size, '\0');
  read_bytes(socket, std::as_writable_bytes(std::span(text)));
  std::istringstream stream(std::move(text));
  Message message;
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

bool is_readable(const Descriptor& socket) {
  pollfd ready{socket.number(), POLLIN, 0};
  return poll(&ready, 1, moment_ms) > 0;
}

Descriptor new_socket() { return Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)); }

using BlockMover = std::function<void(Block, std::span<std::byte>)>;

Answer converse(const Descriptor& socket, const Request& request, const BlockMover& move = {}) {
  write_message(socket, request);
  for (std::vector<std::byte> entries;;) {
    const auto response = read_message<Response>(socket);
    if (!response.block) return response.outcome.get();
    entries.resize(request.storage.shape.of(*response.block).bytes());
    move(*response.block, entries);
  }
}

Answer answer_request(const Descriptor& socket, const Request& request, Algebra& algebra) {
  if (request.kind == Request::Kind::perform) return algebra.perform(request.command);
  const auto announce = [&](Block block) {
    write_message(socket, Response{block, {}});
    return request.storage.shape.of(block).bytes();
  };
  const auto read = [&](Block block, std::byte* to) { read_bytes(socket, {to, announce(block)}); };
  const auto write = [&](Block block, const std::byte* from) {
    write_bytes(socket, {from, announce(block)});
  };
  request.kind == Request::Kind::store
      ? algebra.store(request.command.result, {request.storage, read})
      : algebra.fetch(request.command.result, {request.storage, write});
  return {};
}

}  // namespace

Listener::Listener() : socket_(new_socket()) {
  sockaddr_un address{AF_UNIX, {}};
  auto* any = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(socket_.number(), any, sizeof address.sun_family) != 0 ||
      listen(socket_.number(), 1) != 0 || getsockname(socket_.number(), any, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a socket");
  }
  name_.assign(address.sun_path + 1, size - name_offset);
}

Descriptor Listener::accept() const {
  if (!is_readable(socket_)) return Descriptor();
  Descriptor other(accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC));
  ucred who{};
  socklen_t size = sizeof who;
  const bool known = getsockopt(other.number(), SOL_SOCKET, SO_PEERCRED, &who, &size) == 0;
  return known && who.uid == geteuid() ? std::move(other) : Descriptor();
}

Descriptor connect_to(const std::string& name) {
  Descriptor socket = new_socket();
  sockaddr_un address{AF_UNIX, {}};
  const std::size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  if (connect(socket.number(), reinterpret_cast<sockaddr*>(&address), name_offset + length) != 0)
    throw std::runtime_error("cannot reach the client, which must run on the job's first host");
  return socket;
}

// Closing the socket would not be noticed while a forked child has it too.
RemoteAlgebra::~RemoteAlgebra() {
  if (getpid() == owner_) shutdown(socket_.number(), SHUT_RDWR);
}

Answer RemoteAlgebra::perform(const Command& command) {
  return converse(socket_, {Request::Kind::perform, command, {}});
}

void RemoteAlgebra::store(MatrixId matrix, const Source& source) {
  converse(socket_, {Request::Kind::store, {.result = matrix}, source},
           [&](Block block, std::span<std::byte> entries) {
             source.read(block, entries.data());
             write_bytes(socket_, entries);
           });
}

void RemoteAlgebra::fetch(MatrixId matrix, const Sink& sink) {
  converse(socket_, {Request::Kind::fetch, {.result = matrix}, sink},
           [&](Block block, std::span<std::byte> entries) {
             read_bytes(socket_, entries);
             sink.write(block, entries.data());
           });
}

void answer_remote(const Descriptor& socket, Algebra& algebra) try {
  while (!stop_requested()) {
    if (!is_readable(socket)) continue;
    const auto request = read_message<Request>(socket);
    const Outcome outcome = Outcome::of([&] { return answer_request(socket, request, algebra); });
    write_message(socket, Response{std::nullopt, outcome});
  }
} catch (const Disconnected&) {
  return;
}

}  // namespace viaduct
