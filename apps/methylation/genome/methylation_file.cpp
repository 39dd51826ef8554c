// Reading the rows of a file of reads by site.
#include "apps/methylation/genome/methylation_file.hpp"

#include <algorithm>
#include <cmath>

#include "apps/methylation/genome/text_rows.hpp"
#include "base/names.hpp"

namespace viaduct::methylation {
namespace {

constexpr std::size_t max_chromosomes = 1'000'000;
constexpr std::int64_t last_position = 4'000'000'000;

/// A parser that adds the rows of one file to a sample's methylome.
class SiteReader {
 public:
  SiteReader(const MethylationFile& file, const RowChoice& choice, Methylome& methylome)
      : file_(&file),
        choice_(&choice),
        methylome_(&methylome),
        rows_(file.path, file.separator),
        position_column_(file.columns[file.caller == Caller::hmapper ? 0 : 1]) {}

  void read(const std::function<void(std::int64_t)>& heed) {
    std::int64_t told = 0;
    while (rows_.next()) {
      if (rows_.bytes_taken() > told)
        heed(rows_.bytes_taken() - std::exchange(told, rows_.bytes_taken()));
      if (rows_.line() < file_->first_line) continue;
      const std::span cells = rows_.cells();
      written_position_ = cells.size() == file_->width ? rows_.whole(position_column_) : -1;
      if (written_position_ < 0 || cells.front().starts_with('#')) [[unlikely]] {
        if (rows_.is_remark() || std::ranges::equal(cells, file_->header)) continue;
        if (cells.size() != file_->width) {
          throw InputError("{}: this row has {} cells and the others have {}; mend or remove it",
                           rows_.place(), cells.size(), file_->width);
        }
      }
      take_row();
    }
  }

 private:
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return rows_.cells()[file_->columns[column]];
  }

  void take_row() {
    switch (file_->caller) {
      case Caller::bismark:
      case Caller::methyldackel:
        return take_pair(cell(0), position(file_->caller == Caller::bismark ? 1 : 0), 4, 5);
      case Caller::cytosine_report:
        if (!is_on_strand(2) || (file_->columns.size() > 5 && !is_in_context(5))) return;
        return take_pair(cell(0), position(1), 3, 4);
      case Caller::modkit:
        if (!is_modification(3) || !has_motif(3) || !is_on_strand(5)) return;
        return take(cell(0), position(0), count(11), count(9));
      case Caller::dss:
        return take(cell(0), position(1), count(3), count(2));
      case Caller::methylkit:
        if (!is_on_strand(2)) return;
        return take(cell(0), position(1), percentage_of(count(3), 4), count(3));
      case Caller::hmapper: {
        const std::size_t plain = choice_->modification == Modification::methyl ? 1 : 4;
        return take_pair(file_->chromosome, position(0), plain + 2, plain);
      }
    }
  }

  [[noreturn, gnu::cold]] void reject(std::size_t column, std::string_view wanted) const {
    throw InputError("{}: cell {} is {}, where {} must be; mend or remove the row", rows_.place(),
                     column + 1, quote(rows_.cells()[column]), wanted);
  }

  [[nodiscard]] Locus position(int origin) const {
    if (written_position_ < origin || written_position_ > last_position)
      reject(position_column_, origin == 0 ? "a position from 0" : "a position from 1");
    return written_position_ - origin;
  }

  [[nodiscard, gnu::always_inline]] std::uint32_t count(std::size_t column) const {
    const std::int64_t value = rows_.whole(file_->columns[column]);
    if (value < 0 || std::cmp_greater(value, max_reads)) [[unlikely]]
      reject(file_->columns[column], "a count of reads");
    return value;
  }

  [[nodiscard]] std::uint32_t percentage_of(std::uint32_t reads, std::size_t column) const {
    if (reads == 0) return 0;
    const double percent = rows_.number(file_->columns[column]);
    const double both = percent + rows_.number(file_->columns[column + 1]);
    if (std::isnan(percent) || percent < 0 || percent > 100)
      reject(file_->columns[column], "the percentage of reads that are methylated");
    if (std::isnan(both) || both < 50 || both > 101)
      reject(file_->columns[column + 1], "the percentage of unmethylated reads");
    return std::lround(reads * percent / 100);
  }

  [[nodiscard]] bool is_on_strand(std::size_t column) const {
    if (choice_->strand == DnaStrand::both) return true;
    const bool is_forward = cell(column).find_first_of("+Ff") == 0;
    if (!is_forward && cell(column).find_first_of("-Rr") != 0)
      reject(file_->columns[column], "+ or -, since the case chooses a strand,");
    return is_forward == (choice_->strand == DnaStrand::forward);
  }

  [[nodiscard]] bool is_in_context(std::size_t column) const {
    std::string_view name = cell(column);
    if (name == "CpG") name = "CG";
    const auto* exact = std::ranges::find(context_names, name);  // which spares most rows the rest
    const std::optional<std::size_t> context = exact != context_names.end()
                                                   ? exact - context_names.begin()
                                                   : find_name(name, context_names);
    if (!context) reject(file_->columns[column], "CG, CHG or CHH");
    return static_cast<Context>(*context) == choice_->context;
  }

  // A code of SAM's or of ChEBI's, perhaps with a motif after it. C is any change to a cytosine.
  [[nodiscard]] bool is_modification(std::size_t column) const {
    const std::string_view code = cell(column).substr(0, cell(column).find(','));
    if (choice_->modification == Modification::hydroxymethyl) return code == "h" || code == "76792";
    return code == "m" || code == "C" || code == "27551";
  }

  // "m,CHG,0" is a code, a motif, and the cytosine's place in it. The letters after that give the
  // context. A row that shows none, with no motif or with C alone, is taken to be CG.
  [[nodiscard]] bool has_motif(std::size_t column) const {
    const std::string_view name = cell(column);
    const std::size_t first = name.find(',');
    const std::size_t last = name.rfind(',');
    if (last <= first + 2 || first == std::string_view::npos)
      return choice_->context == Context::cg;
    const std::string_view motif = name.substr(first + 1, last - first - 1);
    const std::size_t next = name.back() - '0' + 1;
    const auto is_at = [&](std::size_t at, std::string_view letters) {
      return at < motif.size() && letters.find(motif[at]) != std::string_view::npos;
    };
    constexpr std::string_view not_g = "ACTHMWY";  // IUPAC's codes
    if (choice_->context == Context::cg) return is_at(next, "G");
    if (is_at(next, not_g) && !is_at(next + 1, "G") && !is_at(next + 1, not_g))
      reject(file_->columns[column], "a motif that tells CHG from CHH");
    return is_at(next, not_g) && is_at(next + 1, choice_->context == Context::chg ? "G" : not_g);
  }

  void take_pair(std::string_view chromosome, Locus position, std::size_t modified_column,
                 std::size_t plain_column) {
    const std::uint32_t modified = count(modified_column);
    take(chromosome, position, modified, modified + count(plain_column));
  }

  void take(std::string_view chromosome, Locus position, std::uint32_t modified,
            std::uint32_t reads) {
    if (modified > reads) [[unlikely]] {
      throw InputError("{}: {} of {} reads are methylated, which cannot be; mend or remove the row",
                       rows_.place(), modified, reads);
    }
    if (chromosome != chromosome_) [[unlikely]]
      turn_to(chromosome);
    if (reads == 0 || pileup_ == nullptr) return;
    if (regions_ == nullptr || regions_->nearest({position, position + 1}).distance == 0)
      pileup_->add({position, modified, reads});
  }

  void turn_to(std::string_view chromosome) {
    chromosome_ = chromosome;
    const std::string key = chromosome_key(chromosome);
    pileup_ = nullptr;
    if (choice_->regions) {
      const auto regions = choice_->regions->find(key);
      if (regions == choice_->regions->end()) return;
      regions_ = &regions->second;
    }
    NamedPileup& own = (*methylome_)[key];
    if (!own.pileup) {
      own = {printable(chromosome), std::make_shared<Pileup>()};
      std::ranges::replace(own.name, ' ', '_');  // a BED file has no quotes
      if (newest_ != nullptr) newest_->give_room_to(*own.pileup);
      newest_ = own.pileup.get();
    }
    pileup_ = own.pileup.get();
    if (methylome_->size() > max_chromosomes) {
      throw InputError("{}: it names over {} chromosomes; choose some with the key regions",
                       rows_.place(), max_chromosomes);
    }
  }

  const MethylationFile* file_;
  const RowChoice* choice_;
  Methylome* methylome_;
  TextRows rows_;
  std::size_t position_column_;
  std::int64_t written_position_ = 0;
  std::string chromosome_;
  Pileup* pileup_ = nullptr;  // null on a chromosome that is left out
  Pileup* newest_ = nullptr;
  const FeatureIndex* regions_ = nullptr;
};

}  // namespace

Methylome read_sample(std::span<const MethylationFile> files, const RowChoice& choice,
                      const std::function<void(std::int64_t)>& heed,
                      std::vector<std::string>& warnings) {
  Methylome methylome;
  for (const MethylationFile& file : files) SiteReader(file, choice, methylome).read(heed);
  std::int64_t repeats = 0;
  for (auto& [key, own] : methylome) repeats += own.pileup->settle();
  if (repeats > 0 && files.front().caller != Caller::hmapper) {
    warnings.push_back(
        fmt::format("{}: {} of its rows repeat a position, and their reads are added up",
                    files.front().path.string(), repeats));
  }
  return methylome;
}

}  // namespace viaduct::methylation
