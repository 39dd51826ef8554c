// A queue of dense algebra on one device.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/entrywise.hpp"
#include "compute/haar.hpp"
#include "compute/view.hpp"

namespace viaduct {

/// Which kernel multiplies matrices. Only `viaduct bench` has a use for our own two.
enum class ProductKernel { library, naive, tiled };

/// The triangle of a matrix that a substitution reads. `unit_lower` has ones on its diagonal.
enum class Triangle { lower, upper, unit_lower };

/// Memory that another process on the same host may open by its ticket.
struct SharedMemory {
  Memory memory;
  std::string ticket;  ///< empty if the device has no such thing
};

/// Sends packed entries from one member of a ring of GPUs to the same view of every other, and
/// waits for that, though not for ever. Returns the fault, if the ring has failed.
using RingBroadcast = std::function<std::optional<std::string>(const View&, int root)>;

/// A queue of dense algebra on one device. It belongs to one thread at a time. Its work runs in
/// order, and may still be running when a call returns, unless that gives something back. No view
/// may be empty, and a result's must be stored by columns unless it is an expression's.
///
/// All streams of a device share its memory, but another's must have waited before it is freed.
class Stream {
 public:
  virtual ~Stream() = default;

  /// These throw std::bad_alloc. Pinned memory is the host's, and travels fastest.
  virtual Memory allocate(std::size_t bytes) = 0;
  virtual Memory allocate_pinned(std::size_t bytes) = 0;
  [[nodiscard]] virtual bool is_pinned(const void* /*address*/) const { return false; }
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;

  /// Of a packed view. An upload may read its source until the next wait.
  virtual void upload(const void* from, const View& to) = 0;
  virtual void download(const View& from, void* to) = 0;
  virtual void wait() = 0;
  /// Its cudaStream_t or cl_command_queue, ready for a user's kernel on this thread. The host has
  /// none.
  virtual void* native_queue() { return nullptr; }

  /// The result may be one of the terms.
  virtual void assign(const View& result, const Expression& expression) = 0;
  virtual std::vector<double> column_sums(const Expression& expression) = 0;
  /// Row i changes places with row `pivots[i]`, for each i in turn.
  virtual void swap_rows(const View& a, std::span<const int> pivots) = 0;
  /// Column j of `to` becomes column `columns[j]` of `from`, which lies in other memory.
  virtual void take_columns(const View& from, std::span<const int> columns, const View& to) = 0;

  /// Each view is packed, and starts where its memory does.
  virtual void haar(HaarSteps steps, const View& signal, const View& coefficients) = 0;
  /// A bank of filters: out(i, k) = Σ w(m, j, k) in(i + m, j), over the taps m and the columns j.
  /// `out` has an even number of columns, and taps − 1 fewer rows than `in`; both may have any
  /// strides. The weights w are packed with m running fastest, and start where their memory does.
  virtual void filter(const View& weights, const View& in, const View& out) = 0;
  /// Fills a column with the largest modulus in each of as many equal runs of complex numbers.
  /// Their real and imaginary parts alternate, and start where their memory does.
  virtual void largest_moduli(const View& parts, const View& largest) = 0;

  /// c = alpha a b + beta c, where a beta of 0 leaves c unread.
  virtual void multiply(double alpha, const View& a, const View& b, double beta, const View& c) = 0;
  /// c = a b, of packed matrices.
  virtual void multiply_with(ProductKernel kernel, const View& a, const View& b, const View& c) = 0;
  /// b becomes the solution of a x = b. The rest of a is not read.
  virtual void solve(Triangle triangle, const View& a, const View& b) = 0;

  // Factorisations in place, as LAPACK leaves them.
  /// As getrf, with pivots that count from 0.
  virtual std::vector<int> lu(const View& a) = 0;
  /// As potrf, in the lower triangle. False if the matrix is not positive definite.
  virtual bool cholesky(const View& a) = 0;
  /// As dsytrf. Gives its pivots, and after them its status.
  virtual std::vector<int> ldl(const View& a, bool upper) = 0;

  // The ways to reach another process's device without MPI.
  virtual SharedMemory allocate_shared(std::size_t bytes) { return {allocate(bytes), {}}; }
  /// Null if it is out of this device's reach.
  virtual Memory open_shared(const std::string& /*ticket*/, std::size_t /*bytes*/) { return {}; }
  /// What tells this GPU from all others. Empty if it cannot join a ring.
  virtual std::string ring_identity() { return {}; }
  /// One member makes the ticket, and all then join at once. Empty if that fails.
  virtual std::string ring_ticket() { return {}; }
  virtual RingBroadcast join_ring(const std::string& /*ticket*/, int /*rank*/, int /*size*/) {
    return {};
  }
};

}  // namespace viaduct
