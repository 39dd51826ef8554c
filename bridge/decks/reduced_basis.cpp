// The Rayleigh-Ritz method for decks that differ a little from one that has been solved.
#include "bridge/decks/reduced_basis.hpp"

#include <cblas.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "bridge/decks/sparse_system.hpp"

// NOLINTNEXTLINE(*-identifier-naming)
extern "C" void dpotrf_(const char* triangle, const int* n, double* a, const int* leading,
                        int* status, std::size_t letters);

namespace viaduct::bridge {
namespace {

constexpr double small_change = 0.01;  // of a term, which then leaves the mesh as it is

/// A number in which one of a deck's two matrices is linear.
struct Term {
  double* value;
  bool is_mass;
};

// Shear is a stiffness like any other, since its strains are among a plate's unknowns.
std::vector<Term> terms_of(Structure& structure) {
  std::vector<Term> terms;
  for (Stretch& stretch : structure.stretches) {
    Section& s = stretch.section;
    for (double* k :
         {&s.bending, &s.shear, &s.torsion, &s.transverse, &s.coupling, &s.transverse_shear})
      terms.push_back({k, false});
    for (double* m : {&s.mass, &s.rotary_mass, &s.strip_mass}) terms.push_back({m, true});
  }
  for (Support& s : structure.supports)
    terms.insert(terms.end(), {{&s.vertical, false}, {&s.rotational, false}});
  return terms;
}

}  // namespace

ReducedBasis::ReducedBasis(Structure centre, Mesher mesher, std::span<const double> shapes)
    : centre_(std::move(centre)),
      mesher_(std::move(mesher)),
      mesh_(mesher_(centre_)),
      unknowns_(mesh_.unknowns),
      size_(shapes.size() / unknowns_),
      shapes_(shapes.size()) {
  cblas_domatcopy(CblasRowMajor, CblasTrans, size_, unknowns_, 1, shapes.data(), unknowns_,
                  shapes_.data(), size_);
  matrices_[0] = project(mesh_, false);
  orthonormalise();
  matrices_ = {project(mesh_, false), project(mesh_, true)};
}

// Gram and Schmidt's method on the coordinates, with the strain energy as the product.
void ReducedBasis::orthonormalise() {
  constexpr double min_new_energy = 1e-7;
  const std::vector<double>& stiffness = matrices_[0];
  std::vector<double> kept;    // a row of coordinates for each new shape
  std::vector<double> forces;  // the same times the stiffness
  std::size_t count = 0;
  for (std::size_t shape = 0; shape < size_; ++shape) {
    std::vector<double> x(size_);
    x[shape] = 1;
    for (std::size_t at = 0; at < kept.size(); at += size_)
      cblas_daxpy(size_, -cblas_ddot(size_, &forces[at], 1, x.data(), 1), &kept[at], 1, x.data(),
                  1);
    std::vector<double> force(size_);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, size_, size_, 1, stiffness.data(), size_, x.data(), 1,
                0, force.data(), 1);
    const double energy = cblas_ddot(size_, x.data(), 1, force.data(), 1);
    if (energy <= min_new_energy * stiffness[shape * (size_ + 1)]) continue;
    for (std::size_t i = 0; i < size_; ++i) {
      kept.push_back(x[i] / std::sqrt(energy));
      forces.push_back(force[i] / std::sqrt(energy));
    }
    ++count;
  }
  std::vector<double> shapes(unknowns_ * count);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, unknowns_, count, size_, 1, shapes_.data(),
              size_, kept.data(), size_, 0, shapes.data(), count);
  shapes_ = std::move(shapes);
  size_ = count;
}

std::vector<double> ReducedBasis::project(const Mesh& mesh, bool of_mass) const {
  std::vector<double> forces(shapes_.size());
  std::vector<double> moves;
  std::vector<double> own;
  for (const auto& [type, dofs] : mesh.elements) {
    const std::size_t n = dofs.size();
    moves.assign(n * size_, 0);
    own.resize(moves.size());
    for (std::size_t i = 0; i < n; ++i) {
      if (!dofs[i].held())
        cblas_daxpy(size_, dofs[i].factor, &shapes_[dofs[i].unknown * size_], 1, &moves[i * size_],
                    1);
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, size_, n, 1,
                (of_mass ? type->mass : type->stiffness).data(), n, moves.data(), size_, 0,
                own.data(), size_);
    for (std::size_t i = 0; i < n; ++i) {
      if (!dofs[i].held())
        cblas_daxpy(size_, dofs[i].factor, &own[i * size_], 1, &forces[dofs[i].unknown * size_], 1);
    }
  }
  std::vector<double> matrix(size_ * size_);
  cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, size_, size_, unknowns_, 1, shapes_.data(),
              size_, forces.data(), size_, 0, matrix.data(), size_);
  return matrix;
}

const std::vector<double>& ReducedBasis::projection_of(std::size_t term) {
  std::vector<double>& matrix = terms_[term];
  if (!matrix.empty()) return matrix;
  Structure changed = centre_;
  const auto [value, is_mass] = terms_of(changed)[term];
  *value *= 1 + small_change;
  matrix = project(mesher_(changed), is_mass);
  cblas_daxpby(matrix.size(), -1 / small_change, matrices_.at(is_mass ? 1 : 0).data(), 1,
               1 / small_change, matrix.data(), 1);
  return matrix;
}

bool is_near(Structure centre, Structure other) {
  const std::vector<Term> ours = terms_of(centre);
  const std::vector<Term> theirs = terms_of(other);
  if (ours.size() != theirs.size()) return false;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const double ratio = *theirs[i].value / *ours[i].value;
    if (std::max(ratio, 1 / ratio) < (ours[i].is_mass ? 1.5 : 1.1) && ratio > 0)
      *theirs[i].value = *ours[i].value;
  }
  return other == centre;
}

std::vector<double> ReducedBasis::matrix_of(Structure structure, bool of_mass) {
  std::vector<double> matrix = matrices_.at(of_mass ? 1 : 0);
  const std::vector<Term> ours = terms_of(centre_);
  const std::vector<Term> theirs = terms_of(structure);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (ours[i].is_mass != of_mass || *theirs[i].value == *ours[i].value) continue;
    cblas_daxpy(matrix.size(), *theirs[i].value / *ours[i].value - 1, projection_of(i).data(), 1,
                matrix.data(), 1);
  }
  return matrix;
}

Eigenmodes ReducedBasis::lowest(const Structure& structure, int modes) {
  const auto lower_triangle = [&, n = static_cast<int>(size_)](bool of_mass) {
    const std::vector<double> rows = matrix_of(structure, of_mass);
    SparseMatrix matrix{n, {}, {}, {}};
    for (int column = 0; column < n; ++column) {
      for (int row = column; row < n; ++row) matrix.add(row, column, rows[column * size_ + row]);
    }
    return matrix;
  };
  const Eigenmodes reduced =
      SparseSystem(lower_triangle(false), lower_triangle(true)).lowest(modes);
  Eigenmodes found{reduced.frequencies, std::vector<double>(reduced.count() * unknowns_)};
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, reduced.count(), unknowns_, size_, 1,
              reduced.vectors.data(), size_, shapes_.data(), size_, 0, found.vectors.data(),
              unknowns_);
  return found;
}

void ReducedBasis::project(const Weights& loads, double* forces) const {
  for (const auto& [unknown, load] : loads) {
    if (load != 0) cblas_daxpy(size_, load, &shapes_[unknown * size_], 1, forces, 1);
  }
}

const Curves& ReducedBasis::shapes_along(Rail rail) {
  Curves& curves = along_rails_[{rail.y, rail.shift}];
  if (curves.count() > 0) return curves;
  std::vector<double> vectors(shapes_.size());
  cblas_domatcopy(CblasRowMajor, CblasTrans, unknowns_, size_, 1, shapes_.data(), size_,
                  vectors.data(), unknowns_);
  return curves = deflections_along(mesh_, rail, vectors);
}

// The stiffness is within a tenth of the identity, so it has its Cholesky factor.
Deflector ReducedBasis::deflector(const Structure& structure) {
  const auto n = static_cast<int>(size_);
  std::vector<double> factor = matrix_of(structure, false);
  int status = 0;
  dpotrf_("L", &n, factor.data(), &n, &status, 1);
  return [this, n, factor = std::move(factor)](std::span<const Weights> loads) {
    const auto coordinates = std::make_shared<std::vector<double>>(loads.size() * n);
    for (std::size_t i = 0; i < loads.size(); ++i) project(loads[i], &(*coordinates)[i * n]);
    for (const CBLAS_TRANSPOSE way : {CblasNoTrans, CblasTrans})
      cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, way, CblasNonUnit, n, loads.size(), 1,
                  factor.data(), n, coordinates->data(), n);
    const auto along = [this, coordinates](Rail rail) {
      const Curves& shapes = shapes_along(rail);
      Curves sums(coordinates->size() / size_, shapes.breaks());
      add_combinations(sums, shapes, *coordinates);
      return sums;
    };
    const auto weighted_sums = [this, coordinates](const Weights& weights) {
      std::vector<double> forces(size_);
      project(weights, forces.data());
      std::vector<double> sums(coordinates->size() / size_);
      cblas_dgemv(CblasRowMajor, CblasNoTrans, sums.size(), size_, 1, coordinates->data(), size_,
                  forces.data(), 1, 0, sums.data(), 1);
      return sums;
    };
    return Deflections{along, weighted_sums};
  };
}

std::vector<double> unbalanced_loads(const Mesh& mesh, const Eigenmodes& modes) {
  std::vector<double> loads(modes.vectors.size());
  for_each_entry(mesh, [&](int row, int column, double stiffness, double mass) {
    for (std::size_t m = 0, at = 0; m < modes.count(); ++m, at += mesh.unknowns) {
      const double entry = stiffness - modes.frequencies[m] * modes.frequencies[m] * mass;
      loads[at + row] += entry * modes.vectors[at + column];
      if (row != column) loads[at + column] += entry * modes.vectors[at + row];
    }
  });
  return loads;
}

}  // namespace viaduct::bridge
