// The modes of decks whose matrices are solved sparsely: plates, and users' matrices.
#pragma once

#include <map>
#include <optional>

#include "bridge/decks/plate.hpp"
#include "bridge/decks/readings.hpp"
#include "bridge/decks/sparse_system.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Modes are sought in rounds that double, until the code's cut-off is passed. This is the next.
constexpr int next_mode_count(int count) { return count == 0 ? 8 : 2 * count; }

/// One plate's modes, solved as far as they are asked for. No answer depends on earlier questions.
/// The study and the structure must outlive it.
class PlateSolver {
 public:
  PlateSolver(const Study& study, const Structure& structure);

  /// At least so many.
  ModeList list(int count);
  ModalModel model(int count, const Readout& readout);

 private:
  /// A mesh, and its factorised matrices.
  struct Meshed {
    Meshed(const Study& study, const Structure& structure, double highest_frequency);

    PlateDivision division;
    Mesh mesh;
    SparseSystem system;
  };

  const Eigenmodes& at_least(int count);

  const Study* study_;
  const Structure* structure_;
  Meshed first_;  // which bounds the frequencies from above
  std::map<int, Eigenmodes> rounds_;
};

}  // namespace viaduct::bridge
