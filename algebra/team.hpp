// The processes that hold matrices together. All members make the same calls in the same order,
// but for a send and its receive.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace viaduct {

/// A group of processes with collective and point-to-point operations, like an MPI communicator.
class Team {
 public:
  virtual ~Team() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// Those that give the same colour, in their present order.
  [[nodiscard]] virtual std::unique_ptr<Team> split(int colour) const = 0;

  /// Returns once all have called it.
  virtual void meet() const = 0;
  /// Each value becomes the sum of all members'.
  virtual void sum(std::span<double> values) const = 0;
  virtual void sum(std::span<float> values) const = 0;
  virtual void broadcast(std::span<std::byte> bytes, int root) const = 0;
  virtual void send(std::span<const std::byte> bytes, int to) const = 0;
  virtual void receive(std::span<std::byte> bytes, int from) const = 0;

  [[nodiscard]] bool all(bool agrees) const;
  /// Every member's, by rank.
  [[nodiscard]] std::vector<std::string> gather(const std::string& own) const;
};

/// This process alone.
std::unique_ptr<Team> team_of_one();

}  // namespace viaduct
