// The algebra of another process on this host, through a socket. A client's own process then needs
// no MPI, and outlives whatever befalls the servers.
#pragma once

#include "algebra/command.hpp"
#include "base/descriptor.hpp"

namespace viaduct {

/// The error that the process at the other end of the socket has gone.
class Disconnected : public std::runtime_error {
 public:
  Disconnected() : std::runtime_error("the connection is lost") {}
};

/// A socket with a name that the system chose and that is in no folder.
class Listener {
 public:
  Listener();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Waits a moment for a process of this user. Any other is turned away.
  [[nodiscard]] Descriptor accept() const;

 private:
  Descriptor socket_;
  std::string name_;
};

Descriptor connect_to(const std::string& name);

/// A proxy that sends each call through a socket to the algebra of another process.
class RemoteAlgebra final : public Algebra {
 public:
  explicit RemoteAlgebra(Descriptor socket) : socket_(std::move(socket)) {}
  RemoteAlgebra(const RemoteAlgebra&) = delete;
  RemoteAlgebra& operator=(const RemoteAlgebra&) = delete;
  ~RemoteAlgebra() override;

  Answer perform(const Command& command) override;
  void store(MatrixId matrix, const Source& source) override;
  void fetch(MatrixId matrix, const Sink& sink) override;

 private:
  Descriptor socket_;
  pid_t owner_ = getpid();
};

/// Answers a RemoteAlgebra until it has gone, or a signal comes. The algebra must ask for one block
/// at a time.
void answer_remote(const Descriptor& socket, Algebra& algebra);

}  // namespace viaduct
