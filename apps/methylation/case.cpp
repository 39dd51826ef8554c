// A case file of kind "dmr".
#include "apps/methylation/case.hpp"

#include <charconv>

#include "apps/methylation/genome/feature_file.hpp"
#include "base/names.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::methylation {
namespace {

constexpr std::size_t max_in_a_group = 500, max_comparisons = 100, max_regions_listed = 10'000;

DmrRules read_dmr_rules(const CaseTable& root) {
  const auto method = root.find("method");
  DmrRules rules =
      DmrRules::usual(method ? method->choice<DmrMethod>(dmr_method_names) : DmrMethod::coverage);
  const bool is_dhunter = rules.method == DmrMethod::dhunter;
  const auto read_percent = [&](std::string_view key, double& percent) {
    const auto value = root.find(key);
    if (value) percent = value->number();
    if (percent < 0 || percent > 100) value->reject("is {}, but must be from 0 to 100", percent);
  };
  const auto own = [&](std::string_view key) {
    const auto value = root.find(key);
    if (value && is_dhunter) value->reject("means nothing to the method dhunter; remove it");
    return value;
  };
  if (const auto value = root.find("min_coverage"))
    rules.min_coverage = value->integer(1, max_reads);
  if (const auto value = root.find("level"))
    rules.level = value->integer(finest_dmr_level, is_dhunter ? 20 : max_dmr_level);
  if (const auto value = root.find("threshold"))
    rules.threshold = is_dhunter ? value->number_within(0, 1024) : value->fraction();
  read_percent("min_density_percent", rules.min_density_percent);
  read_percent("min_samples_percent", rules.min_samples_percent);
  if (const double share = rules.min_samples_percent; share > 0 && share < 1)
    root.find("min_samples_percent")
        ->reject("is {:g}; for that share write {:g}", share, 100 * share);
  if (const auto value = own("min_sites")) rules.min_sites = value->integer(1, 1'000'000);
  if (const auto value = own("max_gap_bp")) rules.max_gap = value->integer(1, 1'000'000'000);
  if (const auto value = own("fdr")) rules.fdr = value->number_within(0, 1);
  return rules;
}

/// "chr2", or "chr2:1,001-2,000" as a genome browser has it: from 1, with its end.
void add_listed_region(const CaseValue& item, FeatureLists& regions) {
  std::string text = item.text();
  std::erase_if(text, [](char letter) { return letter == ',' || letter == ' '; });
  const std::size_t colon = text.rfind(':');
  Interval interval;
  if (colon != std::string::npos) {
    const char* end = text.data() + text.size();
    const char* dash = std::from_chars(text.data() + colon + 1, end, interval.start).ptr;
    if (*dash != '-' || std::from_chars(dash + 1, end, interval.end).ptr != end ||
        interval.start == 0 || interval.end < interval.start)
      item.reject(R"(has {}; write it as "chr2" or "chr2:1001-2000")", quote(item.text()));
    --interval.start;
  }
  regions[chromosome_key(text.substr(0, colon))].push_back({interval, {}});
}

std::shared_ptr<const Annotation> read_regions(const CaseValue& key, DmrCase& result) {
  FeatureLists regions;
  for (const CaseValue& item : key.items(max_regions_listed)) {
    const std::string name = folded(result.regions.emplace_back(item.text()));
    constexpr std::array endings{"bed", "gtf", "gff", "gff3", "gz"};
    if (std::ranges::none_of(endings, [&](const char* end) { return name.ends_with(end); })) {
      add_listed_region(item, regions);
      continue;
    }
    for (const auto& [chromosome, own] : read_features(result.add_file(item.file(result))))
      regions[chromosome].insert(regions[chromosome].end(), own.begin(), own.end());
  }
  return std::make_shared<const Annotation>(indexed(std::move(regions)));
}

/// The distinct samples of a case, gathered as its comparisons name them.
/// A file that several comparisons name is one sample, unless they choose other rows of it.
class SampleRegister {
 public:
  SampleRegister(const CaseTable& root, DmrCase& result) : result_(&result) {
    if (const auto value = root.find("format")) format_ = value->choice<Caller>(caller_names);
    if (const auto value = root.find("strand"))
      choice_.strand = value->choice<DnaStrand>(strand_names);
    if (const auto value = root.find("context"))
      choice_.context = value->choice<Context>(context_names);
    if (const auto value = root.find("regions")) choice_.regions = read_regions(*value, result);
    modification_ = root.find("modification");
  }

  void add_comparison(std::string name, const CaseTable& table) {
    const auto modification =
        table.find("modification") ? table.find("modification") : modification_;
    choice_.modification = modification ? modification->choice<Modification>(modification_names)
                                        : Modification::methyl;
    DmrComparison& comparison =
        result_->comparisons.emplace_back(DmrComparison{std::move(name), {}});
    add_group(table.at("cases", R"(["tumour1.cov.gz", "tumour2.cov.gz"])"), comparison);
    comparison.cases = comparison.samples.size();
    add_group(table.at("controls", R"(["normal1.cov.gz", "normal2.cov.gz"])"), comparison);
    if (comparison.samples.size() == 2 && result_->rules.method == DmrMethod::coverage) {
      result_->warnings.push_back(fmt::format(
          "{}: with no replicates, a p-value says that these two samples differ, and nothing of "
          "their groups",
          table.at("cases", "").place()));
    }
  }

 private:
  void add_group(const CaseValue& key, DmrComparison& comparison) {
    for (const CaseValue& item : key.items(max_in_a_group)) {
      const std::size_t sample = sample_of(item);
      const auto earlier = std::ranges::find(comparison.samples, sample);
      if (earlier != comparison.samples.end()) {
        const bool is_case = std::cmp_less(earlier - comparison.samples.begin(), comparison.cases);
        item.reject("names {}{}; remove one", result_->samples[sample].path.string(),
                    is_case ? ", which is among the cases too" : " twice");
      }
      comparison.samples.push_back(sample);
    }
  }

  std::size_t sample_of(const CaseValue& item) {
    std::optional<CaseValue> file = item;
    std::optional<CaseValue> name;
    std::optional<Caller> format = format_;
    if (item.is_table()) {
      const CaseTable table = item.table({"file", "name", "format"});
      file = table.at("file", "\"tumour1.cov.gz\"");
      name = table.find("name");
      if (const auto own = table.find("format")) format = own->choice<Caller>(caller_names);
    }
    const std::filesystem::path path = file->file(*result_);
    std::vector<DmrSample>& samples = result_->samples;
    const auto [known, is_new] =
        numbers_.try_emplace({canonical(path), choice_.modification}, samples.size());
    if (!is_new && name && printable(name->text()) != samples[known->second].name)
      name->reject("is a second one for the sample {}; give it the same name everywhere",
                   quote(samples[known->second].name));
    if (!is_new) return known->second;
    samples.push_back({printable(name.value_or(*file).text()), path, choice_,
                       inspect_sample(path, format, choice_, result_->warnings)});
    for (const MethylationFile& own : samples.back().files) result_->add_file(own.path);
    return known->second;
  }

  DmrCase* result_;
  RowChoice choice_;
  std::optional<Caller> format_;
  std::optional<CaseValue> modification_;
  std::map<std::pair<std::filesystem::path, Modification>, std::size_t> numbers_;
};

/// It goes into BED files, whose cells hold no blanks or quotes.
std::string comparison_name(const CaseValue& key, const DmrCase& result) {
  std::string name = key.text();
  const auto is_plain = [](unsigned char letter) { return isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, is_plain))
    key.reject("is {}; use 1 to 64 letters, digits and underscores", quote(name));
  if (std::ranges::count(result.comparisons, name, &DmrComparison::name) > 0)
    key.reject("is {} twice; give each its own", quote(name));
  return name;
}

}  // namespace

DmrCase read_dmr_document(const toml::table& document, CaseSource source) {
  const CaseTable root = CaseValue(document, "")
                             .table({"kind",
                                     "cases",
                                     "controls",
                                     "comparisons",
                                     "method",
                                     "format",
                                     "modification",
                                     "context",
                                     "strand",
                                     "regions",
                                     "genes",
                                     "min_coverage",
                                     "threshold",
                                     "level",
                                     "min_sites",
                                     "max_gap_bp",
                                     "min_density_percent",
                                     "min_samples_percent",
                                     "fdr",
                                     "schedule"});
  DmrCase result;
  static_cast<CaseSource&>(result) = std::move(source);
  result.rules = read_dmr_rules(root);
  if (const auto value = root.find("schedule"))
    result.schedule = value->choice<JobSchedule>(job_schedule_names);
  if (const auto value = root.find("genes")) {
    result.genes = result.add_file(value->file(result));
    read_features(*result.genes, 1);
  }
  SampleRegister samples(root, result);
  const auto comparisons = root.find("comparisons");
  if (!comparisons) {
    samples.add_comparison("", root);
    return result;
  }
  for (const char* key : {"cases", "controls"}) {
    if (const auto value = root.find(key))
      value->reject("must stand in one of the [[comparisons]]");
  }
  for (const CaseValue& item : comparisons->items(max_comparisons)) {
    const CaseTable table = item.table({"name", "cases", "controls", "modification"});
    samples.add_comparison(comparison_name(table.at("name", "\"liver\""), result), table);
  }
  return result;
}

}  // namespace viaduct::methylation
