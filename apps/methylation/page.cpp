// The report.html of a search for differentially methylated regions.
#include "apps/methylation/page.hpp"

#include <fmt/format.h>

#include <cmath>

#include "apps/methylation/diagnosis.hpp"
#include "formats/report/report_parts.hpp"
#include "formats/report/wording.hpp"
#include "texts/methylation_script.hpp"
#include "texts/methylation_style.hpp"

namespace viaduct::methylation {
namespace {

constexpr std::int64_t max_listed_candidates =
    100'000;  // of all comparisons, unless more are regions
constexpr std::size_t max_correlated_samples = 16;

double four_digits(double value) {
  return std::strtod(fmt::format("{:.4g}", value).c_str(), nullptr);
}

std::string decimals(double value, int count) {
  return std::isnan(value) ? "–" : fmt::format("{:.{}f}", value, count);
}

/// Each candidate is a list, in the order of `candidateOf` in viewer/viewer.js.
Json comparisons_json(const DmrCase& input, const DmrOutcome& outcome) {
  Json all = Json::array();
  for (std::size_t i = 0; const DmrComparison& own : input.comparisons) {
    all.push_back({{"name", own.name},
                   {"samples", own.samples},
                   {"cases", own.cases},
                   {"total", outcome.comparisons[i++].candidates},
                   {"candidates", Json::array()}});
  }
  const std::int64_t most = max_listed_candidates / std::ssize(input.comparisons);
  std::vector<std::int64_t> ranks(all.size());
  for (const auto& [comparison, chromosome, region, gene] : outcome.candidates) {
    const bool is_called = region->is_called(input.rules);
    if (++ranks[comparison] > most && !is_called) continue;
    all[comparison]["candidates"].push_back(
        {ranks[comparison], chromosome, region->start, region->end, region->sites,
         four_digits(region->case_mean), four_digits(region->control_mean),
         four_digits(region->p_value), four_digits(region->q_value), is_called ? 1 : 0,
         region->is_large_enough(input.rules) ? 1 : 0, gene.feature ? gene.feature->name : "",
         gene.feature ? gene.distance : 0});
  }
  return all;
}

/// By chromosome.
Json genes_json(const DmrOutcome& outcome) {
  Json all = Json::array();
  for (const auto& [key, name] : outcome.chromosomes) {
    Json& own = all.emplace_back(Json::array());
    const auto genes = outcome.genes.find(key);
    if (genes == outcome.genes.end()) continue;
    for (const Feature& gene : genes->second.features())
      own.push_back({gene.start, gene.end, gene.name});
  }
  return all;
}

void add_coverage(const DmrCase& input, const DmrOutcome& outcome, std::size_t comparison,
                  Page& page) {
  const DmrComparison& groups = input.comparisons[comparison];
  const Similarity& similarity = outcome.comparisons[comparison].similarity;
  std::vector<Cells> rows;
  for (std::size_t i = 0; i < groups.samples.size(); ++i) {
    const Coverage& own = outcome.coverages[groups.samples[i]];
    const double share = static_cast<double>(own.deep_sites) / static_cast<double>(own.sites);
    rows.push_back({{input.samples[groups.samples[i]].name, "name"},
                    i < groups.cases ? Cell("case", "case") : Cell("control", "control"),
                    number(grouped(own.sites)),
                    number(decimals(100 * share, 0)),
                    number(grouped(own.median_depth)),
                    number(decimals(own.mean_level, 2)),
                    number(decimals(similarity.within_groups(i), 3)),
                    number(decimals(similarity.between_groups(i), 3))});
  }
  page.table(
      "table.coverage",
      {"Sample", "Group", number("Sites with reads"),
       number(fmt::format("% with {} or more", input.rules.min_coverage)), number("Median depth"),
       number("Mean level"), number("Correlation with its group"), number("with the other group")},
      rows);
}

void add_correlations(const DmrCase& input, const DmrComparison& groups,
                      const Similarity& similarity, Page& page) {
  if (groups.samples.size() < 3 || groups.samples.size() > max_correlated_samples) return;
  Cells head{"Correlation"};
  std::vector<Cells> rows;
  for (std::size_t i = 0; i < groups.samples.size(); ++i) {
    head.push_back(number(fmt::format("({})", i + 1)));
    Cells& row = rows.emplace_back();
    row.emplace_back(fmt::format("({}) {}", i + 1, input.samples[groups.samples[i]].name),
                     i < groups.cases ? "name case" : "name control");
    for (std::size_t j = 0; j < groups.samples.size(); ++j)
      row.push_back(number(i == j ? "" : decimals(similarity.correlations[i][j], 3)));
  }
  page.table("table.correlations", head, rows);
}

std::string rules_text(const DmrRules& rules) {
  if (rules.method == DmrMethod::dhunter) {
    return fmt::format(
        "As in HPG-Dhunter, a site with under {} reads counts as unmethylated, and there is no "
        "test. In each window of {} bases, the groups' approximations differ by over {}.",
        rules.min_coverage, grouped(1 << rules.level), rules.threshold);
  }
  return fmt::format(
      "A region's means differ by {} or more, at a false discovery rate of {:g} %. A site counts "
      "if at least {:g} % of each group have {} there.",
      rules.threshold, 100 * rules.fdr, rules.min_samples_percent,
      counted(rules.min_coverage, "read"));
}

void add_dmr_verdict(const DmrCase& input, const DmrOutcome& outcome, Page& page) {
  const std::int64_t regions = std::ssize(outcome.regions);
  page.open("section.verdict plain")
      .add("h2", regions > 0 ? counted(regions, "region") : "No region");
  for (std::size_t i = 0; i < input.comparisons.size(); ++i) {
    const DmrComparison& own = input.comparisons[i];
    page.add("p", fmt::format("{}{} give {}.", own.prefix(), groups_text(own),
                              finds_text(outcome.comparisons[i])));
    page.open("ul.reasons");
    for (const std::string& reason : why_no_region(input, outcome, i)) page.add("li", reason);
    page.close();
  }
  page.add("p.note", rules_text(input.rules)).close();
}

}  // namespace

std::string report_html(const DmrCase& input, const DmrOutcome& outcome, Json reads) {
  Page page;
  add_heading(input.name, outcome.run, "Differential methylation", page);
  add_dmr_verdict(input, outcome, page);
  add_warnings(outcome.warnings, page);
  page.add("h2", "The genome").add("div#viewer");
  page.add("h2", "Candidates").add("div#candidates");
  page.add("h2", "Coverage and similarity");
  for (std::size_t i = 0; const DmrComparison& groups : input.comparisons) {
    if (!groups.name.empty()) page.add("h3", groups.name);
    add_coverage(input, outcome, i, page);
    add_correlations(input, groups, outcome.comparisons[i++].similarity, page);
  }
  page.add("p.note",
           "Correlations are Pearson's, of the levels at the compared sites. A sample that is more "
           "like the other group than its own may have the wrong label.");
  page.add("h2", "Inputs");
  add_source(input, page);

  const std::string opening = page.opening(input.name, methylation_style, !reads["files"].empty());
  const DmrRules& rules = input.rules;
  Json data{{"reads", std::move(reads)},
            {"samples", Json::array()},
            {"comparisons", comparisons_json(input, outcome)},
            {"genes", genes_json(outcome)},
            {"hasTest", rules.method == DmrMethod::coverage},
            {"minCoverage", rules.min_coverage},
            {"threshold", rules.method == DmrMethod::coverage ? rules.threshold : 0},
            {"fdr", rules.fdr}};
  for (const DmrSample& sample : input.samples) data["samples"].push_back(sample.name);
  return opening + Page::ending(text_of(data, -1), methylation_script);
}

}  // namespace viaduct::methylation
