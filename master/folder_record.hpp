// Which of a folder's files viaduct wrote, and for which case. No others are replaced or removed.
#pragma once

#include "formats/output_folder.hpp"
#include "master/case.hpp"

namespace viaduct {

/// Throws an InputError if the case would write a file that the folder has, and no run wrote.
void protect_namesakes(const Case& input, const std::filesystem::path& folder);

/// The same if the hidden folders that a run empties hold a file of another program, such as rsync.
void protect_staging(const std::filesystem::path& folder);

/// Puts the new results in place of those of the same case file and kind. Those of another, and any
/// file in the way that is not as a run left it, go to a subfolder. Says so, if any did.
std::optional<std::string> commit_results(const CaseSource& source, std::string_view kind,
                                          OutputFolder& folder, Durability durability);

}  // namespace viaduct
