// The command line's help in other forms than --help.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace viaduct {

/// One command's name, help and arguments, as data from which its help is written.
struct CommandUsage {
  struct Argument {
    std::vector<std::string> options;  ///< none for one that is known by its place
    std::string value;                 ///< such as "DIR" or "auto|cpu"; empty for a flag
    std::string help;
  };

  std::string name, help;
  std::vector<Argument> arguments;
};

std::string man_page(std::span<const CommandUsage> commands);

/// A script for bash.
std::string completion_script(std::span<const CommandUsage> commands);

}  // namespace viaduct
