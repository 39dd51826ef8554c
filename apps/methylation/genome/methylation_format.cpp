// Telling from its first rows which program wrote a file of reads by site.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/methylation/genome/methylation_file.hpp"
#include "apps/methylation/genome/text_rows.hpp"
#include "base/names.hpp"

namespace viaduct::methylation {
namespace {

constexpr int max_rows_above_sites = 100, rows_inspected = 20;
constexpr std::string_view site_separators = "\t;,|";

/// The columns that one methylation caller writes in a row.
struct RowForm {
  Caller caller;
  /// A letter for each cell: w is a whole number, s a strand, a dot anything, and a dash not used.
  std::string_view pattern;
  /// Of the cells used, if a header may give them in any order and among others.
  std::vector<std::string_view> names{};
};

const std::vector<RowForm>& row_forms() {
  static const std::vector<RowForm> all{
      {Caller::bismark, ".ww.ww"},
      {Caller::methyldackel, ".ww.ww"},
      {Caller::dss, ".www", {"chr", "pos", "N", "X"}},
      {Caller::methylkit, "-.wsw..", {"chr", "base", "strand", "coverage", "freqC", "freqT"}},
      {Caller::cytosine_report, ".wsww.-"},
      {Caller::cytosine_report, ".wsww."},
      {Caller::cytosine_report, ".wsww"},
      {Caller::modkit, ".ww.wsww.w.wwwwwww"},
      {Caller::hmapper, "wwwwwww"}};
  return all;
}

/// Empty unless the header has them all.
std::vector<std::size_t> named_columns(const RowForm& form, std::span<const std::string> header) {
  const std::vector<std::string_view> known(header.begin(), header.end());
  std::vector<std::size_t> columns;
  for (const std::string_view name : form.names) {
    if (const auto column = find_name(name, known)) columns.push_back(*column);
  }
  columns.resize(columns.size() == form.names.size() ? columns.size() : 0);
  return columns;
}

/// Where the form's cells stand in the row, after `shift` others. Empty if they are not there.
std::vector<std::size_t> columns_in(const TextRows& rows, const RowForm& form, std::size_t shift,
                                    std::span<const std::string> header) {
  std::vector<std::size_t> columns = named_columns(form, header);
  const bool is_named = !columns.empty();
  if (rows.cells().size() != shift + (is_named ? header.size() : form.pattern.size())) return {};
  for (std::size_t at = 0, used = 0; at < form.pattern.size(); ++at) {
    const char kind = form.pattern[at];
    if (kind == '-') continue;
    if (!is_named) columns.push_back(at);
    const std::size_t column = columns[used++] += shift;
    const std::string_view cell = rows.cells()[column];
    if (kind == 'w' && rows.whole(column) < 0) return {};
    if (kind == 's' && (cell.size() != 1 || cell.find_first_of("+-.FRfr") != 0)) return {};
  }
  return columns;
}

/// Mostly numbers, or with a strand where a cytosine report has one.
bool looks_like_a_site(const TextRows& rows) {
  std::size_t numbers = 0;
  for (std::size_t i = 0; i < rows.cells().size(); ++i)
    numbers += std::isnan(rows.number(i)) ? 0 : 1;
  const bool has_strand =
      rows.cells().size() > 4 && (rows.cells()[2] == "+" || rows.cells()[2] == "-");
  return has_strand || (numbers > 1 && 2 * numbers >= rows.cells().size() - 1);
}

/// What a heading says that its column counts.
enum class Counted { unknown, share, unmethylated, methylated, all };

Counted counted_under(std::string_view heading) {
  const std::string name = folded(heading);
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
  };
  if (heading.find('%') != std::string_view::npos || has({"pct", "perc", "frac", "ratio", "beta"}))
    return Counted::share;
  if (is({"u", "t", "numts"}) || has({"unmeth", "nonmeth", "notmeth", "unmod"}))
    return Counted::unmethylated;
  if (is({"m", "x", "numcs"}) || has({"meth", "modified"})) return Counted::methylated;
  return is({"n", "reads"}) || has({"cov", "total", "depth"}) ? Counted::all : Counted::unknown;
}

/// The two counts of reads that stand side by side in a format's row.
struct CountPair {
  std::size_t first;
  std::array<Counted, 2> kinds{Counted::methylated, Counted::unmethylated};
  std::string_view words = "the methylated and then the unmethylated reads";
};

std::optional<CountPair> count_pair_of(Caller caller) {
  if (caller == Caller::bismark || caller == Caller::methyldackel) return CountPair{4};
  if (caller == Caller::cytosine_report) return CountPair{3};
  if (caller != Caller::dss) return std::nullopt;
  return CountPair{
      2, {Counted::all, Counted::methylated}, "all reads and then the methylated ones"};
}

/// Detects a methylation file's caller and columns from its first rows.
class FormatInspector {
 public:
  FormatInspector(const std::filesystem::path& path, std::optional<Caller> stated)
      : rows_(path), stated_(stated) {
    file_.path = path;
  }

  /// Empty if it has no rows.
  std::optional<MethylationFile> inspect(std::vector<std::string>& warnings) {
    if (!find_first_site()) return std::nullopt;
    const bool is_bed = file_.caller == Caller::bismark || file_.caller == Caller::methyldackel;
    if (is_bed && !is_certain_) file_.caller = author_of_bed();
    const bool are_counts_named = follow_header();
    if (is_bed && !are_counts_named) check_percentages(warnings);
    if (file_.caller == Caller::dss && !is_certain_) check_four_columns(are_counts_named);
    if (file_.caller == Caller::methylkit && !is_certain_) check_methylkit_header();
    return file_;
  }

 private:
  // A row of numbers that fits nothing is left to the reader, which can say what is wrong with it.
  bool find_first_site() {
    std::string misfit;
    for (int count = 0; count < max_rows_above_sites && rows_.next();) {
      has_track_ = has_track_ || folded(rows_.cells().front()) == "track";
      if (rows_.is_remark()) {
        note_headings();
        continue;
      }
      ++count;
      bool is_data = false;
      if (try_separators(is_data)) return true;
      if (!is_data) note_headings();
      if (is_data && file_.first_line == 0) file_.first_line = rows_.line();
      if (is_data && misfit.empty())
        misfit = fmt::format("{}: {}", rows_.place(), quote(rows_.text()));
      rows_.separate_by('\t');
    }
    if (misfit.empty()) return false;
    if (stated_) {
      throw InputError("{} is no row of the format {}; correct or remove the key format", misfit,
                       name_of(*stated_, caller_names));
    }
    throw InputError(
        "{} is in no format that is known; give Bismark's coverage or cytosine report, "
        "MethylDackel's bedGraph, modkit's bedMethyl, a table for DSS or methylKit, or a folder of "
        "HPG-HMapper's",
        misfit);
  }

  /// Whether the row is a site of a known form. `is_data` is set if it only looks like one.
  bool try_separators(bool& is_data) {
    for (const char separator : site_separators) {
      rows_.separate_by(separator);
      if (rows_.cells().empty()) break;
      if (!are_column_numbers(rows_.cells())) {
        if (recognise(separator)) return true;
        is_data = is_data || looks_like_a_site(rows_);
      }
      if (!is_data) headers_[separator].assign(rows_.cells().begin(), rows_.cells().end());
    }
    return false;
  }

  // A header may be marked as a comment, and its headings may hold blanks.
  void note_headings() {
    for (const char separator : site_separators) {
      if (auto cells = rows_.exact_cells(separator); cells.size() > 3)
        headings_[separator] = std::move(cells);
    }
  }

  /// Of one of the format's columns, or empty. Row numbers may have none.
  std::string heading_of(std::size_t column) {
    for (const std::vector<std::string>& header : {headings_[file_.separator], file_.header}) {
      const std::size_t shift = file_.width - header.size();
      if (shift <= std::min<std::size_t>(file_.columns[0], 1))
        return header[file_.columns[column] - shift];
    }
    return {};
  }

  // R and pandas number their rows, in a column that has no name.
  bool recognise(char separator) {
    const std::vector<std::string>& header = headers_[separator];
    const std::span cells = rows_.cells();
    if (cells.front().find_last_of(",;|") == cells.front().size() - 1) return false;
    const bool may_be_numbered = header.size() + 1 == cells.size() && rows_.whole(0) >= 0;
    for (const RowForm& form : row_forms()) {
      if (stated_ ? form.caller != stated_ : form.caller == Caller::hmapper) continue;
      file_.columns = columns_in(rows_, form, 0, header);
      if (file_.columns.empty() && may_be_numbered)
        file_.columns = columns_in(rows_, form, 1, header);
      if (file_.columns.empty()) continue;
      file_.caller = form.caller;
      file_.separator = separator;
      file_.width = cells.size();
      file_.header = header;
      if (file_.first_line == 0) file_.first_line = rows_.line();
      is_certain_ = stated_ || !named_columns(form, header).empty();
      return true;
    }
    return false;
  }

  [[nodiscard]] std::int64_t whole(std::size_t column) const {
    return rows_.whole(file_.columns[column]);
  }
  [[nodiscard]] bool is_bedgraph() const {
    const std::string name = folded(file_.path.filename().string());
    return has_track_ || name.ends_with("bedgraph") || name.ends_with("bedgraphgz");
  }

  /// Calls `look` with this row and the next few, while it returns true.
  bool all_first_rows(const std::function<bool()>& look) {
    for (int count = 1; rows_.cells().size() != file_.width || rows_.is_remark() || look();
         ++count) {
      if (count == rows_inspected || !rows_.next()) return true;
    }
    return false;
  }

  // Bismark's site ends where it starts, unless it has merged the two strands.
  [[nodiscard]] Caller author_of_bed() const {
    const std::int64_t length = whole(2) - whole(1);
    if (length == 0) return Caller::bismark;
    if (length == 2 || is_bedgraph()) return Caller::methyldackel;
    throw InputError(
        "{}: with no track line, it cannot be told whether positions count from 0 or from 1; add "
        "format = \"methyldackel\" for 0, or format = \"bismark\" for 1",
        rows_.place());
  }

  void check_percentages(std::vector<std::string>& warnings) {
    const bool agree = all_first_rows([&] {
      const auto reads = static_cast<double>(whole(4) + whole(5));
      const double share = static_cast<double>(whole(4)) / reads;
      const double stated = rows_.number(file_.columns[3]);
      const bool differs = std::abs(stated - 100 * share) > 1 && std::abs(stated - share) > 0.01;
      return !differs || whole(4) < 0 || whole(5) < 0;
    });
    if (agree) return;
    const std::string misfit =
        fmt::format("{}: the percentage does not fit the two counts after it", rows_.place());
    if (!stated_) {
      throw InputError(
          R"({}; give the methylated and then the unmethylated reads, or add format = "{}" if they are those)",
          misfit, name_of(file_.caller, caller_names));
    }
    warnings.push_back(misfit +
                       ", which are taken to be the methylated and the unmethylated reads");
  }

  /// Tables of other programs have the shape of a format, and other counts in its columns. Returns
  /// whether the header names both counts.
  bool follow_header() {
    const auto pair = count_pair_of(file_.caller);
    if (!pair) return false;
    const std::array headings{heading_of(pair->first), heading_of(pair->first + 1)};
    const std::array kinds{counted_under(headings[0]), counted_under(headings[1])};
    if (kinds == std::array{pair->kinds[1], pair->kinds[0]}) {
      std::swap(file_.columns[pair->first], file_.columns[pair->first + 1]);
      return true;
    }
    const auto fits = [&](int i) {
      return kinds.at(i) == Counted::unknown || kinds.at(i) == pair->kinds.at(i);
    };
    if (fits(0) && fits(1)) return kinds == pair->kinds;
    throw InputError(
        "{}: the header does not fit the format {}, which has {} in place of {} and {}; give those "
        "columns, or correct the header",
        rows_.place(), name_of(file_.caller, caller_names), pair->words, quote(headings[0]),
        quote(headings[1]));
  }

  void check_methylkit_header() const {
    if (file_.header.size() != file_.width) return;
    throw InputError(
        R"({}: the header does not fit the format methylkit, which has chr, base, strand, coverage, freqC and freqT; give those columns, or add format = "methylkit" if it has them)",
        rows_.place());
  }

  void check_four_columns(bool are_counts_named) {
    const std::string place = rows_.place();
    if (is_bedgraph() || all_first_rows([&] { return whole(2) - whole(1) == 1; })) {
      throw InputError(
          "{}: this is a bedGraph of levels, with no counts of reads; give Bismark's coverage "
          "file, or add format = \"dss\" if its columns are chr, pos, N and X",
          place);
    }
    if (!are_counts_named && file_.header.size() == 4 &&
        folded(file_.header[0]).starts_with("chr")) {
      throw InputError(
          "{}: it cannot be told what {} and {} count; add format = \"dss\" if they are all reads "
          "and the methylated ones",
          place, quote(file_.header[2]), quote(file_.header[3]));
    }
  }

  TextRows rows_;
  std::optional<Caller> stated_;
  MethylationFile file_;
  bool has_track_ = false, is_certain_ = false;
  std::map<char, std::vector<std::string>> headers_;   // the last row of words, by each separator
  std::map<char, std::vector<std::string>> headings_;  // the same, cut only at that separator
};

/// For both strands, a chromosome's mixed map if it has one.
std::multimap<std::string, std::filesystem::path> maps_in(const std::filesystem::path& folder,
                                                          DnaStrand strand) {
  constexpr std::array<std::string_view, 3> kinds{"mix", "forward", "reverse"};
  std::map<std::string, std::array<std::filesystem::path, 3>> found;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    std::filesystem::path name = entry.path().filename();
    if (name.extension() == ".gz") name = name.stem();
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      const std::string start = fmt::format("methylation_map_{}_", kinds[kind]);
      if (name.string().starts_with(start) && folded(name.extension().string()) == "csv")
        found[name.stem().string().substr(start.size())][kind] = entry.path();
    }
  }
  std::multimap<std::string, std::filesystem::path> maps;
  for (const auto& [number, paths] : found) {
    const bool adds_strands = strand == DnaStrand::both && paths[0].empty();
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      if (!paths[kind].empty() && (adds_strands || static_cast<DnaStrand>(kind) == strand))
        maps.emplace("chr" + number, paths[kind]);
    }
  }
  if (maps.empty()) {
    throw InputError("{}: the folder has no methylation_map_{}_N.csv; name a sample's file instead",
                     folder.string(), kinds[std::max(static_cast<int>(strand), 1)]);
  }
  return maps;
}

void check_choice(const MethylationFile& file, const RowChoice& choice) {
  const auto require = [&](bool is_chosen, std::string_view key, std::vector<Caller> callers) {
    if (!is_chosen || std::ranges::count(callers, file.caller) > 0) return;
    throw InputError("{0}:{1}: the format {2} does not tell the {3}; remove the key {3}",
                     file.path.string(), file.first_line, name_of(file.caller, caller_names), key);
  };
  using enum Caller;
  require(choice.modification != Modification::methyl, "modification", {modkit, hmapper});
  require(choice.strand != DnaStrand::both, "strand",
          {cytosine_report, modkit, methylkit, hmapper});
  require(choice.context != Context::cg, "context", {cytosine_report, modkit});
}

}  // namespace

std::vector<MethylationFile> inspect_sample(const std::filesystem::path& path,
                                            std::optional<Caller> stated, const RowChoice& choice,
                                            std::vector<std::string>& warnings) {
  std::vector<MethylationFile> files;
  if (is_directory(path)) {
    for (const auto& [chromosome, map] : maps_in(path, choice.strand)) {
      if (const auto file = FormatInspector(map, Caller::hmapper).inspect(warnings))
        files.emplace_back(*file).chromosome = chromosome;
    }
  } else if (stated == Caller::hmapper ||
             path.filename().string().starts_with("methylation_map_")) {
    throw InputError("{}: a sample of HPG-HMapper's is a folder; name that", path.string());
  } else if (const auto file = FormatInspector(path, stated).inspect(warnings)) {
    files.push_back(*file);
  }
  if (files.empty())
    throw InputError("{}:1: it holds no row of reads; name a methylation caller's output",
                     path.string());
  check_choice(files.front(), choice);
  return files;
}

}  // namespace viaduct::methylation
