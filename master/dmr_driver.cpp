// Reads the samples of a methylation case, has its chromosomes searched, and writes the regions.
#include "master/dmr_driver.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "base/stop.hpp"
#include "formats/feature_file.hpp"
#include "genome/cohorts.hpp"
#include "master/errands.hpp"
#include "protocol/signal_messages.hpp"
#include "reports/dmr_report.hpp"
#include "reports/wording.hpp"

namespace viaduct {
namespace {

constexpr std::int64_t few_sites = 10'000;

/// A checkpoint, by comparison and chromosome. The reads are not in it, and are read again.
using Searched = std::map<std::pair<std::uint64_t, std::uint64_t>, DmrFinds>;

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

class DmrDriver {
 public:
  DmrDriver(const DmrCase& input, CaseRun& run)
      : input_(&input), run_(&run), threads_(run.crew.roster().front().given) {}

  std::string finish() {
    searched_ = run_->checkpoints.load<Searched>().value_or(Searched());
    outcome_.resumed_searches = std::ssize(searched_);
    outcome_.warnings = input_->warnings;
    run_->announce(*input_, work_text(*input_));
    read_files();
    outcome_.reading_seconds = watch_.seconds();
    for (auto& [key, name] : chromosome_names(methylomes_))
      outcome_.chromosomes.push_back({key, name});
    warn_of_absent_chromosomes();
    for (const DmrComparison& comparison : input_->comparisons) gather(comparison);
    learn();
    search();
    outcome_.searching_seconds = watch_.seconds() - outcome_.reading_seconds;
    conclude();
    const OutputFolder& folder = run_->folder;
    folder.write("dmrs.csv", regions_table(*input_, outcome_));
    folder.write("dmr_samples.csv", sample_means_table(*input_, outcome_));
    folder.write("dmrs.bed", regions_bed(*input_, outcome_));
    folder.write("difference.bedGraph", difference_bedgraph(*input_, outcome_));
    outcome_.run = run_->close(watch_.seconds());
    folder.write("report.html", report_html(*input_, outcome_));
    folder.write("summary.json", summary_json(*input_, outcome_));
    return verdict_text(*input_, outcome_);
  }

 private:
  struct Search {
    std::size_t words = 0;
    Searched::key_type place;
  };

  // A packed file can only be read from its start, so each has a thread, and a few share cores.
  void read_files() {
    const std::size_t samples = input_->samples.size();
    std::int64_t total = 1;
    for (const DmrSample& sample : input_->samples) {
      for (const MethylationFile& file : sample.files) total += file_size(file.path);
    }
    std::atomic<std::int64_t> taken = 0;
    const auto heed = [&](std::int64_t bytes) {
      if (stop_requested()) throw Stopped("stopped while reading; go on with --resume");
      taken += bytes;
    };
    const auto show = [&] { run_->show({taken, total, watch_.seconds(), 0, "reading"}); };
    methylomes_.resize(samples);
    std::vector<std::vector<std::string>> warnings(samples);
    run_on_threads({samples + (input_->genes ? 1 : 0), JobSchedule::queue, show}, 4 * threads_,
                   [&](std::size_t job) {
                     if (job == samples) {
                       outcome_.genes = indexed(read_features(*input_->genes));
                       return;
                     }
                     const DmrSample& sample = input_->samples[job];
                     methylomes_[job] =
                         read_sample(sample.files, sample.choice, heed, warnings[job]);
                   });
    heed(0);
    for (const auto& own : warnings) std::ranges::copy(own, std::back_inserter(outcome_.warnings));
  }

  void gather(const DmrComparison& comparison) {
    const std::size_t number = outcome_.comparisons.size();
    DmrOutcome::Comparison& own = outcome_.comparisons.emplace_back();
    for (const auto& [key, name] : outcome_.chromosomes) {
      const Cohort& cohort = own.cohorts.emplace_back(
          cohort_on(key, methylomes_, comparison.samples, comparison.cases));
      const Searched::key_type place{number, own.cohorts.size() - 1};
      if (!cohort.samples.empty() && !searched_.contains(place))
        queue_.push_back({cohort.words(), place});
    }
    if (const auto stranger = find_stranger(own.cohorts, comparison.samples.size()))
      reject_stranger(comparison, *stranger);
    warn_of_lone_chromosomes(comparison, own.cohorts);
    warn_of_sparse_samples(comparison, own.cohorts);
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
      outcome_.warnings.push_back("no sample has the chromosome of " + some_of(names));
  }

  void warn_of_sparse_samples(const DmrComparison& comparison, std::span<const Cohort> cohorts) {
    const std::vector<double> shares = shares_of_sites(cohorts, input_->rules);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (shares[i] >= 0.1) continue;
      outcome_.warnings.push_back(fmt::format(
          "{}{} counts at only about {:.1f} % of the sites; check its assembly and its depth",
          comparison.prefix(), input_->samples[comparison.samples[i]].name, 100 * shares[i]));
    }
  }

  void warn_of_lone_chromosomes(const DmrComparison& comparison, std::span<const Cohort> cohorts) {
    std::vector<std::string_view> names;
    for (auto cohort = cohorts.begin();
         const DmrOutcome::Chromosome& chromosome : outcome_.chromosomes) {
      const auto has_it = [&](std::size_t sample) {
        return methylomes_[sample].contains(chromosome.key);
      };
      if (cohort++->samples.empty() && std::ranges::any_of(comparison.samples, has_it))
        names.push_back(chromosome.name);
    }
    if (names.empty()) return;
    outcome_.warnings.push_back(
        comparison.prefix() + "left out, since only one group has reads there: " + some_of(names));
  }

  void learn() {
    run_on_threads({outcome_.comparisons.size()}, threads_, [&](std::size_t job) {
      DmrOutcome::Comparison& own = outcome_.comparisons[job];
      own.variability = learn_variability(own.cohorts, input_->rules);
    });
  }

  [[noreturn]] void reject_stranger(const DmrComparison& comparison, std::size_t place) const {
    const bool is_case = place < comparison.cases;
    const std::array pair{comparison.samples[place],
                          comparison.samples[is_case ? comparison.cases : 0]};
    for (const std::size_t number : pair) {
      if (!first_site_of(methylomes_[number]).empty()) continue;
      const MethylationFile& file = input_->samples[number].files.front();
      throw InputError(
          "{}:{}: no row from here on has reads that the case chooses; check the keys regions, "
          "modification, strand and context",
          file.path.string(), file.first_line);
    }
    const MethylationFile& file = input_->samples[pair[0]].files.front();
    throw InputError(
        "{}:{}: this sample has no site in common with the {}: its first is at {}, and that of {} "
        "at "
        "{}; check that all have the same assembly and names of chromosomes",
        file.path.string(), file.first_line, is_case ? "controls" : "cases",
        first_site_of(methylomes_[pair[0]]), input_->samples[pair[1]].path.string(),
        first_site_of(methylomes_[pair[1]]));
  }

  [[nodiscard]] DmrSearch search_of(std::size_t job) const {
    const auto [comparison, chromosome] = queue_[job].place;
    const DmrOutcome::Comparison& own = outcome_.comparisons[comparison];
    return {input_->rules, own.variability, own.cohorts[chromosome]};
  }

  void search() {
    std::ranges::stable_sort(queue_, std::greater(), &Search::words);
    const Stopwatch watch;
    Progress progress{0, 0, 0, 0, "searching"};
    for (const DmrOutcome::Comparison& own : outcome_.comparisons) {
      for (const Cohort& cohort : own.cohorts) progress.total += cohort.words();
    }
    progress.done = progress.total;
    for (const Search& job : queue_) progress.done -= job.words;
    progress.resumed = progress.done;
    std::mutex mutex;
    const auto keep = [&](std::size_t job, DmrFinds finds) {
      const std::scoped_lock lock(mutex);
      searched_[queue_[job].place] = std::move(finds);
      progress.done += queue_[job].words;
    };
    const Errands errands{queue_.size(), input_->schedule, [&] {
                            const std::scoped_lock lock(mutex);
                            if (run_->checkpoints.due()) run_->checkpoints.save(searched_, {});
                            progress.seconds = watch.seconds();
                            run_->show(progress);
                          }};
    Crew& crew = run_->crew;
    if (crew.servers().empty()) {
      run_on_threads(errands, threads_,
                     [&](std::size_t job) { keep(job, find_regions(search_of(job))); });
    } else {
      run_on_servers(
          errands, crew,
          [&](std::size_t job, int rank) { crew.send(rank, SearchChromosome{search_of(job)}); },
          [&](std::size_t job, const Arrival& reply) {
            keep(job, crew.read<ChromosomeSearched>(reply).finds);
          });
    }
    if (progress.done == progress.total) return;
    run_->checkpoints.save(searched_, {});
    run_->stop(progress);
  }

  void conclude() {
    for (DmrOutcome::Comparison& own : outcome_.comparisons) own.finds.resize(own.cohorts.size());
    for (auto& [place, finds] : searched_)
      outcome_.comparisons.at(place.first).finds.at(place.second) = std::move(finds);
    const DmrRules& rules = input_->rules;
    for (auto comparison = input_->comparisons.begin();
         DmrOutcome::Comparison & own : outcome_.comparisons) {
      if (rules.method == DmrMethod::coverage)
        own.unsure = control_false_discoveries(own.finds, rules.fdr);
      const std::string prefix = comparison++->prefix();
      const std::int64_t sites = own.total(&DmrFinds::sites);
      if (rules.method == DmrMethod::coverage && !input_->regions.empty() && sites < few_sites) {
        outcome_.warnings.push_back(fmt::format(
            "{}how replicates vary is learnt from the regions' {} alone, which can hide a "
            "difference; confirm it without regions",
            prefix, counted(sites, "site")));
      }
      if (own.total(&DmrFinds::windows) > 0) continue;
      outcome_.warnings.push_back(fmt::format(
          "{}no window could be compared; lower min_coverage, which is {}, or {}", prefix,
          rules.min_coverage,
          rules.method == DmrMethod::coverage ? "raise max_gap_bp" : "min_density_percent"));
    }
    const auto has_genes = [&](const auto& chromosome) {
      return outcome_.genes.contains(chromosome.key);
    };
    if (input_->genes && std::ranges::none_of(outcome_.chromosomes, has_genes))
      outcome_.warnings.push_back(input_->genes->string() +
                                  " has none of the samples' chromosomes");
  }

  const DmrCase* input_;
  CaseRun* run_;
  int threads_;
  Stopwatch watch_;
  std::vector<Methylome> methylomes_;  // by sample
  std::vector<Search> queue_;
  Searched searched_;
  DmrOutcome outcome_;
};

}  // namespace

std::string drive(const DmrCase& input, CaseRun& run) { return DmrDriver(input, run).finish(); }

}  // namespace viaduct
