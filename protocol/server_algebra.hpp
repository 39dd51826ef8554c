// The master's side of the matrices that servers hold together.
#pragma once

#include <vector>

#include "algebra/partition.hpp"
#include "protocol/algebra_messages.hpp"
#include "protocol/link.hpp"

namespace viaduct {

/// The master's proxy for the matrices that servers hold together.
/// It holds one chunk of a matrix at a time. A signal ends its waits, as Stopped.
class ServerAlgebra final : public Algebra {
 public:
  ServerAlgebra(Link link, CreateProcessGrid grid);

  Answer perform(const Command& command) override;
  void store(MatrixId matrix, const Source& source) override;
  void fetch(MatrixId matrix, const Sink& sink) override;

 private:
  struct Holder {
    int rank;
    Partition partition;
  };

  /// Those that have entries of the block.
  [[nodiscard]] std::vector<Holder> holders_of(Block block) const;
  /// Waits for the answers that are owed, and gives the last. All answers to a command are alike.
  Answer collect();

  Link link_;
  CreateProcessGrid grid_;
  std::size_t owed_ = 0;
};

}  // namespace viaduct
