// Reading a submitted case.
#include "service/admission.hpp"

#include "base/error.hpp"
#include "base/names.hpp"
#include "formats/digest.hpp"

namespace viaduct {
namespace fs = std::filesystem;

Admission::Admission(std::span<const std::string> solvers) {
  for (const std::string& text : solvers) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw InputError("--allow-solver {}: write it as routine=library", quote(text));
    const fs::path library = text.substr(equals + 1);
    solvers_.push_back({text.substr(0, equals), library, Digest().add_file(library).value()});
  }
}

CaseSource Admission::source_of(const Submission& submission) const {
  Finder finder;
  finder.file = [submission](const std::string& written) {
    const auto input = submission.inputs.find(written);
    return input != submission.inputs.end() ? input->second
                                            : submission.case_file / "not submitted";
  };
  finder.solver = [solvers = solvers_](const fs::path& library,
                                       const std::string& routine) -> std::optional<fs::path> {
    const std::uint64_t digest = Digest().add_file(library).value();
    for (const Solver& solver : solvers) {
      if (solver.routine == routine && solver.digest == digest) return solver.library;
    }
    return std::nullopt;
  };
  return {submission.case_file, submission.changes, finder};
}

}  // namespace viaduct
