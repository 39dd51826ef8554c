// Dense matrices that stay on a GPU, on the host's cores, or on several servers. Link with
// -lviaduct. docs/algebra.md is the manual.
//
// Bad input throws std::invalid_argument, and any other failure std::runtime_error.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "calls.h"

namespace viaduct {  // NOLINT(*-concat-nested-namespaces): clang-format cannot read that form
inline namespace v1 {

template <class Number>
class Matrix;

/// How a matrix's entries lie in the caller's memory: column-major or row-major.
enum class Order { by_columns, by_rows };

/// The size of a chunk of streamed work, and the number of streams on each device.
struct Streaming {
  std::optional<double> chunk_mib{};
  std::optional<int> streams{};
};

/// The part of a stream's arrays that a kernel works on: some items of each, in a device's memory.
/// With OpenCL, each pointer is a cl_mem.
template <class Number>
class Chunk {
 public:
  explicit Chunk(const viaduct_chunk& given) : given_(&given) {}

  /// The number of its first item in the whole arrays.
  [[nodiscard]] std::int64_t first() const { return given_->first; }
  [[nodiscard]] std::int64_t items() const { return given_->items; }
  [[nodiscard]] const Number* input(int index) const {
    return static_cast<const Number*>(given_->inputs[index]);
  }
  /// The kernel must write all of it.
  [[nodiscard]] Number* output(int index) const {
    return static_cast<Number*>(given_->outputs[index]);
  }
  /// "cuda", "opencl" or "cpu"
  [[nodiscard]] std::string_view device() const { return given_->device; }
  /// The cudaStream_t or cl_command_queue on which to launch the kernel. It need not be waited for.
  [[nodiscard]] void* queue() const { return given_->queue; }

 private:
  const viaduct_chunk* given_;
};

namespace detail {

inline void check(viaduct_status status) {
  if (status == viaduct_bad_input) throw std::invalid_argument(viaduct_error());
  if (status != viaduct_done) throw std::runtime_error(viaduct_error());
}

template <class Number>
viaduct_array array_of(const Number* entries, std::int64_t rows, std::int64_t columns,
                       Order order) {
  return {const_cast<Number*>(entries), rows, columns, std::is_same_v<Number, float>,
          order == Order::by_rows};
}

/// With a column for each item.
template <class Number>
std::vector<viaduct_array> arrays_of(const std::vector<std::span<Number>>& spans,
                                     std::int64_t items) {
  std::vector<viaduct_array> arrays;
  for (const std::span<Number> span : spans) {
    if (items < 1 || span.empty() || std::ssize(span) % items != 0)
      throw std::invalid_argument("each array of a stream needs as many entries for each item");
    arrays.push_back(array_of(span.data(), std::ssize(span) / items, items, Order::by_columns));
  }
  return arrays;
}

/// A user's kernel as the C interface calls it, and the first exception that it threw.
template <class Number>
struct Launcher {
  static int launch(const viaduct_chunk* chunk, void* context) noexcept {
    auto& self = *static_cast<Launcher*>(context);
    try {
      self.kernel(Chunk<Number>(*chunk));
      return 0;
    } catch (...) {
      const std::scoped_lock lock(self.mutex);
      if (!self.failure) self.failure = std::current_exception();
      return 1;
    }
  }

  std::function<void(const Chunk<Number>&)> kernel;
  std::mutex mutex{};
  std::exception_ptr failure{};
};

/// One operation with its arguments, as it is passed to the C interface.
template <class Number>
struct Call {
  const char* operation;
  std::vector<const Matrix<Number>*> operands;
  std::vector<double> numbers{};
  std::string option{};
  int* pivots = nullptr;

  [[nodiscard]] viaduct_answer answer() const {
    std::vector<const viaduct_matrix*> handles;
    handles.reserve(operands.size());
    for (const Matrix<Number>* operand : operands) handles.push_back(operand->handle_.get());
    const viaduct_command command{operation, option.c_str(), numbers.data(),
                                  static_cast<int>(numbers.size()),
                                  static_cast<int>(handles.size())};
    viaduct_answer found{nullptr, 0, 0, 0, pivots};
    check(viaduct_perform(&command, handles.data(), &found));
    return found;
  }
  [[nodiscard]] Matrix<Number> matrix() const { return Matrix<Number>(answer()); }
};

}  // namespace detail

/// The devices that keep matrices: this process's, or those of so many servers, which it starts.
/// The device is "auto", "cuda", "opencl" or "cpu". They stay open until this object and all their
/// matrices have gone.
class Devices {
 public:
  explicit Devices(const std::string& device = "auto", int servers = 0,
                   const Streaming& streaming = {}) {
    viaduct_devices* opened = nullptr;
    detail::check(viaduct_open(device.c_str(), servers, &opened));
    handle_.reset(opened, viaduct_forget);
    const auto& [chunk_mib, streams] = streaming;
    if (!chunk_mib && !streams) return;
    detail::check(viaduct_set_streaming(opened, chunk_mib ? &*chunk_mib : nullptr,
                                        streams ? &*streams : nullptr));
  }

  /// Passes the inputs through a kernel of your own, which fills the outputs. Each array holds so
  /// many items, one after another. Several threads call the kernel at once, each with its own
  /// chunk. An exception that it throws ends the stream, and is thrown again here.
  template <class Number>
  void stream(std::int64_t items, const std::vector<std::span<const Number>>& inputs,
              const std::vector<std::span<Number>>& outputs,
              std::function<void(const Chunk<Number>&)> kernel) const {
    static_assert(std::is_same_v<Number, double> || std::is_same_v<Number, float>);
    const std::vector<viaduct_array> in = detail::arrays_of(inputs, items);
    const std::vector<viaduct_array> out = detail::arrays_of(outputs, items);
    detail::Launcher<Number> launcher{std::move(kernel)};
    const viaduct_kernel call{detail::Launcher<Number>::launch,
                              &launcher,
                              in.data(),
                              out.data(),
                              static_cast<int>(in.size()),
                              static_cast<int>(out.size())};
    const viaduct_status status = viaduct_stream(handle_.get(), &call);
    if (launcher.failure) std::rethrow_exception(launcher.failure);
    detail::check(status);
  }

  /// Of vectors that only pass through the devices, and so need not fit on them.
  [[nodiscard]] double dot(std::span<const double> x, std::span<const double> y) const {
    return streamed_dot(x, y);
  }
  [[nodiscard]] double dot(std::span<const float> x, std::span<const float> y) const {
    return streamed_dot(x, y);
  }

 private:
  template <class Number>
  friend class Matrix;

  template <class Number>
  [[nodiscard]] double streamed_dot(std::span<const Number> x, std::span<const Number> y) const {
    const std::vector operands{detail::array_of(x.data(), std::ssize(x), 1, Order::by_columns),
                               detail::array_of(y.data(), std::ssize(y), 1, Order::by_columns)};
    const viaduct_command command{"dot", "", nullptr, 0, 2};
    viaduct_answer answer{};
    detail::check(viaduct_perform_once(handle_.get(), &command, operands.data(), nullptr, &answer));
    return answer.value;
  }

  std::shared_ptr<viaduct_devices> handle_;
};

/// A dense matrix that stays on its devices. No operation changes it, so a copy shares its entries.
template <class Number>
class Matrix {
  static_assert(std::is_same_v<Number, double> || std::is_same_v<Number, float>);
  using Call = detail::Call<Number>;

 public:
  Matrix(const Devices& devices, std::int64_t rows, std::int64_t columns,
         std::span<const Number> entries, Order order = Order::by_columns)
      : rows_(rows), columns_(columns) {
    if (rows < 1 || std::ssize(entries) % rows != 0 || std::ssize(entries) / rows != columns)
      throw std::invalid_argument("a matrix needs as many entries as its rows times its columns");
    const viaduct_array array = detail::array_of(entries.data(), rows, columns, order);
    viaduct_matrix* stored = nullptr;
    detail::check(viaduct_store(devices.handle_.get(), &array, &stored));
    handle_.reset(stored, viaduct_release);
  }

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] std::vector<Number> entries(Order order = Order::by_columns) const {
    std::vector<Number> fetched(rows_ * columns_);
    const viaduct_array array = detail::array_of(fetched.data(), rows_, columns_, order);
    detail::check(viaduct_fetch(handle_.get(), &array));
    return fetched;
  }

  friend Matrix operator*(const Matrix& a, const Matrix& b) {
    return Call{"multiply", {&a, &b}}.matrix();
  }
  friend Matrix operator+(const Matrix& a, const Matrix& b) { return axpy(1, b, a); }
  friend Matrix operator-(const Matrix& a, const Matrix& b) { return axpy(-1, b, a); }
  friend Matrix operator-(const Matrix& a) { return -1 * a; }
  friend Matrix operator*(double alpha, const Matrix& a) {
    return Call{"combine", {&a}, {alpha, 0}}.matrix();
  }
  friend Matrix operator*(const Matrix& a, double alpha) { return alpha * a; }
  friend Matrix operator/(const Matrix& a, double divisor) { return 1 / divisor * a; }

 private:
  friend Call;

  explicit Matrix(const viaduct_answer& made)
      : handle_(made.matrix, viaduct_release), rows_(made.rows), columns_(made.columns) {}

  std::shared_ptr<viaduct_matrix> handle_;
  std::int64_t rows_, columns_;
};

/// alpha x + y
template <class Number>
Matrix<Number> axpy(double alpha, const Matrix<Number>& x, const Matrix<Number>& y) {
  return detail::Call<Number>{"combine", {&y, &x}, {1, alpha, 0}}.matrix();
}

/// a + alpha I
template <class Number>
Matrix<Number> add_identity(const Matrix<Number>& a, double alpha = 1) {
  return detail::Call<Number>{"combine", {&a}, {1, alpha}}.matrix();
}

template <class Number>
Matrix<Number> transpose(const Matrix<Number>& a) {
  return detail::Call<Number>{"transpose", {&a}}.matrix();
}

template <class Number>
double norm1(const Matrix<Number>& a) {
  return detail::Call<Number>{"norm1", {&a}}.answer().value;
}

/// The sum of the products of all entries.
template <class Number>
double dot(const Matrix<Number>& a, const Matrix<Number>& b) {
  return detail::Call<Number>{"dot", {&a, &b}}.answer().value;
}

/// The form is "general", "symmetric", "lower" or "upper".
template <class Number>
Matrix<Number> solve(const Matrix<Number>& a, const Matrix<Number>& b,
                     const std::string& form = "general") {
  return detail::Call<Number>{"solve", {&a, &b}, {}, form}.matrix();
}

template <class Number>
Matrix<Number> inverse(const Matrix<Number>& a, const std::string& form = "general") {
  return detail::Call<Number>{"inverse", {&a}, {}, form}.matrix();
}

/// L below the diagonal and U on and above it; and the row, from 0, with which each changed places.
template <class Number>
std::pair<Matrix<Number>, std::vector<int>> lu(const Matrix<Number>& a) {
  std::vector<int> pivots(a.rows());
  Matrix<Number> packed = detail::Call<Number>{"lu", {&a}, {}, {}, pivots.data()}.matrix();
  return {std::move(packed), std::move(pivots)};
}

/// The coefficients run from the constant up.
template <class Number>
Matrix<Number> polynomial(const std::vector<double>& coefficients, const Matrix<Number>& a) {
  return detail::Call<Number>{"polynomial", {&a}, coefficients}.matrix();
}

// The series is "taylor", "bernoulli" or "hermite".
template <class Number>
Matrix<Number> expm(const Matrix<Number>& a, const std::string& series = "taylor") {
  return detail::Call<Number>{"exp", {&a}, {}, series}.matrix();
}

template <class Number>
Matrix<Number> cosm(const Matrix<Number>& a, const std::string& series = "taylor") {
  return detail::Call<Number>{"cos", {&a}, {}, series}.matrix();
}

template <class Number>
Matrix<Number> sinm(const Matrix<Number>& a, const std::string& series = "taylor") {
  return detail::Call<Number>{"sin", {&a}, {}, series}.matrix();
}

template <class Number>
Matrix<Number> coshm(const Matrix<Number>& a, const std::string& series = "taylor") {
  return detail::Call<Number>{"cosh", {&a}, {}, series}.matrix();
}

template <class Number>
Matrix<Number> sinhm(const Matrix<Number>& a, const std::string& series = "taylor") {
  return detail::Call<Number>{"sinh", {&a}, {}, series}.matrix();
}

}  // namespace v1
}  // namespace viaduct
