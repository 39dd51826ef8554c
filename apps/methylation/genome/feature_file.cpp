// Genes or other features from a GTF, GFF3 or BED file.
#include "apps/methylation/genome/feature_file.hpp"

#include <cmath>

#include "apps/methylation/genome/text_rows.hpp"
#include "base/names.hpp"

namespace viaduct::methylation {
namespace {

/// Where a row's start and end stand. A GTF row's source may be several words.
std::size_t start_column(const TextRows& rows, bool is_gff = false) {
  const std::size_t width = rows.cells().size();
  const bool is_gtf = is_gff || rows.text().find("gene_id ") != std::string_view::npos;
  for (std::size_t column = is_gtf ? 3 : 1; column + 1 < width; ++column) {
    if (rows.whole(column) >= 0 && rows.whole(column + 1) >= 0) return column;
    if (!is_gtf) break;
  }
  return 0;
}

/// Of `key "value";` or `key=value;` in a row.
std::string_view attribute_of(std::string_view row, std::string_view key) {
  const std::size_t at = row.find(key);
  if (at == std::string_view::npos) return {};
  row.remove_prefix(std::min(row.find_first_not_of(" \"", at + key.size()), row.size()));
  return row.substr(0, row.find_first_of("\";\r"));
}

/// A parser of GTF, GFF3 and BED files, which tells the format from the rows.
class FeatureReader {
 public:
  explicit FeatureReader(const std::filesystem::path& file) : rows_(file) {}

  FeatureLists read(long max_rows) {
    constexpr int max_rows_above = 100;
    for (long taken = 0, above = 0; taken < max_rows && rows_.next();) {
      if (rows_.cells()[0] == "##FASTA") break;
      is_gff_ =
          is_gff_ || (rows_.cells()[0] == "##gff-version" && rows_.cells().back().starts_with('3'));
      if (rows_.is_remark()) continue;
      const std::size_t column =
          taken > 0 || is_gff_ ? start_column(rows_, is_gff_) : find_separator();
      if (column > 0) {
        if (is_gff_ && !rows_.cells()[column - 1].ends_with("gene")) continue;
        take(column);
        ++taken;
      } else if (taken > 0 || has_a_start() || ++above > max_rows_above) {
        reject();
      }
    }
    if (lists_.empty()) reject();
    return std::move(lists_);
  }

 private:
  std::size_t find_separator() {
    for (const char separator : {'\t', ';', ','}) {
      rows_.separate_by(separator);
      if (const std::size_t column = start_column(rows_)) return column;
    }
    rows_.separate_by('\t');
    return 0;
  }

  [[nodiscard]] bool has_a_start() const {
    return rows_.cells().size() > 2 && !std::isnan(rows_.number(1) + rows_.number(2));
  }

  [[noreturn]] void reject() const {
    throw InputError(
        "{}: a row must be BED's (chromosome, start, end and perhaps a name), GTF's (with a "
        "gene_id) or a GFF3 gene's (under ##gff-version 3), with whole numbers that have no "
        "separators",
        rows_.place());
  }

  void take(std::size_t column) {
    const bool is_gtf = column > 1;
    const std::int64_t start = rows_.whole(column) - (is_gtf ? 1 : 0);
    const std::int64_t end = rows_.whole(column + 1);
    if (start < 0 || end < start || std::cmp_greater_equal(end, beyond_any_locus)) reject();
    const Interval interval{static_cast<Locus>(start), static_cast<Locus>(end)};
    const std::span cells = rows_.cells();
    const std::string key = chromosome_key(cells[0]);
    std::vector<Feature>& list = lists_[key];
    if (!is_gtf) {
      list.push_back({interval, printable(cells.size() > 3 ? std::string(cells[3])
                                                           : fmt::format("{}:{}-{}", cells[0],
                                                                         start + 1, end))});
      return;
    }
    if (is_gff_) {
      std::string_view name;
      for (const char* label : {"Name=", "gene_name=", "ID="}) {
        if (name.empty()) name = attribute_of(rows_.text(), label);
      }
      list.push_back({interval, printable(name)});
      return;
    }
    // Each training state stands alone, since copies of a gene may lie far apart under one id.
    const std::string_view id = attribute_of(rows_.text(), "gene_id ");
    const auto [known, is_new] = genes_.try_emplace(
        {key, fmt::format("{} {}", id, attribute_of(rows_.text(), "transcript_id "))}, list.size());
    if (is_new) {
      const std::string_view name = attribute_of(rows_.text(), "gene_name ");
      list.push_back({interval, printable(name.empty() ? id : name)});
    }
    Feature& gene = list[known->second];
    gene.start = std::min(gene.start, interval.start);
    gene.end = std::max(gene.end, interval.end);
  }

  TextRows rows_;
  bool is_gff_ = false;
  FeatureLists lists_;
  std::map<std::pair<std::string, std::string>, std::size_t> genes_;  // by chromosome and ids
};

}  // namespace

FeatureLists read_features(const std::filesystem::path& file, long max_rows) {
  return FeatureReader(file).read(max_rows);
}

}  // namespace viaduct::methylation
