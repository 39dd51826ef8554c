// A signal and its times, from the columns of a table.
#include "apps/wavelet/signal_table.hpp"

#include <cmath>

#include "base/error.hpp"
#include "formats/matrix_file.hpp"
#include "formats/table_reader.hpp"

namespace viaduct::wavelet {
namespace {

std::vector<double> numbers_in(TableReader& table, std::size_t column) {
  std::vector<double> values;
  while (table.next()) {
    if (std::ssize(values) == max_text_entries)
      throw InputError("{}: it has over {} rows; save it as .npy", table.place(), max_text_entries);
    values.push_back(table.number(column));
  }
  return values;
}

}  // namespace

Source column_of(const TableFile& file, const std::string& name) {
  TableReader table(file, {{{name, {}, Column::Holds::number}}, {max_matrix_mebibytes}});
  const auto values = std::make_shared<const std::vector<double>>(
      numbers_in(table, table.required_column(name, "the key column names it")));
  const Storage storage{{std::ssize(*values), 1}};
  return {storage,
          [=](Block block, std::byte* to) { source_at(values->data(), storage).read(block, to); }};
}

std::optional<Sampling> sampling_of(const TableFile& file, const std::string& name) {
  constexpr double tolerance = 0.3;  // of a step: rounded times stay within it, a lost row does not
  const TableSchema schema{{{name, {}, Column::Holds::number}, {"time_s", {"t"}}},
                           {max_matrix_mebibytes}};
  TableReader table(file, schema);
  const auto column = table.column("time_s");
  const std::vector<double> times = column ? numbers_in(table, *column) : std::vector<double>();
  if (times.size() < 2) return std::nullopt;
  const double step = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  const auto error = [&](std::size_t row) {
    return std::abs(times[row] - times.front() - static_cast<double>(row) * step);
  };
  std::size_t worst = 0;
  for (std::size_t row = 1; row < times.size(); ++row)
    worst = error(row) > error(worst) ? row : worst;
  if (error(worst) < tolerance * step && std::isfinite(1 / step))
    return Sampling{converted(1, 1 / step), times.front()};
  TableReader again(file, schema);
  for (std::size_t row = 0; row <= worst; ++row) again.next();
  throw InputError("{}: the times do not rise in equal steps near {:g} s", again.place(),
                   times[worst]);
}

}  // namespace viaduct::wavelet
