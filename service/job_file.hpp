// A submission: one file that holds a case and all that it reads.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/descriptor.hpp"

namespace viaduct {

/// A case as it is submitted to a service: its file, the changes to it, and the files it reads.
struct Submission {
  std::filesystem::path case_file;
  std::vector<std::string> changes;
  std::map<std::string, std::filesystem::path> inputs;  ///< by the path that the case gives
};

void pack(const Submission& submission, const std::filesystem::path& job_file);

/// Trusts nothing in the job file, and writes only below the folder. Any fault is an InputError.
Submission unpack(const Descriptor& job_file, const std::filesystem::path& folder);

}  // namespace viaduct
