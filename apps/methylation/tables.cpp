// The regions as tables, and as tracks for a genome browser.
#include <fmt/format.h>

#include "apps/methylation/report.hpp"
#include "formats/csv_writer.hpp"

namespace viaduct::methylation {
namespace {

bool is_named(const DmrCase& input) { return !input.comparisons.front().name.empty(); }

void start_region_row(const DmrOutcome& outcome, const DmrOutcome::Listed& listed,
                      CsvWriter& rows) {
  rows.text(outcome.chromosomes[listed.chromosome].name)
      .number(listed.region->start)
      .number(listed.region->end);
}

void end_region_row(const DmrCase& input, const DmrOutcome::Listed& listed, CsvWriter& rows) {
  if (is_named(input)) rows.text(input.comparisons[listed.comparison].name);
  rows.end_row();
}

}  // namespace

std::string regions_table(const DmrCase& input, const DmrOutcome& outcome,
                          std::span<const DmrOutcome::Listed> regions) {
  const bool is_dhunter = input.rules.method == DmrMethod::dhunter;
  CsvWriter rows;
  rows.cells("chromosome,start,end,sites,case_mean,control_mean,difference,p_value,q_value");
  if (is_dhunter) rows.cells("haar_difference");
  if (input.genes) rows.cells("gene,gene_distance_bp");
  if (is_named(input)) rows.cells("comparison");
  rows.end_row();
  for (const DmrOutcome::Listed& listed : regions) {
    const Dmr& region = *listed.region;
    start_region_row(outcome, listed, rows);
    rows.number(region.sites)
        .cells(fmt::format("{:.7g},{:.7g},{:.7g},{:.7g},{:.7g}", region.case_mean,
                           region.control_mean, region.difference(), region.p_value,
                           region.q_value));
    if (is_dhunter) rows.number(static_cast<float>(region.haar_difference));
    if (listed.gene.feature) rows.text(listed.gene.feature->name).number(listed.gene.distance);
    if (input.genes && !listed.gene.feature) rows.cells(",");
    end_region_row(input, listed, rows);
  }
  return rows.take_rows();
}

std::string sample_means_table(const DmrCase& input, const DmrOutcome& outcome) {
  CsvWriter rows;
  rows.cells("chromosome,start,end,sample,group,sites,reads,mean");
  if (is_named(input)) rows.cells("comparison");
  rows.end_row();
  for (const DmrOutcome::Listed& listed : outcome.regions) {
    const DmrComparison& comparison = input.comparisons[listed.comparison];
    for (std::size_t i = 0; i < comparison.samples.size(); ++i) {
      const auto& [sites, reads, mean] = listed.region->samples[i];
      start_region_row(outcome, listed, rows);
      rows.text(input.samples[comparison.samples[i]].name)
          .cells(i < comparison.cases ? "case" : "control")
          .cells(fmt::format("{},{},{:.7g}", sites, reads, mean));
      end_region_row(input, listed, rows);
    }
  }
  return rows.take_rows();
}

// A score runs from 0 to 1,000.
std::string regions_bed(const DmrCase& input, const DmrOutcome& outcome) {
  std::string text;
  for (std::size_t number = 1; const DmrOutcome::Listed& listed : outcome.regions) {
    const Dmr& region = *listed.region;
    fmt::format_to(std::back_inserter(text), "{0}\t{1}\t{2}\t{3}_{4}\t{5:.0f}\t.\t{1}\t{2}\t{6}\n",
                   outcome.chromosomes[listed.chromosome].name, region.start, region.end,
                   is_named(input) ? input.comparisons[listed.comparison].name : "dmr", number++,
                   1000 * std::abs(region.difference()),
                   region.difference() > 0 ? "179,38,30" : "31,95,168");
  }
  return text;
}

std::string difference_bedgraph(const DmrCase& input, const DmrOutcome& outcome) {
  std::string text;
  for (std::size_t i = 0; i < input.comparisons.size(); ++i) {
    text += fmt::format(
        "track type=bedGraph name={} description=\"cases less controls\" visibility=full "
        "color=179,38,30 altColor=31,95,168\n",
        is_named(input) ? input.comparisons[i].name : "difference");
    for (std::size_t on = 0; on < outcome.chromosomes.size(); ++on) {
      for (const DifferenceStep& step : outcome.comparisons[i].finds[on].steps) {
        fmt::format_to(std::back_inserter(text), "{}\t{}\t{}\t{}\n", outcome.chromosomes[on].name,
                       step.start, step.end, std::round(1000 * step.difference) / 1000 + 0.0F);
      }
    }
  }
  return text;
}

}  // namespace viaduct::methylation
