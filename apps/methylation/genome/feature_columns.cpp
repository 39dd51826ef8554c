// The headings that people, R, pandas, BioMart and UCSC give a table of genes.
#include "apps/methylation/genome/feature_columns.hpp"

#include <algorithm>

#include "apps/methylation/genome/text_rows.hpp"
#include "base/names.hpp"

namespace viaduct::methylation {
namespace {

/// In the order of the names.
std::vector<std::size_t> columns_under(std::span<const std::string_view> header,
                                       std::initializer_list<std::string_view> names) {
  std::vector<std::size_t> columns;
  for (const std::string_view name : names) {
    if (const auto column = find_name(name, header)) columns.push_back(*column);
  }
  return columns;
}

}  // namespace

// Columns with no names are V1 or X1 and so on in R, and count from 0 in pandas. They are BED's.
std::optional<FeatureColumns> FeatureColumns::named_in(std::span<const std::string> header) {
  const std::vector<std::string_view> all(header.begin(), header.end());
  FeatureColumns bed{.headings = all.size()};
  if (are_column_numbers(all)) return bed;
  if (!all.empty() && all[0].empty() && are_column_numbers(std::span(all).subspan(1)))
    return bed.shifted();
  const auto chromosome =
      columns_under(all, {"chr", "chrom", "chromosome", "chromosome name", "seqnames", "contig",
                          "chromosome/scaffold name", "V1", "X1"});
  const auto start = columns_under(all, {"start", "chromStart", "txStart", "gene start", "begin",
                                         "gene start (bp)", "start position", "V2", "X2"});
  const auto end = columns_under(all, {"end", "chromEnd", "txEnd", "gene end", "stop",
                                       "gene end (bp)", "end position", "V3", "X3"});
  if (chromosome.empty() || start.empty() || end.empty()) return std::nullopt;
  const bool counts_from_one =
      !columns_under(all, {"seqnames", "chromosome name", "gene start (bp)"}).empty();
  return FeatureColumns{
      chromosome[0],
      start[0],
      end[0],
      columns_under(all, {"symbol", "gene symbol", "HGNC symbol", "gene name", "external gene name",
                          "name2", "gene", "name", "label", "gene ID", "gene stable ID",
                          "Ensembl gene ID", "ID", "V4", "X4"}),
      counts_from_one ? 1 : 0,
      all.size()};
}

FeatureColumns FeatureColumns::shifted() const {
  FeatureColumns moved{chromosome + 1, start + 1, end + 1, names, origin, headings};
  for (std::size_t& column : moved.names) ++column;
  return moved;
}

// A dot or NA stands for no value, and a sign is a strand.
std::string FeatureColumns::name_in(std::span<const std::string> cells) const {
  for (const std::size_t column : names) {
    if (column < cells.size() && cells[column] != "NA" && !folded(cells[column]).empty())
      return cells[column];
  }
  return {};
}

}  // namespace viaduct::methylation
