// Reading a case file, whatever it holds.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cases/bridge_case.hpp"

namespace viaduct {

struct LineBridge {
  std::string name;
  std::string place;  ///< of its row
  Study study;
};

/// A table with a bridge in each row. The case's own keys hold where a row is silent.
struct LineCase : CaseSource {
  std::vector<LineBridge> bridges;
};

using Case = std::variant<BridgeCase, LineCase>;

/// Solves nothing. A table in place of a case file is a line. Any fault is an InputError.
Case read_case(const std::filesystem::path& file, std::span<const std::string> changes,
               Finder finder = {});

const CaseSource& source_of(const Case& any);

}  // namespace viaduct
