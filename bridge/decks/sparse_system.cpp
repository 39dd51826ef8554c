// The modes and static deflections of large sparse matrices, by CHOLMOD and ARPACK.
//
// With P K P' = L L', the eigenvalues of A = inv(L) P M P' inv(L') are 1 / frequency^2. Lanczos
// finds the largest quickly, and an unknown with no mass only adds a zero.
#include "bridge/decks/sparse_system.hpp"

#include <arpack/arpack.h>
#include <cblas.h>
#include <cholmod.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <new>
#include <random>
#include <stdexcept>
#include <string>

#include "base/watch.hpp"

namespace viaduct::bridge {

/// CHOLMOD's factor of the stiffness matrix, kept with the mass matrix.
class SparseSystem::Cholesky {
 public:
  Cholesky(SparseMatrix stiffness, SparseMatrix mass) : order_(stiffness.order) {
    cholmod_start(&common_);
    common_.print = 0;
    common_.supernodal = CHOLMOD_SUPERNODAL;
    mass_ = compressed(std::move(mass));
    cholmod_sparse* matrix = compressed(std::move(stiffness));
    factor_ = cholmod_analyze(matrix, &common_);
    // CHOLMOD would start four threads for each small loop, on a rank that has one core.
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    cholmod_factorize(matrix, factor_, &common_);
    omp_set_max_active_levels(levels);
    const bool failed = common_.status < CHOLMOD_OK || mass_ == nullptr;
    cholmod_free_sparse(&matrix, &common_);
    if (failed) throw std::bad_alloc();
  }
  Cholesky(const Cholesky&) = delete;
  Cholesky& operator=(const Cholesky&) = delete;
  ~Cholesky() {
    cholmod_free_sparse(&mass_, &common_);
    cholmod_free_factor(&factor_, &common_);
    cholmod_finish(&common_);
  }

  [[nodiscard]] int order() const { return order_; }
  [[nodiscard]] bool succeeded() const { return factor_->minor == factor_->n; }

  /// In place, for one of CHOLMOD's systems.
  void solve(int system, std::span<double> columns) {
    cholmod_dense given = dense(columns);
    cholmod_dense* solution = cholmod_solve(system, factor_, &given, &common_);
    if (solution == nullptr) throw std::bad_alloc();
    std::copy_n(static_cast<const double*>(solution->x), columns.size(), columns.begin());
    cholmod_free_dense(&solution, &common_);
  }

  /// From A's coordinates to the unknowns.
  void to_unknowns(std::span<double> x) {
    solve(CHOLMOD_Lt, x);
    solve(CHOLMOD_Pt, x);
  }

  /// y = A x, which uses x up.
  void apply(std::span<double> x, std::span<double> y) {
    std::array<double, 2> one{1, 0};
    std::array<double, 2> zero{};
    to_unknowns(x);
    cholmod_dense from = dense(x);
    cholmod_dense to = dense(y);
    cholmod_sdmult(mass_, 0, one.data(), zero.data(), &from, &to, &common_);
    solve(CHOLMOD_P, y);
    solve(CHOLMOD_L, y);
  }

 private:
  cholmod_sparse* compressed(SparseMatrix matrix) {
    cholmod_triplet entries{};
    entries.nrow = entries.ncol = matrix.order;
    if (matrix.values.empty()) matrix.add(0, 0, 0);
    entries.nzmax = entries.nnz = matrix.values.size();
    entries.i = matrix.rows.data();
    entries.j = matrix.columns.data();
    entries.x = matrix.values.data();
    entries.stype = -1;
    entries.xtype = CHOLMOD_REAL;
    return cholmod_triplet_to_sparse(&entries, 0, &common_);
  }

  [[nodiscard]] cholmod_dense dense(std::span<double> columns) const {
    cholmod_dense view{};
    view.nrow = view.d = order_;
    view.ncol = columns.size() / order_;
    view.nzmax = columns.size();
    view.x = columns.data();
    view.xtype = CHOLMOD_REAL;
    return view;
  }

  int order_;
  cholmod_common common_{};
  cholmod_sparse* mass_ = nullptr;
  cholmod_factor* factor_ = nullptr;
};

SparseSystem::SparseSystem(SparseMatrix stiffness, SparseMatrix mass)
    : cholesky_(std::make_unique<Cholesky>(std::move(stiffness), std::move(mass))) {}

SparseSystem::~SparseSystem() = default;

std::size_t SparseSystem::order() const { return cholesky_->order(); }

bool SparseSystem::stands() const { return cholesky_->succeeded(); }

void SparseSystem::deflect(std::span<double> loads) { cholesky_->solve(CHOLMOD_A, loads); }

// Lanczos can skip a mode that equals another, or nearly does. So the search goes on, clear of all
// that it has found and from a new start, until the largest that remains is not wanted.
Eigenmodes SparseSystem::lowest(std::size_t modes) {
  constexpr double fine = 1e-10;
  constexpr double rough = 1e-5;
  for (;;) {
    if (found_.size() >= modes) {
      const std::vector<Pair> next = largest_remaining(1, rough);
      if (next.empty() || next.front().value < found_[modes - 1].value * (1 + rough)) break;
    }
    const auto more = largest_remaining(std::max<int>(1, modes - std::ssize(found_)), fine);
    if (more.empty()) break;
    found_.insert(found_.end(), more.begin(), more.end());
    std::ranges::stable_sort(found_, std::greater(), &Pair::value);
  }
  Eigenmodes result;
  for (auto [value, vector] : std::span(found_).first(std::min(modes, found_.size()))) {
    result.frequencies.push_back(1 / std::sqrt(value));
    cholesky_->to_unknowns(vector);
    for (const double x : vector) result.vectors.push_back(x * result.frequencies.back());
  }
  return result;
}

std::vector<SparseSystem::Pair> SparseSystem::largest_remaining(int count, double tolerance) {
  const int order = cholesky_->order();
  const int basis = std::max(2 * count + 1, 12);
  const int n = std::max(order, basis);  // a tiny system is padded with zeros
  const auto clear_of_found = [&](double* x) {
    for (const Pair& pair : found_) {
      const double* v = pair.vector.data();
      cblas_daxpy(order, -cblas_ddot(order, v, 1, x, 1), v, 1, x, 1);
    }
  };
  std::vector<double> residual(n);
  std::ranges::generate(residual, [random = std::mt19937(++searches_)]() mutable {
    return static_cast<double>(random()) * 0x1p-31 - 1;
  });
  std::vector<double> vectors(static_cast<std::size_t>(n) * basis);
  std::vector<double> work(std::size_t{3} * n);
  std::vector<double> small(static_cast<std::size_t>(basis) * (basis + 8));
  std::array<int, 11> settings{1, 0, 1000, 1, 0, 0, 1};  // exact shifts, restarts, plain mode
  std::array<int, 11> at{};
  int request = 0;
  int status = 1;  // the start is given
  std::vector<double> x(order);
  static std::mutex arpack;  // which keeps its state between calls
  const std::scoped_lock turn(arpack);
  for (;;) {
    dsaupd_c(&request, "I", n, "LA", count, tolerance, residual.data(), basis, vectors.data(), n,
             settings.data(), at.data(), work.data(), small.data(), std::ssize(small), &status);
    if (std::abs(request) != 1) break;
    heed_watch();
    double* y = &work[at[1] - 1];
    std::copy_n(&work[at[0] - 1], order, x.begin());
    std::fill_n(y, n, 0);
    clear_of_found(x.data());
    cholesky_->apply(x, {y, x.size()});
    clear_of_found(y);
  }
  if (status == -9) return {};  // nothing that remains has mass
  std::vector<double> values(count);
  const std::vector<int> unused(basis);
  if (status == 0) {
    dseupd_c(1, "A", unused.data(), values.data(), vectors.data(), n, 0, "I", n, "LA", count,
             tolerance, residual.data(), basis, vectors.data(), n, settings.data(), at.data(),
             work.data(), small.data(), std::ssize(small), &status);
  }
  if (status != 0) throw std::runtime_error("ARPACK failed with status " + std::to_string(status));

  // A frequency a million times the first is rounding, not a mode.
  const double least = 1e-12 * (found_.empty() ? values.back() : found_.front().value);
  std::vector<Pair> pairs;
  for (int i = count - 1; i >= 0 && values[i] > std::max(least, 0.0); --i) {
    const auto start = vectors.begin() + static_cast<std::ptrdiff_t>(i) * n;
    pairs.push_back({values[i], {start, start + order}});
  }
  return pairs;
}

}  // namespace viaduct::bridge
