// Reading a submitted case so that it reaches nothing outside its job.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "formats/casefile/case_source.hpp"
#include "service/job_file.hpp"

namespace viaduct {

/// The rules by which a service reads what is submitted to it.
class Admission {
 public:
  /// Each solver that cases may name is "routine=library".
  explicit Admission(std::span<const std::string> solvers);

  /// Its paths lead to the files that came with it, or nowhere. Its library is never loaded: if it
  /// has the bytes of an allowed one, that one is.
  [[nodiscard]] CaseSource source_of(const Submission& submission) const;

 private:
  struct Solver {
    std::string routine;
    std::filesystem::path library;
    std::uint64_t digest = 0;
  };

  std::vector<Solver> solvers_;
};

}  // namespace viaduct
