// What a run will do, settled and checked before any rank is made.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "master/case.hpp"
#include "master/options.hpp"

namespace viaduct {

/// A case of this run, and where its results go.
struct PlannedCase {
  std::unique_ptr<Case> input;
  std::filesystem::path folder;
  std::string
      fingerprint{};  ///< which the master takes at once, as files may change before its turn
};

/// A service has none.
std::vector<PlannedCase> plan_cases(const Options& options);

/// Makes sure that each can be written, and unless the run resumes, that no checkpoint is in it.
void prepare_folders(const std::vector<PlannedCase>& cases, const Options& options);

std::filesystem::path results_folder(const Options& options, const std::string& case_name);

}  // namespace viaduct
