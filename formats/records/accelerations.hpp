// Which of a file's channels are accelerations, and in what unit.
#pragma once

#include "formats/records/logged_file.hpp"

namespace viaduct::logger {

/// What a case says of a file's channels.
struct ChannelChoice {
  std::vector<std::string> use;  ///< their names; none stands for all accelerations
  std::string unit;              ///< of those that state none
};

/// Leaves the file only its accelerations, each with a name of its own, and in m/s². What is left
/// out or assumed is among the warnings that it returns. A doubt is an InputError.
std::vector<std::string> keep_accelerations(LoggedFile& file, const ChannelChoice& choice);

}  // namespace viaduct::logger
