// The host's products, solves and factorisations, by BLAS and LAPACK.
#include <cblas.h>

#include "base/watch.hpp"
#include "compute/host_stream.hpp"

// NOLINTBEGIN(*-identifier-naming)
extern "C" {
void sgetrf_(const int* m, const int* n, float* a, const int* leading, int* pivots, int* status);
void dgetrf_(const int* m, const int* n, double* a, const int* leading, int* pivots, int* status);
void spotrf_(const char* triangle, const int* n, float* a, const int* leading, int* status,
             std::size_t letters);
void dpotrf_(const char* triangle, const int* n, double* a, const int* leading, int* status,
             std::size_t letters);
void dsytrf_(const char* triangle, const int* n, double* a, const int* leading, int* pivots,
             double* work, const int* work_size, int* status, std::size_t letters);
}
// NOLINTEND(*-identifier-naming)

namespace viaduct {
namespace {

CBLAS_TRANSPOSE turn_of(const View& a) { return a.is_by_rows() ? CblasTrans : CblasNoTrans; }

void gemm(double alpha, const View& a, const View& b, double beta, const View& c) {
  with_number(c.precision, [&]<class Number>() {
    for_number<Number>(cblas_sgemm, cblas_dgemm)(CblasColMajor, turn_of(a), turn_of(b), c.rows,
                                                 c.columns, a.columns, alpha, a.first<Number>(),
                                                 a.leading(), b.first<Number>(), b.leading(), beta,
                                                 c.first<Number>(), c.across);
  });
}

}  // namespace

// Work that may be stopped goes panel by panel, since BLAS cannot be.
void HostStream::multiply(double alpha, const View& a, const View& b, double beta, const View& c) {
  constexpr std::int64_t panel = 384;
  if (Watched::current() == nullptr) return gemm(alpha, a, b, beta, c);
  for (std::int64_t first = 0; first < c.columns; first += panel) {
    heed_watch();
    const std::int64_t end = std::min(first + panel, c.columns);
    gemm(alpha, a, b.column_range(first, end), beta, c.column_range(first, end));
  }
}

void HostStream::solve(Triangle triangle, const View& a, const View& b) {
  const bool stored_upper = (triangle == Triangle::upper) != a.is_by_rows();
  with_number(b.precision, [&]<class Number>() {
    for_number<Number>(cblas_strsm, cblas_dtrsm)(
        CblasColMajor, CblasLeft, stored_upper ? CblasUpper : CblasLower, turn_of(a),
        triangle == Triangle::unit_lower ? CblasUnit : CblasNonUnit, b.rows, b.columns, 1,
        a.first<Number>(), a.leading(), b.first<Number>(), b.across);
  });
}

std::vector<int> HostStream::lu(const View& a) {
  const int rows = a.rows;
  const int columns = a.columns;
  const int leading = a.leading();
  std::vector<int> pivots(columns);
  int status = 0;
  with_number(a.precision, [&]<class Number>() {
    for_number<Number>(sgetrf_, dgetrf_)(&rows, &columns, a.first<Number>(), &leading,
                                         pivots.data(), &status);
  });
  for (int& pivot : pivots) --pivot;
  return pivots;
}

bool HostStream::cholesky(const View& a) {
  const int order = a.rows;
  const int leading = a.leading();
  int status = 0;
  with_number(a.precision, [&]<class Number>() {
    for_number<Number>(spotrf_, dpotrf_)("L", &order, a.first<Number>(), &leading, &status, 1);
  });
  return status == 0;
}

std::vector<int> HostStream::ldl(const View& a, bool upper) {
  constexpr int block = 64;
  const int order = a.rows;
  const int leading = a.leading();
  const int work_size = block * order;
  std::vector<int> pivots(order + 1);
  std::vector<double> work(work_size);
  dsytrf_(upper ? "U" : "L", &order, a.first<double>(), &leading, pivots.data(), work.data(),
          &work_size, &pivots.back(), 1);
  return pivots;
}

}  // namespace viaduct
