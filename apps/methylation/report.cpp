// The regions that a search has found: in order, in words, and in its summary.
#include "apps/methylation/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "apps/methylation/diagnosis.hpp"
#include "formats/report/summary_parts.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::methylation {
namespace {

/// The stronger a region, the less this is. By p alone, a slight drift between replicates near a
/// level of 0 or 1 would come before a clear difference in the middle.
double weakness(const DmrOutcome::Listed& listed) {
  const Dmr& region = *listed.region;
  if (std::isnan(region.p_value)) return -std::abs(region.haar_difference);
  const double evidence = -std::log(std::max(region.p_value, std::numeric_limits<double>::min()));
  return -std::abs(region.difference()) * std::sqrt(region.sites * evidence);
}

Json samples_json(const DmrCase& input, const DmrOutcome& outcome, std::size_t comparison) {
  Json samples = Json::array();
  const Similarity& similarity = outcome.comparisons[comparison].similarity;
  for (std::size_t i = 0; const std::size_t sample : input.comparisons[comparison].samples) {
    const Coverage& coverage = outcome.coverages[sample];
    samples.push_back({{"name", input.samples[sample].name},
                       {"sites", coverage.sites},
                       {"covered_sites", coverage.deep_sites},
                       {"median_depth", coverage.median_depth},
                       {"mean", coverage.mean_level},
                       {"correlation_within", similarity.within_groups(i)},
                       {"correlation_between", similarity.between_groups(i)}});
    ++i;
  }
  return samples;
}

Json dmr_inputs_json(const DmrCase& input) {
  const DmrRules& rules = input.rules;
  const RowChoice& choice = input.samples.front().choice;
  Json inputs{{"method", name_of(rules.method, dmr_method_names)},
              {"min_coverage", rules.min_coverage},
              {"threshold", rules.threshold},
              {"level", rules.level},
              {"min_density_percent", rules.min_density_percent},
              {"min_samples_percent", rules.min_samples_percent},
              {"strand", name_of(choice.strand, strand_names)},
              {"context", name_of(choice.context, context_names)},
              {"regions", input.regions},
              {"genes", input.genes ? Json(input.genes->string()) : Json()},
              {"schedule", name_of(input.schedule, job_schedule_names)}};
  if (rules.method == DmrMethod::coverage)
    inputs.update(
        {{"min_sites", rules.min_sites}, {"max_gap_bp", rules.max_gap}, {"fdr", rules.fdr}});
  for (const DmrComparison& comparison : input.comparisons) {
    const Modification modification = input.samples[comparison.samples[0]].choice.modification;
    Json own{{"name", comparison.name},
             {"modification", name_of(modification, modification_names)}};
    for (std::size_t i = 0; i < comparison.samples.size(); ++i) {
      const DmrSample& sample = input.samples[comparison.samples[i]];
      own[i < comparison.cases ? "cases" : "controls"].push_back(
          {{"name", sample.name},
           {"file", sample.path.string()},
           {"format", name_of(sample.files[0].caller, caller_names)}});
    }
    inputs["comparisons"].push_back(own);
  }
  return inputs;
}

}  // namespace

std::int64_t DmrOutcome::Comparison::total(std::int64_t DmrFinds::*figure) const {
  std::int64_t sum = 0;
  for (const DmrFinds& own : finds) sum += own.*figure;
  return sum;
}

void DmrOutcome::rank(const DmrRules& rules) {
  for (std::size_t i = 0; i < comparisons.size(); ++i) {
    Comparison& own = comparisons[i];
    if (rules.method == DmrMethod::coverage) assign_q_values(own.finds, rules);
    for (std::size_t on = 0; on < chromosomes.size(); ++on) {
      const auto near = genes.find(chromosomes[on].key);
      for (const Dmr& region : own.finds[on].regions) {
        candidates.push_back(
            {i, on, &region,
             near == genes.end() ? FeatureIndex::Nearest() : near->second.nearest(region)});
        ++own.candidates;
        if (!region.is_called(rules)) continue;
        regions.push_back(candidates.back());
        ++(region.difference() > 0 ? own.higher : own.lower);
      }
    }
    std::ranges::stable_sort(std::span(candidates).last(own.candidates), {}, weakness);
  }
}

std::string groups_text(const DmrComparison& comparison) {
  return counted(comparison.cases, "case") + " against " +
         counted(comparison.samples.size() - comparison.cases, "control");
}

std::string work_text(const DmrCase& input) {
  if (input.comparisons.size() == 1) return groups_text(input.comparisons[0]);
  return counted(std::ssize(input.comparisons), "comparison");
}

std::string finds_text(const DmrOutcome::Comparison& comparison) {
  const std::int64_t higher = comparison.higher;
  const std::int64_t lower = comparison.lower;
  const std::string sites = counted(comparison.total(&DmrFinds::sites), "site");
  if (higher + lower == 0) {
    return "no region among " + sites +
           (comparison.candidates > 0
                ? "; candidates.csv ranks " + counted(comparison.candidates, "candidate")
                : "");
  }
  return fmt::format("{} among {}: {} higher in the cases and {} lower",
                     counted(higher + lower, "region"), sites, grouped(higher), grouped(lower));
}

std::string place_text(const DmrOutcome& outcome, const DmrOutcome::Listed& listed) {
  return fmt::format("{}:{}-{}", outcome.chromosomes[listed.chromosome].name,
                     grouped(listed.region->start + 1), grouped(listed.region->end));
}

std::string verdict_text(const DmrCase& input, const DmrOutcome& outcome) {
  std::string text = fmt::format("{}: {} on {}, in {}\n", input.name, work_text(input),
                                 counted(std::ssize(outcome.chromosomes), "chromosome"),
                                 duration(outcome.run.seconds));
  for (std::size_t i = 0; i < input.comparisons.size(); ++i) {
    text += labelled("found", input.comparisons[i].prefix() + finds_text(outcome.comparisons[i]));
    const std::vector<std::string> reasons = why_no_region(input, outcome, i);
    if (!reasons.empty()) text += labelled("why", reasons.front());
  }
  if (!outcome.regions.empty()) {
    const DmrOutcome::Listed listed = std::ranges::min(outcome.regions, {}, weakness);
    const Dmr& region = *listed.region;
    text += labelled(
        "strongest",
        fmt::format("{}, {:.2f} against {:.2f}{}{}", place_text(outcome, listed), region.case_mean,
                    region.control_mean,
                    std::isnan(region.q_value) ? "" : fmt::format(", q = {:.2g}", region.q_value),
                    listed.gene.feature ? ", nearest to " + listed.gene.feature->name : ""));
  }
  return text + warning_lines(outcome.warnings);
}

std::string summary_json(const DmrCase& input, const DmrOutcome& outcome) {
  Json comparisons = Json::array();
  for (const DmrOutcome::Comparison& own : outcome.comparisons) {
    const std::size_t index = comparisons.size();
    comparisons.push_back(
        {{"name", input.comparisons[index].name},
         {"sites", own.total(&DmrFinds::sites)},
         {"windows", own.total(&DmrFinds::windows)},
         {"candidates", own.candidates},
         {"higher", own.higher},
         {"lower", own.lower},
         {"dispersion", own.variability.priors.empty() ? Json() : Json(own.variability.dispersion)},
         {"why_no_region", why_no_region(input, outcome, index)},
         {"samples", samples_json(input, outcome, index)}});
  }
  Json summary = run_json("dmr", outcome.run);
  summary.update({{"regions", outcome.regions.size()},
                  {"device", outcome.device.kind},
                  {"chromosomes", outcome.chromosomes.size()},
                  {"comparisons", comparisons},
                  {"reading_seconds", outcome.reading_seconds},
                  {"searching_seconds", outcome.searching_seconds},
                  {"resumed_searches", outcome.resumed_searches},
                  {"warnings", outcome.warnings},
                  {"inputs", dmr_inputs_json(input)},
                  {"ranks", ranks_json(outcome.run)}});
  return text_of(summary) + "\n";
}

}  // namespace viaduct::methylation
