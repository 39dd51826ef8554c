// A wavelet case in words, and its summary.
#include "apps/wavelet/report.hpp"

#include "formats/report/summary_parts.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::wavelet {

std::string work_text(const WaveletCase& input) {
  const Haar& haar = input.haar;
  return fmt::format("{}Haar transform of {} of {}, {}", haar.inverse ? "inverse " : "",
                     counted(haar.signals.columns, "signal"), counted(haar.signals.rows, "value"),
                     counted(haar.levels, "level"));
}

std::string verdict_text(const WaveletCase& input, const WaveletOutcome& outcome) {
  const std::vector<Shape> made = input.haar.outputs();
  const auto each = [&](const Shape& array, std::string_view file) {
    return fmt::format("{}{}, in {}", counted(array.rows, "value"),
                       array.columns > 1 ? " each" : "", file);
  };
  const std::int64_t servers = std::ssize(outcome.run.servers);
  std::string text =
      fmt::format("{}: {}, in {}\n", input.name, work_text(input), duration(outcome.run.seconds)) +
      labelled("on", (servers > 0 ? counted(servers, "server") + ", " : "") + outcome.device.name) +
      labelled(input.haar.inverse ? "signal" : "approximation", each(made[0], "result.npy"));
  if (made.size() > 1) text += labelled("details", each(made[1], "details.npy"));
  return text + warning_lines(input.warnings);
}

std::string summary_json(const WaveletCase& input, const WaveletOutcome& outcome) {
  const Haar& haar = input.haar;
  Json lengths = Json::array();
  for (int level = haar.levels; level > 0; --level) lengths.push_back(haar.length(level));
  Json inputs{{haar.inverse ? "approximation" : "signal", input.files[1].string()},
              {"levels", haar.levels}};
  if (!haar.inverse) inputs["details"] = haar.has_details;
  if (haar.inverse) inputs["details"] = haar.has_details ? Json(input.files[2].string()) : Json();
  if (input.column) inputs["column"] = *input.column;
  Json summary = run_json("wavelet", outcome.run);
  summary.update({{"device", outcome.device.kind},
                  {"precision", precision_name(haar.signals.precision)},
                  {"signals", haar.signals.columns},
                  {"length", haar.signals.rows},
                  {"level_lengths", lengths},
                  {"warnings", input.warnings},
                  {"inputs", inputs},
                  {"ranks", ranks_json(outcome.run)}});
  return text_of(summary) + "\n";
}

}  // namespace viaduct::wavelet
