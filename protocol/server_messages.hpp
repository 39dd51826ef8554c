// What a client may ask of a server. docs/architecture.md gives each conversation.
#pragma once

#include <cstdint>

#include "compute/device.hpp"
#include "compute/sweep.hpp"
#include "protocol/tags.hpp"

namespace viaduct {

/// A resident matrix, by a number that its client chose. Each client has its own numbers.
using Handle = std::int64_t;
constexpr Handle travelling = 0;

/// The message that the sender is ready for what the other has to send.
struct Acknowledge {
  static constexpr Tag tag = Tag::acknowledge;
};

/// The message that opens the conversation for a matrix product.
struct ProductRequest {
  static constexpr Tag tag = Tag::request;
};

/// The message that gives the m, n and k of a product.
struct Dimensions {
  static constexpr Tag tag = Tag::dimensions;
  ProductShape shape;

  void serialize(auto& archive) { archive(shape.m, shape.n, shape.k); }
};

/// The message that says where a, b and c of c = a b + beta c are. A c that travels is not read.
struct Matrices {
  static constexpr Tag tag = Tag::matrices;
  Handle a = travelling, b = travelling, c = travelling;
  double beta = 0;

  void serialize(auto& archive) { archive(a, b, c, beta); }
};

/// A client's message that it will ask for nothing more.
struct Close {
  static constexpr Tag tag = Tag::close;
};

/// The request to reserve, store, fetch or release the first `count` entries of a resident matrix.
template <Tag What>
struct Resident {
  static constexpr Tag tag = What;
  Handle handle = 0;
  std::int64_t count = 0;

  void serialize(auto& archive) { archive(handle, count); }
};
using Reserve = Resident<Tag::reserve>;
using Store = Resident<Tag::store>;
using Fetch = Resident<Tag::fetch>;
using Release = Resident<Tag::release>;  ///< of `travelling`: all of the client's

/// The request to replace a resident symmetric matrix with its factors. The pivots and the
/// status come back.
struct Factorise {
  static constexpr Tag tag = Tag::factorise;
  Handle handle = 0;
  int order = 0;
  bool upper = false;

  void serialize(auto& archive) { archive(handle, order, upper); }
};

/// The request to replace a resident square matrix with a function of it.
template <Tag What>
struct Replace {
  static constexpr Tag tag = What;
  Handle handle = 0;
  int order = 0;

  void serialize(auto& archive) { archive(handle, order); }
};
using Invert = Replace<Tag::invert>;  ///< one that is singular is a failure
using Exponentiate = Replace<Tag::exponentiate>;

/// The request for the peaks of a batch of crossings with vehicle-bridge interaction.
struct InteractionRequest {
  static constexpr Tag tag = Tag::ride;
  InteractionBatch ride;

  void serialize(auto& archive) { archive(ride); }
};

/// The request for the peaks of a sweep's crossings by moving loads.
struct SweepRequest {
  static constexpr Tag tag = Tag::sweep;
  Sweep sweep;

  void serialize(auto& archive) { archive(sweep); }
};

}  // namespace viaduct
