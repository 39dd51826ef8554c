// Genes or other features from a GTF, GFF3 or BED file, or from a table with a header.
#include "apps/methylation/genome/feature_file.hpp"

#include <algorithm>

#include "apps/methylation/genome/feature_columns.hpp"
#include "apps/methylation/genome/text_rows.hpp"
#include "base/names.hpp"
#include "formats/number.hpp"

namespace viaduct::methylation {
namespace {

/// Where the start and end of a GTF or GFF3 row stand, or 0. Its source may be several words.
std::size_t start_column(const TextRows& rows) {
  for (std::size_t column = 3; column + 1 < rows.cells().size(); ++column) {
    if (rows.whole(column) >= 0 && rows.whole(column + 1) >= 0) return column;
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

constexpr std::string_view feature_separators = "\t;, ";

[[noreturn]] void refuse_feature_row(std::string_view place) {
  throw InputError(
      "{}: a row must be BED's (chromosome, start, end and perhaps a name), GTF's (with a "
      "gene_id), a GFF3 gene's (under ##gff-version 3) or under a header with chr, start and end, "
      "and have whole numbers with no separators; mend it, or start it with #",
      place);
}

/// A parser of GTF, GFF3 and BED files and of tables, which tells the format from the rows.
class FeatureReader {
 public:
  explicit FeatureReader(const std::filesystem::path& file) : rows_(file) {}

  FeatureLists read(long max_rows) {
    while (taken_ < max_rows && rows_.next() && rows_.cells()[0] != "##FASTA") {
      is_gff_ =
          is_gff_ || (rows_.cells()[0] == "##gff-version" && rows_.cells().back().starts_with('3'));
      if ((taken_ == 0 && take_header()) || rows_.is_remark()) continue;
      if (is_gff_ || rows_.text().find("gene_id ") != std::string_view::npos) {
        take_annotation();
      } else if (separator_ != '\0' || find_table()) {
        take_table_row();
      } else {
        pass_title();
      }
    }
    if (lists_.empty()) refuse_file();
    return std::move(lists_);
  }

 private:
  using Cells = std::vector<std::string>;

  /// A row above the first feature, as one separator cuts it.
  struct RowAbove {
    std::string place;
    char separator;
    std::size_t width;
  };

  // A header may be marked as a comment, but a comment's words are no headings.
  bool take_header() {
    for (const char separator : feature_separators) {
      if (separator == ' ' && rows_.is_remark()) break;
      const auto named = FeatureColumns::named_in(rows_.exact_cells(separator));
      if (!named) continue;
      columns_ = *named;
      above_.clear();
      return true;
    }
    return false;
  }

  [[nodiscard]] bool fits(const Cells& cells, const FeatureColumns& columns) const {
    return std::max({columns.chromosome, columns.start, columns.end}) < cells.size() &&
           !cells[columns.chromosome].empty() && rows_.whole_in(cells[columns.start]) >= 0 &&
           rows_.whole_in(cells[columns.end]) >= 0;
  }

  /// Whether this is the first row of features. R gives the names of its rows no heading.
  bool find_table() {
    for (const char separator : feature_separators) {
      const Cells cells = rows_.exact_cells(separator);
      const bool has_row_name = columns_.headings > 0 && cells.size() == columns_.headings + 1 &&
                                fits(cells, columns_.shifted()) &&
                                (is_number(cells[0]) || !fits(cells, columns_));
      if (has_row_name) columns_ = columns_.shifted();
      if (!fits(cells, columns_)) continue;
      refuse_lost_row(separator, cells.size());
      if (columns_.headings == 0) refuse_shifted_bed(cells);
      rows_.separate_by(separator_ = separator);
      return true;
    }
    return false;
  }

  // After a row's number or name, a chromosome such as 7 would pass for the start.
  void refuse_shifted_bed(const Cells& cells) const {
    constexpr std::int64_t most_chromosomes = 99;
    const std::int64_t second = rows_.whole_in(cells[1]);
    if (cells.size() < 4 || second < 1 || second > most_chromosomes ||
        rows_.whole_in(cells[3]) <= rows_.whole_in(cells[2]))
      return;
    throw InputError(
        "{}: it cannot be told whether {} or {} is the chromosome; add a header with chr, start, "
        "end and name",
        rows_.place(), quote(cells[0]), quote(cells[1]));
  }

  void pass_title() {
    constexpr int max_titles = 100;
    for (const char separator : feature_separators) {
      const Cells cells = rows_.exact_cells(separator);
      if (cells.size() > 2 || (cells.size() == 2 && is_number(cells[1])))
        above_.push_back({rows_.place(), separator, cells.size()});
    }
    if (taken_ > 0 || ++titles_ > max_titles) refuse_file();
  }

  /// A row above that has cells is no title, but a faulty feature or a header that is not known.
  /// A title has words too, so between blanks only its width tells.
  void refuse_lost_row(char separator, std::size_t width) const {
    for (const RowAbove& row : above_) {
      if (row.separator == separator && (separator != ' ' || row.width == width))
        refuse_feature_row(row.place);
    }
  }

  [[noreturn]] void refuse_file() const {
    for (const char separator : feature_separators) refuse_lost_row(separator, 0);
    refuse_feature_row(rows_.place());
  }

  [[nodiscard]] Interval interval_of(std::int64_t start, std::int64_t end) const {
    if (start < 0 || end < start || std::cmp_greater_equal(end, beyond_any_locus))
      refuse_feature_row(rows_.place());
    return {static_cast<Locus>(start), static_cast<Locus>(end)};
  }

  // A row that was typed into a file of tabs may have spaces.
  void take_table_row() {
    Cells cells = rows_.exact_cells(separator_);
    if (cells.size() == 1) cells = rows_.exact_cells(' ');
    if (!fits(cells, columns_)) refuse_feature_row(rows_.place());
    const Interval interval = interval_of(rows_.whole_in(cells[columns_.start]) - columns_.origin,
                                          rows_.whole_in(cells[columns_.end]));
    const std::string& chromosome = cells[columns_.chromosome];
    std::string name = columns_.name_in(cells);
    if (name.empty()) name = fmt::format("{}:{}-{}", chromosome, interval.start + 1, interval.end);
    lists_[chromosome_key(chromosome)].push_back({interval, printable(name)});
    ++taken_;
  }

  std::size_t find_start_column() {
    if (taken_ > 0 || is_gff_) return start_column(rows_);
    for (const char separator : feature_separators) {
      rows_.separate_by(separator);
      if (const std::size_t column = start_column(rows_)) return column;
    }
    return 0;
  }

  void take_annotation() {
    const std::size_t column = find_start_column();
    if (column == 0) refuse_feature_row(rows_.place());
    if (is_gff_ && !rows_.cells()[column - 1].ends_with("gene")) return;
    const Interval interval = interval_of(rows_.whole(column) - 1, rows_.whole(column + 1));
    const std::string key = chromosome_key(rows_.cells()[0]);
    std::vector<Feature>& list = lists_[key];
    ++taken_;
    if (is_gff_) {
      std::string_view name;
      for (const char* label : {"Name=", "gene_name=", "ID="}) {
        if (name.empty()) name = attribute_of(rows_.text(), label);
      }
      list.push_back({interval, printable(name)});
      return;
    }
    // Each transcript stands alone, since copies of a gene may lie far apart under one id.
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
  char separator_ = '\0';  // of BED or a table, from its first feature on
  FeatureColumns columns_;
  std::vector<RowAbove> above_;
  long titles_ = 0, taken_ = 0;
  FeatureLists lists_;
  std::map<std::pair<std::string, std::string>, std::size_t> genes_;  // by chromosome and ids
};

}  // namespace

FeatureLists read_features(const std::filesystem::path& file, long max_rows) {
  return FeatureReader(file).read(max_rows);
}

}  // namespace viaduct::methylation
