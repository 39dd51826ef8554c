// What a run will do.
#include "master/plan.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/error.hpp"
#include "formats/output_folder.hpp"
#include "master/checkpoints.hpp"
#include "master/folder_record.hpp"

namespace viaduct {
namespace {

void protect_inputs(const std::vector<PlannedCase>& cases, const std::filesystem::path& folder) {
  for (const PlannedCase& planned : cases) {
    for (const auto& input : planned.input->source().files) {
      for (const std::string_view name : result_files()) {
        if (std::error_code ignored; std::filesystem::equivalent(input, folder / name, ignored)) {
          throw InputError("the results would overwrite the input {}; choose another --out",
                           input.string());
        }
      }
    }
  }
}

}  // namespace

std::filesystem::path results_folder(const Options& options, const std::string& case_name) {
  const bool as_named = options.out && options.cases.size() == 1;
  return as_named ? *options.out : options.out.value_or("results") / case_name;
}

std::vector<PlannedCase> plan_cases(const Options& options) {
  std::vector<PlannedCase> cases;
  for (const auto& file : options.cases) {
    std::unique_ptr<Case> input = read_case({file, options.changes});
    const std::string& name = input->source().name;
    auto folder = results_folder(options, name);
    if (std::ranges::count(cases, folder, &PlannedCase::folder) > 0) {
      throw InputError("two cases are named {}, and would share {}; rename one", name,
                       folder.string());
    }
    cases.push_back({std::move(input), std::move(folder)});
  }
  for (const PlannedCase& planned : cases) protect_inputs(cases, planned.folder);
  return cases;
}

void prepare_folders(const std::vector<PlannedCase>& cases, const Options& options) {
  for (const PlannedCase& planned : cases) {
    protect_staging(planned.folder);
    OutputFolder folder(planned.folder, lock_patience(options.resume));
    protect_namesakes(*planned.input, planned.folder);
    if (options.resume) continue;
    if (const auto aside = folder.set_checkpoint_aside()) {
      spdlog::warn(
          "a stopped run's checkpoint is now in {}; to go on with that run instead, stop this "
          "one, put that folder in the place of .partial, and add --resume",
          aside->string());
    }
  }
}

}  // namespace viaduct
