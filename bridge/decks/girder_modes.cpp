// How the modes of a chain lie on its girders.
#include "bridge/decks/girder_modes.hpp"

#include <cblas.h>

#include <algorithm>
#include <stdexcept>

// NOLINTNEXTLINE(*-identifier-naming)
extern "C" void dsyev_(const char* job, const char* triangle, const int* n, double* a,
                       const int* leading, double* values, double* work, const int* room,
                       int* status, std::size_t job_letters, std::size_t triangle_letters);

namespace viaduct::bridge {
namespace {

/// Adds `factor` times one girder's mass matrix times a mode.
void add_momentum(const Mesh& mesh, DeckPart girder, std::span<const double> mode, double factor,
                  std::vector<double>& momentum) {
  for (std::size_t slice = mesh.node_at(girder.from); slice < mesh.node_at(girder.to); ++slice) {
    for (const auto& [type, dofs] : mesh.slice(slice)) {
      for (auto mass = type->mass.begin(); const Dof& column : dofs) {
        const double move = column.held() ? 0 : factor * column.factor * mode[column.unknown];
        for (const Dof& row : dofs) {
          if (!row.held()) momentum[row.unknown] += row.factor * *mass * move;
          ++mass;
        }
      }
    }
  }
}

/// With each girder's mass weighted by its number, the eigenvectors of these modes' mass matrix are
/// the mixes that lie on one girder each.
void unmix(std::span<const DeckPart> girders, const Mesh& mesh, std::span<double> vectors) {
  const int n = mesh.unknowns;
  const int count = static_cast<int>(vectors.size()) / n;
  std::vector<double> mixes(static_cast<std::size_t>(count) * count);
  for (int m = 0; m < count; ++m) {
    std::vector<double> momentum(n);
    for (double number = 0; const DeckPart girder : girders)
      add_momentum(mesh, girder, vectors.subspan(m * momentum.size()), ++number, momentum);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, count, n, 1, vectors.data(), n, momentum.data(), 1, 0,
                &mixes[m * count], 1);
  }
  const int room = 3 * count;
  std::vector<double> numbers(count);
  std::vector<double> work(room);
  int status = 0;
  dsyev_("V", "L", &count, mixes.data(), &count, numbers.data(), work.data(), &room, &status, 1, 1);
  if (status != 0) throw std::runtime_error("LAPACK could not part the modes of equal girders");
  const std::vector<double> mixed(vectors.begin(), vectors.end());
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, n, count, 1, mixes.data(), count,
              mixed.data(), n, 0, vectors.data(), n);
}

}  // namespace

std::vector<double> mass_in_modes(const Mesh& mesh, DeckPart part, const Eigenmodes& modes) {
  const std::size_t count = modes.count();
  std::vector<double> matrix(count * count);
  for (std::size_t m = 0; m < count; ++m) {
    std::vector<double> momentum(mesh.unknowns);
    add_momentum(mesh, part, modes.vector(m), 1, momentum);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, count, mesh.unknowns, 1, modes.vectors.data(),
                mesh.unknowns, momentum.data(), 1, 0, &matrix[m * count], 1);
  }
  return matrix;
}

std::vector<std::vector<double>> shares_of_girders(const Structure& structure, const Mesh& mesh,
                                                   const Eigenmodes& modes) {
  const std::vector<DeckPart> girders = structure.girders();
  if (girders.size() == 1) return {};
  std::vector<std::vector<double>> shares;
  std::vector<double> momentum;
  for (const DeckPart girder : girders) {
    std::vector<double>& own = shares.emplace_back();
    for (std::size_t m = 0; m < modes.count(); ++m) {
      momentum.assign(mesh.unknowns, 0);
      add_momentum(mesh, girder, modes.vector(m), 1, momentum);
      own.push_back(cblas_ddot(mesh.unknowns, momentum.data(), 1, modes.vector(m).data(), 1));
    }
  }
  return shares;
}

void unmix_girders(const Structure& structure, const Mesh& mesh, Eigenmodes& modes) {
  constexpr double rounding = 1e-7;
  const std::vector<DeckPart> girders = structure.girders();
  const std::vector<double>& frequencies = modes.frequencies;
  for (std::size_t first = 0, end = 0; girders.size() > 1 && first < modes.count(); first = end) {
    end = std::ranges::upper_bound(frequencies, (1 + rounding) * frequencies[first]) -
          frequencies.begin();
    if (end - first > 1)
      unmix(girders, mesh,
            std::span(modes.vectors).subspan(first * mesh.unknowns, (end - first) * mesh.unknowns));
  }
}

}  // namespace viaduct::bridge
