// The [sampling] table of a case.
#include "bridge/input/sampling.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "bridge/decks/samples.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/correlations.hpp"
#include "bridge/study/screening.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::int64_t usual_most_samples = 1'000'000;
constexpr std::int64_t max_held_values = 20'000'000;  // of a level, or of a surrogate's training
constexpr std::int64_t max_surveyed = 100;
constexpr std::int64_t previewed_samples = 100'000;

/// "span.toml" of "span.toml:7", or "--set".
std::string_view file_of_place(std::string_view place) { return place.substr(0, place.rfind(':')); }

/// A value from a row, an annex or the command line is meant to count. So only a file that is named
/// beside it, or on the command line, may replace it.
void refuse_lost_value(const Study& study, Parameter parameter, const CaseValue& file) {
  const auto place = study.origins.properties[parameter];
  if (!place || file.place() == "--set" || file_of_place(*place) == file_of_place(file.place()))
    return;
  throw InputError(
      "{}: {} would be replaced by that column of the file of samples; remove one of the two",
      *place, study.name_of(parameter));
}

/// The file's columns replace the case's own values, and its rows are counted and averaged.
void adopt_sample_file(const CaseValue& named, const std::optional<CaseValue>& count,
                       BridgeCase& result) {
  const TableFile table = named.table_file(result);
  Study& study = result.study;
  result.given_samples = std::make_shared<const GivenSamples>(
      read_sample_file(table, study, count ? study.samples : max_samples, result));
  const GivenSamples& file = *result.given_samples;
  for (const Parameter parameter : file.parameters) {
    if (parameter.item + parameter.segment == 0 && study.mean.has({parameter.property, 1})) {
      throw InputError(
          "{0}: the case has a list of {1}, so name each column {1}_1, {1}_2 and so on", file.place,
          parameter.name());
    }
    refuse_lost_value(study, parameter, named);
    std::erase_if(study.variables, [&](const Variable& v) { return v.parameter == parameter; });
    study.variables.push_back({parameter, std::nullopt});
    study.origins.properties.set(parameter, file.place);
  }
  if (count && file.count() < study.samples) {
    count->reject("is {}, but {} has {} rows; remove it to use them all", study.samples,
                  file.file.string(), file.count());
  }
  study.samples = file.count();
  if (file.has_more_rows) {
    result.scope.narrowed.push_back(
        fmt::format("only the first {} rows of the file of samples", study.samples));
  }
  std::vector<double> sums(file.parameters.size());
  for (std::int64_t row = 0; row < study.samples; ++row)
    std::ranges::transform(sums, file.rows(row), sums.begin(), std::plus());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    study.mean.set(file.parameters[i], sums[i] / static_cast<double>(study.samples));
  }
}

void check_round(const CaseValue& count, BridgeCase& result) {
  constexpr std::int64_t least = 100;
  constexpr std::int64_t honest_level = 500;
  const Study& study = result.study;
  const ReliabilityOptions& reliability_options = study.reliability_options;
  const auto scheme = static_cast<std::size_t>(reliability_options.scheme);
  const bool in_levels = reliability_options.scheme == Scheme::subset;
  if (reliability_options.samples < least) {
    count.reject(
        "is {}, which is too few for {}; give at least {}, or remove it for {}",
        reliability_options.samples,
        in_levels ? "a subset level, of which a tenth go on to the next" : scheme_names.at(scheme),
        least, usual_samples.at(scheme));
  }
  const std::int64_t most = max_held_values / (std::ssize(study.variables) + 20);
  if (reliability_options.scheme != Scheme::importance && reliability_options.samples > most)
    count.reject("is {}, and so many are held at once; give at most {}, and ask for a precision",
                 reliability_options.samples, most);
  if (in_levels && reliability_options.samples < honest_level) {
    result.warnings.push_back(fmt::format(
        "with under {} samples in a level, the interval may be too narrow", honest_level));
  }
}

void read_precision(const CaseTable& table, Study& study) {
  ReliabilityOptions& reliability_options = study.reliability_options;
  const auto precision = table.find("precision");
  const auto most = table.find("max_samples");
  if (most && !precision) most->reject("applies only with a precision; add one, or use samples");
  if (!precision) return;
  need_chance(*precision, study);
  if (table.find("file")) precision->reject("cannot add samples to a file; remove one of the two");
  if (precision->number() >= 1)
    precision->reject("is {:g}; it is a ratio, so write 10 % as 0.1", precision->number());
  reliability_options.precision = precision->number_within(1e-4, 1);
  reliability_options.max_samples = most
                                        ? most->integer(reliability_options.samples, max_samples)
                                        : std::max(reliability_options.samples, usual_most_samples);
}

}  // namespace

void need_chance(const CaseValue& key, const Study& study) {
  if (!study.is_random()) key.reject("needs something random; give an input a distribution");
}

void need_distributions(const CaseValue& key, const Study& study) {
  constexpr std::size_t most = max_sobol_dimensions / 2;
  if (study.variables.empty()) key.reject("needs a random input; give one a distribution");
  if (!std::ranges::all_of(study.variables, &Variable::is_drawn))
    key.reject("needs distributions, and not a file of samples; remove one of the two");
  if (study.variables.size() > most) key.reject("takes at most {} random inputs", most);
}

void read_sampling(const CaseTable& root, BridgeCase& result) {
  const CaseTable table = open_table(root, "sampling", result);
  Study& study = result.study;
  ReliabilityOptions& reliability_options = study.reliability_options;
  const auto method = table.find("method");
  const auto count = table.find("samples");
  study.samples = count ? reliability_options.samples
                        : usual_samples.at(static_cast<std::size_t>(reliability_options.scheme));
  if (const auto seed = table.find("seed")) {
    study.seed = seed->integer(0, std::numeric_limits<std::int64_t>::max());
  }
  if (const auto file = table.find("file")) adopt_sample_file(*file, count, result);
  std::ranges::sort(study.variables, std::less(), &Variable::parameter);
  if (!study.is_random()) study.samples = 1;
  reliability_options.samples = study.samples;
  reliability_options.settles = study.is_random() && !method && !count && !result.given_samples &&
                                study.variables.size() <= max_sobol_dimensions / 2;
  if (reliability_options.seeks_rare_failures() ||
      (reliability_options.scheme != Scheme::monte_carlo && !study.variables.empty()))
    need_distributions(*method, study);
  if (reliability_options.seeks_rare_failures()) {
    if (reliability_options.scheme == Scheme::importance && study.way.irregularity)
      method->reject(
          R"(is importance, whose design point cannot allow for a drawn track profile; use "subset")");
    check_round(count.value_or(*method), result);
    study.samples = std::min(reliability_options.samples / 20, max_surveyed);
  }
  read_precision(table, study);
  if (const auto pairs = table.find("correlations")) read_correlations(*pairs, result);
}

bool writes_crossings_unasked(const Study& study) {
  const std::uint64_t max_rows = can_screen(study) ? 100'000 : 10'000'000;
  const bool may_grow =
      study.reliability_options.precision && !study.reliability_options.seeks_rare_failures();
  return (may_grow ? study.reliability_options.max_samples : study.samples) *
             study.crossings_per_sample() <=
         max_rows;
}

void preview_samples(const BridgeCase& bridge_case) {
  for (std::int64_t sample = 0; sample < std::min(bridge_case.study.samples, previewed_samples);
       ++sample)
    properties_of_sample(bridge_case, sample);
}

Properties properties_of_sample(const BridgeCase& bridge_case, std::int64_t sample) {
  if (sample == mean_sample) return bridge_case.study.mean;
  const auto& given = bridge_case.given_samples;
  return draw_sample(bridge_case.study, sample,
                     given ? given->rows(sample) : std::span<const double>());
}

}  // namespace viaduct::bridge
