// Reads the samples of a methylation case, has its chromosomes searched, and writes the regions.
#include "apps/methylation/driver.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "apps/methylation/comparisons.hpp"
#include "apps/methylation/genome/feature_file.hpp"
#include "apps/methylation/page.hpp"
#include "apps/methylation/server.hpp"
#include "apps/methylation/viewer_files.hpp"
#include "base/names.hpp"
#include "base/stop.hpp"
#include "compute/discovery.hpp"
#include "formats/report/wording.hpp"
#include "master/case_run.hpp"
#include "master/job_batch.hpp"

namespace viaduct::methylation {
namespace {

constexpr std::int64_t few_sites = 10'000;

/// A checkpoint, by comparison and chromosome. The reads are not in it, and are read again.
using Searched = std::map<std::pair<std::uint64_t, std::uint64_t>, DmrFinds>;

/// One run of a methylation case, from reading its files to writing its regions.
class DmrDriver {
 public:
  DmrDriver(const DmrCase& input, CaseRun& run)
      : input_(&input), run_(&run), threads_(run.pool.rank_table().front().given) {}

  std::string finish() {
    searched_ = run_->checkpoints.load<Searched>().value_or(Searched());
    outcome_.resumed_searches = std::ssize(searched_);
    outcome_.warnings = input_->warnings;
    run_->announce(*input_, work_text(*input_));
    read_files();
    input_->require_unchanged();
    outcome_.reading_seconds = watch_.seconds();
    gather_cohorts(*input_, methylomes_, outcome_);
    learn();
    search();
    outcome_.searching_seconds = watch_.seconds() - outcome_.reading_seconds;
    conclude();
    judge_samples();
    OutputFolder& folder = run_->folder;
    folder.write("dmrs.csv", regions_table(*input_, outcome_, outcome_.regions));
    folder.write("candidates.csv", regions_table(*input_, outcome_, outcome_.candidates));
    folder.write("dmr_samples.csv", sample_means_table(*input_, outcome_));
    folder.write("dmrs.bed", regions_bed(*input_, outcome_));
    folder.write("difference.bedGraph", difference_bedgraph(*input_, outcome_));
    Json reads = write_viewer_files(methylomes_, outcome_.chromosomes, run_->facts.fingerprint,
                                    threads_, folder);
    outcome_.run = run_->close(watch_.seconds());
    folder.write("report.html", report_html(*input_, outcome_, std::move(reads)));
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

  void learn() {
    run_on_threads({outcome_.comparisons.size()}, threads_, [&](std::size_t job) {
      DmrOutcome::Comparison& own = outcome_.comparisons[job];
      own.variability = learn_variability(own.cohorts, input_->rules);
      own.min_deviate = min_deviate_for(own.cohorts);
    });
  }

  [[nodiscard]] DmrSearch search_of(std::size_t job) const {
    const auto [comparison, chromosome] = queue_[job].place;
    const DmrOutcome::Comparison& own = outcome_.comparisons[comparison];
    return {input_->rules, own.variability, own.cohorts[chromosome], own.min_deviate};
  }

  void search() {
    const Stopwatch watch;
    Progress progress{0, 0, 0, 0, "searching"};
    for (std::size_t comparison = 0; comparison < outcome_.comparisons.size(); ++comparison) {
      for (std::size_t i = 0; const Cohort& cohort : outcome_.comparisons[comparison].cohorts) {
        const Searched::key_type place{comparison, i++};
        progress.total += cohort.words();
        if (!cohort.samples.empty() && !searched_.contains(place))
          queue_.push_back({cohort.words(), place});
      }
    }
    std::ranges::stable_sort(queue_, std::greater(), &Search::words);
    progress.done = progress.total;
    for (const Search& job : queue_) progress.done -= job.words;
    progress.resumed = progress.done;
    std::mutex mutex;
    const auto keep = [&](std::size_t job, DmrFinds finds) {
      const std::scoped_lock lock(mutex);
      searched_[queue_[job].place] = std::move(finds);
      progress.done += queue_[job].words;
    };
    const JobBatch batch{queue_.size(), input_->schedule, [&] {
                           const std::scoped_lock lock(mutex);
                           if (run_->checkpoints.due()) run_->checkpoints.save(searched_, {});
                           progress.seconds = watch.seconds();
                           run_->show(progress);
                         }};
    RankPool& pool = run_->pool;
    if (pool.servers().empty()) {
      outcome_.device = find_devices(run_->options.device).front();
      const std::unique_ptr<Device> device = open_device(outcome_.device);
      catch_stop_signals();  // a driver may have set handlers of its own
      DeviceSearcher searcher(*device, outcome_.device.is_gpu);
      run_on_threads(batch, threads_,
                     [&](std::size_t job) { keep(job, searcher.find(search_of(job))); });
    } else {
      outcome_.device = pool.devices().front();
      run_on_servers(
          batch, pool,
          [&](std::size_t job, int rank) { pool.send(rank, SearchChromosome{search_of(job)}); },
          [&](std::size_t job, const Arrival& reply) {
            keep(job, pool.read<ChromosomeSearched>(reply).finds);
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
    outcome_.rank(rules);
    for (auto comparison = input_->comparisons.begin();
         DmrOutcome::Comparison & own : outcome_.comparisons) {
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
  }

  void judge_samples() {
    const std::size_t samples = methylomes_.size();
    outcome_.coverages.resize(samples);
    run_on_threads({samples + outcome_.comparisons.size()}, threads_, [&](std::size_t job) {
      if (job < samples) {
        outcome_.coverages[job] = coverage_of(methylomes_[job], input_->rules.min_coverage);
        return;
      }
      const DmrComparison& groups = input_->comparisons[job - samples];
      DmrOutcome::Comparison& own = outcome_.comparisons[job - samples];
      own.similarity =
          similarity_of(own.cohorts, own.finds, input_->rules, groups.cases, groups.samples.size());
    });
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

std::string drive(const DmrCase& input, CaseRun& run) { return DmrDriver(input, run).finish(); }

std::string description(DmrCase& input) {
  std::string text = work_text(input) + "\n";
  DmrOutcome outcome;
  if (input.genes) outcome.genes = indexed(read_features(*input.genes));
  std::vector<Methylome> methylomes;
  for (const DmrSample& sample : input.samples) {
    const Methylome& read = methylomes.emplace_back(read_sample(
        sample.files, sample.choice, [](auto /*bytes*/) {}, input.warnings));
    text += labelled("sample", fmt::format("{}: {}, {}", sample.name,
                                           name_of(sample.files[0].caller, caller_names),
                                           counted(std::ssize(read), "chromosome")));
  }
  gather_cohorts(input, methylomes, outcome);
  std::ranges::move(outcome.warnings, std::back_inserter(input.warnings));
  return text;
}

/// A methylation case that has been read, ready to be described or run.
class LoadedDmrCase final : public CaseOf<DmrCase> {
 public:
  using CaseOf::CaseOf;

  [[nodiscard]] RankNeeds rank_needs(const Options& /*options*/) const override {
    return {.precision = Precision::float64};
  }
  std::string describe() override { return description(input_); }
  std::string run(CaseRun& run) const override { return drive(input_, run); }
};

std::unique_ptr<Case> read(const toml::table& document, CaseSource source) {
  return std::make_unique<LoadedDmrCase>("dmr", read_dmr_document(document, std::move(source)));
}

}  // namespace

CaseKind case_kind() {
  std::vector<std::string_view> files{"dmrs.csv", "candidates.csv",      "dmr_samples.csv",
                                      "dmrs.bed", "difference.bedGraph", "report.html"};
  files.insert(files.end(), viewer_file_names().begin(), viewer_file_names().end());
  return {"dmr", files, read, "cases"};
}

}  // namespace viaduct::methylation
