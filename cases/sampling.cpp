// The [sampling] table of a case.
#include "cases/sampling.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace viaduct {
namespace {

constexpr std::int64_t most_samples = 1'000'000'000;
constexpr std::int64_t default_samples = 100;
constexpr std::int64_t previewed_samples = 100'000;

/// Any property of the whole bridge, and any item or segment of one that the case gives.
std::vector<Parameter> candidates(const Study& study) {
  std::set<Parameter> all;
  for (const auto& [parameter, value] : study.mean.all()) all.insert(parameter);
  for (const Property property : properties_of(study.layout.model)) {
    all.insert(property);
    const int items = study.mean[{property, 1}] ? list_size(study.layout, property) : 0;
    for (int item = 1; items > 1 && item <= items; ++item) all.insert({property, item});
  }
  return {all.begin(), all.end()};
}

/// The file's columns replace the case's own values, and its rows are counted and averaged.
void adopt_sample_file(const SampleSource& source, const std::optional<CaseValue>& count,
                       Study& study) {
  SampleFile file(source);
  for (const Parameter parameter : file.parameters()) {
    if (parameter.item + parameter.segment == 0 && study.mean.has({parameter.property, 1})) {
      throw InputError(
          "{0}: the case has a list of {1}, so name each column {1}_1, {1}_2 and so on",
          file.place(), parameter.name());
    }
    std::erase_if(study.variables, [&](const Variable& v) { return v.parameter == parameter; });
    study.variables.push_back({parameter, std::nullopt});
    study.origins.properties.set(parameter, file.place());
  }
  const std::int64_t wanted = count ? study.samples : most_samples;
  std::vector<double> sums(file.parameters().size());
  std::vector<double> row;
  for (study.samples = 0; study.samples < wanted && file.read_row(row); ++study.samples) {
    std::ranges::transform(sums, row, sums.begin(), std::plus());
    row.clear();
  }
  if (study.samples == 0) throw InputError("{}: no samples follow the header", file.place());
  if (count && study.samples < wanted) {
    count->reject("is {}, but {} has {} rows; remove it to use them all", wanted,
                  source.file.string(), study.samples);
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    study.mean.set(file.parameters()[i], sums[i] / static_cast<double>(study.samples));
  }
}

}  // namespace

void read_sampling(const CaseTable& root, BridgeCase& result) {
  const CaseTable table = root.table("sampling", {"samples", "seed", "method", "file"});
  Study& study = result.study;
  const auto count = table.find("samples");
  study.samples = count ? count->integer(1, most_samples) : default_samples;
  if (const auto seed = table.find("seed")) {
    study.seed = seed->integer(0, std::numeric_limits<std::int64_t>::max());
  }
  if (const auto method = table.find("method")) {
    std::ignore = method->choice<int>(std::array<std::string_view, 1>{"monte_carlo"});
  }
  if (const auto file = table.find("file")) {
    result.sample_source = {result.files.emplace_back(file->file(result)),
                            candidates(study),
                            {},
                            study.mean[Property::first_frequency].has_value()};
    for (const Parameter parameter : result.sample_source->candidates)
      result.sample_source->names.push_back(study.name_of(parameter));
    adopt_sample_file(*result.sample_source, count, study);
  }
  std::ranges::sort(study.variables, std::less(), &Variable::parameter);
  if (!study.is_random()) study.samples = 1;
}

void preview_samples(const BridgeCase& bridge_case) {
  std::optional<SampleFile> file;
  if (bridge_case.sample_source) file.emplace(*bridge_case.sample_source);
  const Study& study = bridge_case.study;
  for (std::int64_t sample = 0; sample < std::min(study.samples, previewed_samples); ++sample) {
    std::vector<double> given;
    if (file) file->read_row(given);
    draw_sample(study, sample, given);
  }
}

Properties properties_of_sample(const BridgeCase& bridge_case, std::int64_t sample) {
  if (sample == mean_sample) return bridge_case.study.mean;
  std::vector<double> given;
  if (bridge_case.sample_source) {
    SampleFile file(*bridge_case.sample_source);
    for (std::int64_t row = 0; row <= sample; ++row) {
      given.clear();
      file.read_row(given);
    }
  }
  return draw_sample(bridge_case.study, sample, given);
}

}  // namespace viaduct
