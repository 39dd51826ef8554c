// A case file of kind "wavelet".
#include "apps/wavelet/case.hpp"

#include <bit>

#include "algebra/daubechies.hpp"
#include "compute/scalogram.hpp"
#include "formats/casefile/case_table.hpp"
#include "formats/matrix_file.hpp"

namespace viaduct::wavelet {
namespace {

constexpr int max_levels = 40;  // and no array has over 2^40 values
constexpr int max_frequencies = 512, max_columns = 65'536;
constexpr double max_width = 65'536;  // of a Morlet wavelet, in samples; a tile holds 100 widths
constexpr double min_cycles = 4;      // fewer would let a constant through
constexpr double max_cycles = 100;

/// Of the key `wavelet`: its number of vanishing moments, or 0 for Morlet's.
int read_wavelet(const std::optional<CaseValue>& key, WaveletCase& result) {
  std::vector<std::string> names{"morlet", "haar"};
  for (int moments = 2; moments <= max_vanishing_moments; ++moments)
    names.push_back(fmt::format("db{}", moments));
  const std::vector<std::string_view> choices(names.begin(), names.end());
  const int moments = key ? key->choice<int>(choices) : 1;
  result.wavelet = names[moments];
  return moments;
}

void refuse_keys(const CaseTable& root, std::initializer_list<std::string_view> keys,
                 std::string_view owner) {
  for (const std::string_view key : keys) {
    if (const auto value = root.find(key)) value->reject("is for {}; remove it", owner);
  }
}

/// With a signal in each column. A lone column is one signal, unless it is of coefficients.
Source signals_in(const CaseValue& key, const TableFile& table,
                  const std::optional<CaseValue>& column, bool of_coefficients,
                  WaveletCase& result) {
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
        array.is_flat() || (array.shape.columns == 1 && (is_table || !of_coefficients));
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

/// The discrete transforms need no rate, so bad times only cost them their report.
void read_signals(const CaseTable& root, bool needs_rate, WaveletCase& result) {
  const CaseValue signal = root.at("signal", "\"signal.npy\"");
  const TableFile table = signal.table_file(result);
  result.inputs.push_back(signals_in(signal, table, root.find("column"), false, result));
  if (const auto rate = root.find("rate_hz")) {
    result.sampling = {rate->number_within(1e-12, 1e12)};
  } else if (result.column) {
    try {
      result.sampling = sampling_of(table, *result.column);
    } catch (const InputError& error) {
      const std::string text = fmt::format("{}; correct the times, or give rate_hz", error.what());
      if (needs_rate) throw InputError("{}", text);
      result.warnings.push_back(text);
    }
  }
  if (needs_rate && !result.sampling)
    signal.reject("has no column time_s, so its rate is unknown; give it, as in rate_hz = 200");
}

/// The longest signals whose details are no more than that many.
std::int64_t length_with_details(Discrete transform, std::int64_t details) {
  std::int64_t& rows = transform.signals.rows;
  for (rows = 2 * details; rows > 1 && transform.first_detail(0) > details;)
    rows -= std::max<std::int64_t>((transform.first_detail(0) - details) / 2 - max_levels, 1);
  return rows;
}

void read_inverse(const CaseTable& root, const CaseValue& approximation, Discrete& transform,
                  WaveletCase& result) {
  const auto add_input = [&](const CaseValue& key) {
    return result.inputs.emplace_back(signals_in(key, key.table_file(result), {}, true, result))
        .shape;
  };
  const Shape sums = add_input(approximation);
  const auto details = root.find("details");
  const auto length = root.find("length");
  if (std::bit_width<std::uint64_t>(sums.entries() - 1) + transform.levels > max_levels)
    root.at("levels", "").reject("would make over 2^{} values; lower it", max_levels);
  transform.has_details = details.has_value();
  const std::int64_t overlap = transform.overlap();
  const std::int64_t longest = ((sums.rows - overlap) << transform.levels) + overlap;
  transform.signals = {std::max<std::int64_t>(longest, 1), sums.columns, sums.precision};
  if (details) {
    if (!details->is_text() && !details->is_table())
      details->reject("must name their file, as in details = \"details.npy\"");
    transform.signals.rows = length_with_details(transform, add_input(*details).rows);
  }
  if (length) transform.signals.rows = length->integer(1, std::int64_t{1} << max_levels);
  const std::vector<Shape> needed = transform.inputs();
  for (std::size_t i = 0; i < needed.size(); ++i) {
    const Shape& given = result.inputs[i].shape;
    if (given.precision != sums.precision)
      details->reject("and approximation differ in precision; convert one of them");
    if (given == needed[i]) continue;
    (i == 0 ? approximation : *details)
        .reject(
            "is {} by {}, where {} levels of {} values need {} by {}; give the levels and the "
            "length of the transform that made it, and its wavelet",
            given.columns, given.rows, transform.levels, transform.signals.rows, needed[i].columns,
            needed[i].rows);
  }
}

void read_forward(const CaseTable& root, Discrete& transform, WaveletCase& result) {
  read_signals(root, false, result);
  transform.signals = result.inputs.front().shape;
  if (const auto details = root.find("details")) transform.has_details = details->boolean();
  const int useful =
      std::max(1, static_cast<int>(std::bit_width<std::uint64_t>(transform.signals.rows - 1)));
  if (transform.levels > useful) {
    root.at("levels", "")
        .reject("is {}, but a signal of {} values has only {}; lower it", transform.levels,
                transform.signals.rows, useful);
  }
}

Discrete read_discrete(const CaseTable& root, int moments, WaveletCase& result) {
  refuse_keys(root, {"lowest_hz", "highest_hz", "frequencies", "cycles", "columns", "coefficients"},
              "wavelet = \"morlet\"");
  Discrete transform;
  transform.low_pass = daubechies_filter(moments);
  transform.levels = static_cast<int>(root.at("levels", "5").integer(1, max_levels));
  if (const auto approximation = root.find("approximation")) {
    refuse_keys(root, {"signal", "column", "rate_hz"}, "the forward transform");
    transform.inverse = true;
    read_inverse(root, *approximation, transform, result);
  } else {
    refuse_keys(root, {"length"}, "the inverse transform");
    read_forward(root, transform, result);
  }
  return transform;
}

/// The lowest and the highest frequency. Without keys, the band goes down ten octaves, and on to
/// 0.5 Hz, below any bridge. It stops sooner where the cone of influence covers half of the signal.
std::pair<double, double> read_band(const CaseTable& root, double cycles, WaveletCase& result) {
  const double rate = result.sampling->rate_hz;
  const Morlet at_1_hz{1 / rate, cycles};
  const double least = at_1_hz.width() / max_width;
  const auto read = [&](const CaseValue& key) {
    const double hz = key.number();
    if (hz > rate / 2) key.reject("is {:g}, above half the rate of {:g} Hz; lower it", hz, rate);
    if (hz < least) {
      key.reject("is {:g}, but at this rate {:g} cycles need {:.3g} or more; raise it", hz, cycles,
                 1.005 * least);
    }
    return hz;
  };
  const auto low = root.find("lowest_hz");
  const auto high = root.find("highest_hz");
  const double highest = high ? read(*high) : rate / 3;
  const double clear = 4 * at_1_hz.cone() / static_cast<double>(result.inputs.front().shape.rows);
  const double deepest = std::min(highest / 1024, 0.5);
  const double lowest = low ? read(*low) : std::max(std::clamp(clear, deepest, highest / 2), least);
  if (lowest > highest)
    low->reject("is {:g}, above highest_hz, which is {:g}; change one of them", lowest, highest);
  // A sine at f has an alias at rate − f, of which the wavelet takes in this share.
  const double alias = std::exp(-std::pow(cycles * (rate / highest - 2), 2) / 2);
  if (alias > 0.02) {
    result.warnings.push_back(fmt::format(
        "{}: highest_hz is so near half the rate that amplitudes there may be wrong by {:.0f} %",
        high->place(), 100 * alias));
  }
  return {lowest, highest};
}

MorletAnalysis read_morlet(const CaseTable& root, WaveletCase& result) {
  refuse_keys(root, {"levels", "details", "approximation", "length"}, "the discrete wavelets");
  read_signals(root, true, result);
  MorletAnalysis analysis;
  if (const auto cycles = root.find("cycles")) {
    analysis.cycles = cycles->number_within(0, max_cycles);
    if (analysis.cycles < min_cycles) cycles->reject("must be {:g} or more; raise it", min_cycles);
  }
  const auto [lowest, highest] = read_band(root, analysis.cycles, result);
  // So many that a sine between two of them still reads within 2 %.
  const double fitting = 1 + std::ceil(2 * analysis.cycles * std::log2(highest / lowest));
  const auto frequencies = root.find("frequencies");
  const int count = frequencies ? static_cast<int>(frequencies->integer(1, max_frequencies))
                                : static_cast<int>(std::min<double>(fitting, max_frequencies));
  analysis.frequencies_hz = geometric_frequencies(lowest, highest, count);
  if (const auto columns = root.find("columns"))
    analysis.columns = columns->integer(1, max_columns);
  if (const auto coefficients = root.find("coefficients")) {
    analysis.has_coefficients = coefficients->boolean();
    if (analysis.has_coefficients && result.inputs[0].shape.entries() > (1LL << max_levels) / count)
      coefficients->reject("would make over 2^{} values; ask for fewer frequencies", max_levels);
  }
  return analysis;
}

}  // namespace

WaveletCase read_wavelet_document(const toml::table& document, CaseSource source) {
  const CaseTable root =
      CaseValue(document, "")
          .table({"kind", "wavelet", "signal", "column", "rate_hz", "approximation", "details",
                  "length", "levels", "lowest_hz", "highest_hz", "frequencies", "cycles", "columns",
                  "coefficients"});
  WaveletCase result;
  static_cast<CaseSource&>(result) = std::move(source);
  if (const int moments = read_wavelet(root.find("wavelet"), result); moments > 0) {
    result.analysis = read_discrete(root, moments, result);
  } else {
    result.analysis = read_morlet(root, result);
  }
  return result;
}

}  // namespace viaduct::wavelet
