// A wavelet transform on the pool's servers or in the master.
#include "apps/wavelet/driver.hpp"

#include "apps/wavelet/report.hpp"
#include "apps/wavelet/server.hpp"
#include "compute/scalogram.hpp"
#include "formats/npy.hpp"
#include "master/case_run.hpp"
#include "master/own_devices.hpp"

namespace viaduct::wavelet {
namespace {

Source one_signal(const WaveletCase& input, std::int64_t index) {
  Source signal = heeding_signals(input.inputs)[0].part({0, index, input.signals().rows, 1});
  signal.by_rows = false;  // one column is the same either way
  return signal;
}

/// Morlet's amplitudes would hide a value that is no number, so it refuses them.
SignalTrace trace_of(const WaveletCase& input, std::int64_t index) {
  const Source own = one_signal(input, index);
  const Source signal = own.shape.precision == Precision::float64 ? own : in_doubles(own);
  const Tiling chunks = signal.chunks(signal.shape.whole(), 1 << 18);
  SignalTrace trace(signal.shape.rows);
  std::vector<double> values;
  for (std::int64_t i = 0; i < chunks.count(); ++i) {
    values.resize(chunks[i].rows);
    signal.read(chunks[i], reinterpret_cast<std::byte*>(values.data()));
    trace.add(chunks[i].row, values);
    if (std::holds_alternative<Discrete>(input.analysis)) continue;
    const auto bad = std::ranges::find_if_not(values, [](double x) { return std::abs(x) < 1e18; });
    if (bad != values.end()) {
      throw InputError("{}: value {} of signal {} is {:g}; replace it with a number below 1e18",
                       input.files[1].string(), chunks[i].row + (bad - values.begin()) + 1,
                       index + 1, *bad);
    }
  }
  return trace;
}

std::optional<SignalFindings> analyse(Discrete transform, const WaveletCase& input,
                                      OutputFolder& folder, const Pass& pass) {
  constexpr std::array names{"result.npy", "details.npy"};
  std::vector<Sink> files;
  for (const auto& [length, signals, precision] : transform.outputs()) {
    const auto file = folder.staged(names.at(files.size()));
    files.push_back(write_npy(file, {signals, length, precision}, input.is_flat).transposed());
  }
  if (!input.sampling) {
    transform_levels(transform, heeding_signals(input.inputs), files, pass);
    return std::nullopt;
  }
  transform.has_details = true;
  LevelSurvey survey(transform, input.sampling->rate_hz);
  transform_levels(transform, heeding_signals(input.inputs), survey.sinks(files), pass);
  return SignalFindings{trace_of(input, 0), survey.scalogram(), survey.bands()};
}

std::optional<SignalFindings> analyse(const MorletAnalysis& analysis, const WaveletCase& input,
                                      OutputFolder& folder, const Pass& pass) {
  const std::int64_t samples = input.signals().rows;
  const std::int64_t signals = input.signals().columns;
  const Precision precision = input.signals().precision;
  const double rate = input.sampling->rate_hz;
  const std::vector<Morlet> wavelets =
      morlet_wavelets(rate, analysis.frequencies_hz, analysis.cycles);
  const std::int64_t count = std::ssize(wavelets);
  const Scalogram blank =
      blank_scalogram(samples, rate, analysis.frequencies_hz, analysis.columns, analysis.cycles);
  const auto sides = [&](std::int64_t times) {
    return input.is_flat ? Sides{count, times} : Sides{signals, count, times};
  };
  const Sink amplitudes =
      write_npy(folder.staged("result.npy"), {signals * count, blank.columns(), precision},
                sides(blank.columns()));
  const Sink coefficients =
      analysis.has_coefficients
          ? write_complex_npy(folder.staged("coefficients.npy"),
                              {signals * count, 2 * samples, precision}, sides(samples))
          : Sink();
  std::optional<SignalFindings> first;
  for (std::int64_t i = 0; i < signals; ++i) {
    const Source signal = one_signal(input, i);
    SignalFindings found{trace_of(input, i), blank};
    find_amplitudes(signal, wavelets, pass, found.scalogram);
    with_number(precision, [&]<class Number>() {
      const std::vector<Number> numbers(found.scalogram.amplitudes.begin(),
                                        found.scalogram.amplitudes.end());
      amplitudes.write({i * count, 0, count, blank.columns()},
                       reinterpret_cast<const std::byte*>(numbers.data()));
    });
    if (analysis.has_coefficients) {
      pass(Continuous{signal.shape, wavelets, true}, std::array{signal},
           std::array{coefficients.part({i * count, 0, count, 2 * samples}).transposed()});
    }
    if (i == 0) first = std::move(found);
  }
  return first;
}

std::string drive(const WaveletCase& input, CaseRun& run) {
  const Stopwatch watch;
  run.announce(input, work_text(input));
  OwnDevices own(run);
  const Pass pass = run.pool.servers().empty() ? pass_through(own.get().all_devices())
                                               : pass_to_servers(run.pool);
  auto findings =
      std::visit([&](const auto& analysis) { return analyse(analysis, input, run.folder, pass); },
                 input.analysis);
  input.require_unchanged();
  const WaveletOutcome outcome{std::move(findings), run.close(watch.seconds()),
                               own.used() ? *own.used() : run.pool.devices().front()};
  if (outcome.findings) run.folder.write("report.html", report_html(input, outcome));
  run.folder.write("summary.json", summary_json(input, outcome));
  return verdict_text(input, outcome);
}

/// A wavelet case that has been read, ready to be described or run.
class LoadedWaveletCase final : public CaseOf<WaveletCase> {
 public:
  using CaseOf::CaseOf;

  [[nodiscard]] RankNeeds rank_needs(const Options& /*options*/) const override {
    return {0, true, widest_precision(input_.inputs)};
  }
  [[nodiscard]] bool writes(std::string_view file) const override {
    const auto* morlet = std::get_if<MorletAnalysis>(&input_.analysis);
    if (file == "coefficients.npy") return morlet != nullptr && morlet->has_coefficients;
    return file != "report.html" || input_.sampling;
  }
  std::string describe() override { return work_text(input_) + "\n"; }
  std::string run(CaseRun& run) const override { return drive(input_, run); }
};

std::unique_ptr<Case> read(const toml::table& document, CaseSource source) {
  return std::make_unique<LoadedWaveletCase>("wavelet",
                                             read_wavelet_document(document, std::move(source)));
}

}  // namespace

CaseKind case_kind() {
  return {"wavelet", {"result.npy", "details.npy", "coefficients.npy", "report.html"}, read};
}

}  // namespace viaduct::wavelet
