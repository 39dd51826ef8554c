// Sets the samples of a methylation case side by side, and tells where they do not meet.
#include "apps/methylation/comparisons.hpp"

#include <fmt/format.h>

#include "apps/methylation/genome/cohorts.hpp"
#include "base/error.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::methylation {
namespace {

/// "chr1:10,469"
std::string first_site_of(const Methylome& sample) {
  for (const auto& [key, own] : sample) {
    const Locus position = own.pileup->from(0)->position;
    if (position != beyond_any_locus) return own.name + ":" + grouped(position + 1);
  }
  return {};
}

std::string some_of(std::span<const std::string_view> names) {
  constexpr std::size_t most = 5;
  return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), most)), ", "),
                     names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

/// Builds each comparison's cohorts by chromosome, and warns where the inputs do not match.
class Gathering {
 public:
  Gathering(const DmrCase& input, std::span<const Methylome> methylomes, DmrOutcome& outcome)
      : input_(&input), methylomes_(methylomes), outcome_(&outcome) {}

  void finish() {
    for (auto& [key, name] : chromosome_names(methylomes_))
      outcome_->chromosomes.push_back({key, name});
    warn_of_absent_chromosomes();
    for (const DmrComparison& comparison : input_->comparisons) gather(comparison);
    warn_of_foreign_genes();
  }

 private:
  void gather(const DmrComparison& comparison) {
    DmrOutcome::Comparison& own = outcome_->comparisons.emplace_back();
    for (const auto& [key, name] : outcome_->chromosomes)
      own.cohorts.push_back(cohort_on(key, methylomes_, comparison.samples, comparison.cases));
    // Within chosen regions, a sample may well have no reads.
    const auto stranger = find_stranger(own.cohorts, comparison.samples.size());
    const auto is_empty = [&](std::size_t sample) { return has_no_reads(sample); };
    if (stranger && (input_->regions.empty() || std::ranges::all_of(comparison.samples, is_empty)))
      reject_stranger(comparison, *stranger);
    warn_of_empty_samples(comparison);
    warn_of_lone_chromosomes(comparison, own.cohorts);
    warn_of_sparse_samples(comparison, own.cohorts);
  }

  [[nodiscard]] bool has_no_reads(std::size_t sample) const {
    return first_site_of(methylomes_[sample]).empty();
  }

  void warn_of_empty_samples(const DmrComparison& comparison) {
    std::vector<std::string_view> names;
    for (const std::size_t sample : comparison.samples) {
      if (has_no_reads(sample)) names.push_back(input_->samples[sample].name);
    }
    if (!names.empty())
      outcome_->warnings.push_back(comparison.prefix() + "the regions have no reads of " +
                                   some_of(names));
  }

  void warn_of_absent_chromosomes() {
    const auto& regions = input_->samples.front().choice.regions;
    if (!regions) return;
    std::vector<std::string_view> names;
    for (const std::string& written : input_->regions) {
      const std::string key = chromosome_key(written.substr(0, written.rfind(':')));
      const auto has_it = [&](const Methylome& sample) { return sample.contains(key); };
      if (regions->contains(key) && std::ranges::none_of(methylomes_, has_it))
        names.push_back(written);
    }
    if (!names.empty())
      outcome_->warnings.push_back("no sample has the chromosome of " + some_of(names));
  }

  void warn_of_sparse_samples(const DmrComparison& comparison, std::span<const Cohort> cohorts) {
    const std::vector<double> shares = shares_of_sites(cohorts, input_->rules);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (shares[i] >= 0.1 || has_no_reads(comparison.samples[i])) continue;
      outcome_->warnings.push_back(fmt::format(
          "{}{} counts at only about {:.1f} % of the sites; check its assembly and its depth",
          comparison.prefix(), input_->samples[comparison.samples[i]].name, 100 * shares[i]));
    }
  }

  void warn_of_lone_chromosomes(const DmrComparison& comparison, std::span<const Cohort> cohorts) {
    std::vector<std::string_view> names;
    for (auto cohort = cohorts.begin();
         const DmrOutcome::Chromosome& chromosome : outcome_->chromosomes) {
      const auto has_it = [&](std::size_t sample) {
        return methylomes_[sample].contains(chromosome.key);
      };
      if (cohort++->samples.empty() && std::ranges::any_of(comparison.samples, has_it))
        names.push_back(chromosome.name);
    }
    if (names.empty()) return;
    outcome_->warnings.push_back(
        comparison.prefix() + "left out, since only one group has reads there: " + some_of(names));
  }

  [[noreturn]] void reject_stranger(const DmrComparison& comparison, std::size_t place) const {
    const bool is_case = place < comparison.cases;
    const std::array pair{comparison.samples[place],
                          comparison.samples[is_case ? comparison.cases : 0]};
    for (const std::size_t number : pair) {
      if (!has_no_reads(number)) continue;
      const MethylationFile& file = input_->samples[number].files.front();
      throw InputError(
          "{}:{}: no row from here on has reads that the case chooses; check the keys regions, "
          "modification, strand and context",
          file.path.string(), file.first_line);
    }
    const MethylationFile& file = input_->samples[pair[0]].files.front();
    throw InputError(
        "{}:{}: this sample has no site in common with the {}: its first is at {}, and that of {} "
        "at {}; check that all have the same assembly and names of chromosomes",
        file.path.string(), file.first_line, is_case ? "controls" : "cases",
        first_site_of(methylomes_[pair[0]]), input_->samples[pair[1]].path.string(),
        first_site_of(methylomes_[pair[1]]));
  }

  void warn_of_foreign_genes() {
    const auto has_genes = [&](const auto& chromosome) {
      return outcome_->genes.contains(chromosome.key);
    };
    if (input_->genes && std::ranges::none_of(outcome_->chromosomes, has_genes))
      outcome_->warnings.push_back(input_->genes->string() +
                                   " has none of the samples' chromosomes");
  }

  const DmrCase* input_;
  std::span<const Methylome> methylomes_;
  DmrOutcome* outcome_;
};

}  // namespace

void gather_cohorts(const DmrCase& input, std::span<const Methylome> methylomes,
                    DmrOutcome& outcome) {
  Gathering(input, methylomes, outcome).finish();
}

}  // namespace viaduct::methylation
