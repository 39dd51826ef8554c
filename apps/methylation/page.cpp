// The report.html of a search for differentially methylated regions.
#include <fmt/format.h>

#include "apps/methylation/genome/site_walk.hpp"
#include "apps/methylation/report.hpp"
#include "formats/report/report_parts.hpp"
#include "formats/report/summary_parts.hpp"
#include "formats/report/wording.hpp"
#include "texts/methylation_script.hpp"

namespace viaduct::methylation {
namespace {

constexpr std::size_t max_dots = 5000, max_close_ups = 12;
constexpr std::size_t max_drawn_samples = 12, max_drawn_sites = 1000;

Json overview_json(const DmrCase& input, const DmrOutcome& outcome) {
  Json overview{{"chromosomes", Json::array()}};
  std::vector<std::size_t> drawn;  // each chromosome's number among those that have sites
  for (std::size_t on = 0; on < outcome.chromosomes.size(); ++on) {
    Locus length = 0;
    for (const DmrOutcome::Comparison& own : outcome.comparisons) {
      if (!own.finds[on].steps.empty()) length = std::max(length, own.finds[on].steps.back().end);
    }
    drawn.push_back(overview["chromosomes"].size());
    if (length > 0)
      overview["chromosomes"].push_back(
          {{"name", outcome.chromosomes[on].name}, {"length", length}});
  }
  for (const DmrComparison& comparison : input.comparisons)
    overview["comparisons"].push_back({{"name", comparison.name}, {"regions", Json::array()}});
  for (const auto& [comparison, chromosome, region, gene] : strongest(outcome, max_dots)) {
    overview["comparisons"][comparison]["regions"].push_back(
        {drawn[chromosome], region->start + region->length() / 2,
         std::round(1000 * region->difference()) / 1000});
  }
  return overview;
}

/// The region and as much again on either side. Of too many sites it takes every so many.
Json close_up_json(const DmrCase& input, const DmrOutcome& outcome,
                   const DmrOutcome::Listed& listed) {
  const Dmr& region = *listed.region;
  const DmrComparison& comparison = input.comparisons[listed.comparison];
  const Cohort& cohort = outcome.comparisons[listed.comparison].cohorts[listed.chromosome];
  const Locus flank = std::max<Locus>(region.length(), 500);
  const Interval shown{region.start - std::min(region.start, flank),
                       region.end + std::min(beyond_any_locus - region.end, flank)};
  const std::size_t stride = 1 + measure_region(cohort, input.rules, shown).sites / max_drawn_sites;
  Json positions = Json::array();
  std::vector<Json> levels(cohort.samples.size());
  SiteWalk walk(cohort, input.rules, shown);
  for (std::size_t count = 0; walk.next(); ++count) {
    if (count % stride != 0) continue;
    positions.push_back(walk.position() + 1);
    for (auto own = levels.begin(); const Cytosine& site : walk.samples())
      own++->push_back(site.reads > 0 ? Json(std::lround(100 * site.level())) : Json());
  }
  Json samples = Json::array();
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const bool is_case = i < cohort.cases;
    if ((is_case ? i : i - cohort.cases) >= max_drawn_samples) continue;
    samples.push_back({{"name", input.samples[comparison.samples[i]].name},
                       {"isCase", is_case},
                       {"levels", levels[i]}});
  }
  const std::string name = comparison.prefix() + place_text(outcome, listed);
  return {{"name", name},
          {"start", region.start + 1},
          {"end", region.end},
          {"positions", positions},
          {"samples", samples}};
}

void add_strongest(const DmrCase& input, const DmrOutcome& outcome, Page& page) {
  const bool is_dhunter = input.rules.method == DmrMethod::dhunter;
  const bool is_several = input.comparisons.size() > 1;
  Cells head{
      "Region",           number("Sites"),      number("Cases"),
      number("Controls"), number("Difference"), number(is_dhunter ? "In Haar's units" : "q-value")};
  if (input.genes) head.emplace_back("Nearest gene");
  if (is_several) head.emplace_back("Comparison");
  std::vector<Cells> rows;
  for (const DmrOutcome::Listed& listed : strongest(outcome, max_close_ups)) {
    const Dmr& region = *listed.region;
    const auto [gene, distance] = listed.gene;
    Cells& row =
        rows.emplace_back(Cells{{place_text(outcome, listed), "name"},
                                number(grouped(region.sites)),
                                number(fmt::format("{:.2f}", region.case_mean)),
                                number(fmt::format("{:.2f}", region.control_mean)),
                                number(fmt::format("{:+.2f}", region.difference())),
                                number(is_dhunter ? fmt::format("{:+.2f}", region.haar_difference)
                                                  : fmt::format("{:.1e}", region.q_value))});
    if (input.genes) {
      row.emplace_back(gene == nullptr ? ""
                       : distance == 0
                           ? gene->name
                           : fmt::format("{}, {} bp away", gene->name, grouped(distance)),
                       "name");
    }
    if (is_several) row.emplace_back(input.comparisons[listed.comparison].name, "name");
  }
  page.table("table", head, rows);
  page.add("p.note",
           "Places count from 1, as a genome browser takes them. dmrs.csv has every region.");
}

std::string rules_text(const DmrRules& rules) {
  if (rules.method == DmrMethod::dhunter) {
    return fmt::format(
        "As in HPG-Dhunter, a site with under {} reads counts as unmethylated, and there is no "
        "test. "
        "In each window of {} bases, the groups' approximations differ by over {}.",
        rules.min_coverage, grouped(1 << rules.level), rules.threshold);
  }
  return fmt::format(
      "A region's means differ by {} or more, at a false discovery rate of {:g} %. A site counts "
      "if "
      "at least {:g} % of each group have {} there.",
      rules.threshold, 100 * rules.fdr, rules.min_samples_percent,
      counted(rules.min_coverage, "read"));
}

}  // namespace

std::string report_html(const DmrCase& input, const DmrOutcome& outcome) {
  const std::size_t regions = outcome.listed().size();
  Page page;
  add_heading(input.name, outcome.run, "Differential methylation", page);
  page.open("section.verdict plain")
      .add("h2", regions > 0 ? counted(regions, "region") : "No region");
  for (std::size_t i = 0; i < input.comparisons.size(); ++i) {
    const DmrComparison& own = input.comparisons[i];
    page.add("p", fmt::format("{}{} give {}.", own.prefix(), groups_text(own),
                              finds_text(outcome.comparisons[i])));
  }
  page.add("p.note", rules_text(input.rules)).close();
  add_warnings(outcome.warnings, page);
  page.add("h2", "The genome");
  add_figure("genome",
             "Each dot is a region: red where the cases are more methylated, and blue where less." +
                 (regions > max_dots ? " The strongest " + grouped(max_dots) + " are shown." : ""),
             page);
  Json close_ups = Json::array();
  for (const DmrOutcome::Listed& listed : strongest(outcome, max_close_ups))
    close_ups.push_back(close_up_json(input, outcome, listed));
  if (regions > 0) {
    page.add("h2", "The strongest regions");
    add_strongest(input, outcome, page);
    page.add("h2", "Sample by sample").add("label#level", "Level");
    add_figure(
        "regions",
        fmt::format("Cases are red and controls blue, up to {} of each. The region is shaded.",
                    max_drawn_samples),
        page);
  }
  page.add("h2", "Inputs");
  add_source(input, page);
  return page.finish(
      input.name, text_of({{"genome", overview_json(input, outcome)}, {"closeUps", close_ups}}, -1),
      methylation_script);
}

}  // namespace viaduct::methylation
