// A case file of kind "wavelet".
#include "apps/wavelet/case.hpp"

#include <bit>

#include "formats/casefile/case_table.hpp"
#include "formats/matrix_file.hpp"
#include "formats/table_reader.hpp"

namespace viaduct::wavelet {
namespace {

constexpr int max_haar_levels = 40;

Source column_of(const TableFile& file, const std::string& name) {
  TableReader table(file, {{{name, {}, Column::Holds::number}}, {max_matrix_mebibytes}});
  const std::size_t column = table.required_column(name, "the key column names it");
  const auto values = std::make_shared<std::vector<double>>();
  while (table.next()) {
    if (std::ssize(*values) == max_text_entries)
      throw InputError("{}: it has over {} rows; save it as .npy", file.path.string(),
                       max_text_entries);
    values->push_back(table.number(column));
  }
  const Storage storage{{std::ssize(*values), 1}};
  return {storage,
          [=](Block block, std::byte* to) { source_at(values->data(), storage).read(block, to); }};
}

/// With a signal in each column. A lone column is one signal, unless it is of coefficients.
Source signals_in(const CaseValue& key, const std::optional<CaseValue>& column,
                  WaveletCase& result) {
  const TableFile table = key.table_file(result);
  const std::filesystem::path& file = table.path;
  Source signals;
  if (column) {
    signals = column_of(table, column->text());
    result.column = column->text();
    result.is_flat = true;
  } else {
    const MatrixFile array = read_matrix(table, result.warnings);
    const bool is_table = file.extension() != ".npy";
    const bool is_one =
        array.is_flat() || (array.shape.columns == 1 && (is_table || !result.haar.inverse));
    signals = is_one ? Source(array) : array.transposed();
    signals.by_rows = signals.by_rows && signals.shape.columns > 1;
    result.is_flat = is_one || (is_table && array.shape.rows == 1);
    if (is_table && !is_one && array.shape.rows > 8 * array.shape.columns) {
      result.warnings.push_back(
          fmt::format("{}: each row is taken for a signal of {} values; for a column, name it with "
                      "column = \"…\"",
                      file.string(), array.shape.columns));
    }
  }
  if (signals.shape.empty()) key.reject("names {}, which holds no values", file.string());
  return signals;
}

/// The longest signals whose details are no more than that many.
std::int64_t length_with_details(Haar haar, std::int64_t details) {
  for (haar.signals.rows = details + 1; haar.signals.rows > 1 && haar.detail_rows() > details;)
    --haar.signals.rows;
  return haar.signals.rows;
}

void read_inverse(const CaseTable& root, const CaseValue& approximation, WaveletCase& result) {
  Haar& haar = result.haar;
  const Shape sums = result.inputs.emplace_back(signals_in(approximation, {}, result)).shape;
  const auto details = root.find("details");
  const auto length = root.find("length");
  if (std::bit_width<std::uint64_t>(sums.entries() - 1) + haar.levels > max_haar_levels)
    root.at("levels", "").reject("would make over 2^{} values; lower it", max_haar_levels);
  haar.has_details = details.has_value();
  haar.signals = {sums.rows << haar.levels, sums.columns, sums.precision};
  if (details) {
    if (!details->is_text() && !details->is_table())
      details->reject("must name their file, as in details = \"details.npy\"");
    result.inputs.push_back(signals_in(*details, {}, result));
    haar.signals.rows = length_with_details(haar, result.inputs.back().shape.rows);
  }
  if (length) haar.signals.rows = length->integer(1, std::int64_t{1} << max_haar_levels);
  const std::vector<Shape> needed = haar.inputs();
  for (std::size_t i = 0; i < needed.size(); ++i) {
    const Shape& given = result.inputs[i].shape;
    if (given.precision != sums.precision)
      details->reject("and approximation differ in precision; convert one of them");
    if (given == needed[i]) continue;
    (i == 0 ? approximation : *details)
        .reject(
            "is {} by {}, where {} levels of {} values need {} by {}; give the levels and the "
            "length of the transform that made it",
            given.columns, given.rows, haar.levels, haar.signals.rows, needed[i].columns,
            needed[i].rows);
  }
}

void read_forward(const CaseTable& root, WaveletCase& result) {
  Haar& haar = result.haar;
  haar.signals = result.inputs
                     .emplace_back(signals_in(root.at("signal", "\"signal.npy\""),
                                              root.find("column"), result))
                     .shape;
  if (const auto details = root.find("details")) haar.has_details = details->boolean();
  const int useful =
      std::max(1, static_cast<int>(std::bit_width<std::uint64_t>(haar.signals.rows - 1)));
  if (haar.levels > useful) {
    root.at("levels", "")
        .reject("is {}, but a signal of {} values has only {}; lower it", haar.levels,
                haar.signals.rows, useful);
  }
}

}  // namespace

WaveletCase read_wavelet_document(const toml::table& document, CaseSource source) {
  const CaseTable root =
      CaseValue(document, "")
          .table({"kind", "signal", "column", "approximation", "details", "length", "levels"});
  WaveletCase result;
  static_cast<CaseSource&>(result) = std::move(source);
  const auto approximation = root.find("approximation");
  result.haar.inverse = approximation.has_value();
  result.haar.levels = static_cast<int>(root.at("levels", "5").integer(1, max_haar_levels));
  for (const std::string_view key : {"signal", "column", "length"}) {
    if (const auto value = root.find(key); value && (key == "length") != result.haar.inverse)
      value->reject("is for the {} transform; remove it",
                    result.haar.inverse ? "forward" : "inverse");
  }
  approximation ? read_inverse(root, *approximation, result) : read_forward(root, result);
  return result;
}

}  // namespace viaduct::wavelet
