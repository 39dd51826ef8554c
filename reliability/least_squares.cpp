// Linear regression, by modified Gram-Schmidt.
#include "reliability/least_squares.hpp"

namespace viaduct {

std::vector<double> least_squares(std::vector<Normals> columns, Normals values) {
  constexpr double dependent = 1e-7;
  std::vector<double> solution(columns.size());
  std::vector<Normals> upper(columns.size());  // R, by column
  for (std::size_t j = 0; j < columns.size(); ++j) {
    Normals& column = columns[j];
    const double before = length_of(column);
    for (std::size_t i = 0; i < j; ++i) {
      const double part = upper[j].emplace_back(inner(columns[i], column));
      column = shifted(std::move(column), -part, columns[i]);
    }
    const double length = length_of(column);
    const bool counts = length > dependent * before;
    upper[j].push_back(counts ? length : 1);
    column = scaled(std::move(column), counts ? 1 / length : 0);
    solution[j] = inner(column, values);
    values = shifted(std::move(values), -solution[j], column);
  }
  for (std::size_t j = columns.size(); j-- > 0;) {
    solution[j] /= upper[j][j];
    for (std::size_t i = 0; i < j; ++i) solution[i] -= upper[j][i] * solution[j];
  }
  return solution;
}

}  // namespace viaduct
