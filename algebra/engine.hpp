// One server's matrices, and the commands that it carries out in step with the others.
#pragma once

#include <map>

#include "algebra/command.hpp"
#include "algebra/distributed.hpp"

namespace viaduct {

/// One server's store of matrices, which carries out commands on them. The grid must outlive it.
class Engine {
 public:
  explicit Engine(ServerGrid& grid) : grid_(&grid) {}

  Answer perform(const Command& command);
  [[nodiscard]] const Distributed& at(MatrixId matrix) const { return matrices_.at(matrix); }

 private:
  ServerGrid* grid_;
  std::map<MatrixId, Distributed> matrices_;
};

}  // namespace viaduct
