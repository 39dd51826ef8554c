// Linear systems on the servers. A matrix that is singular to working precision, or holds NaN or
// infinity, is an InputError.
#pragma once

#include <vector>

#include "algebra/command.hpp"
#include "algebra/distributed.hpp"

namespace viaduct {

/// An LU factorisation, packed in one matrix.
/// L below the diagonal and U on and above it. Row i changed places with row pivots[i], in turn.
struct LuFactors {
  Distributed packed;
  std::vector<int> pivots;
};

LuFactors lu(const Distributed& a);
/// x, where a x = b. Of a triangular matrix, only that triangle is read.
Distributed solve(const Distributed& a, const Distributed& b, Form form);
Distributed inverse(const Distributed& a, Form form);

}  // namespace viaduct
