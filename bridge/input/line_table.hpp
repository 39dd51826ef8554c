// A line: a table with a bridge in each row, and a key of a case in each column.
#pragma once

#include <filesystem>

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// One row of a line.
struct LineBridge {
  std::string name;
  std::string place;  ///< of its row
  Study study;
};

/// A table with a bridge in each row. The case's own keys hold where a row is silent.
struct LineCase : CaseSource {
  std::vector<LineBridge> bridges;
};

/// From a case file with [line], or from a table that is run in place of one.
LineCase read_line_document(const toml::table& document, CaseSource source);

/// A case and a table may both be called .txt, or anything else.
bool is_table_of_bridges(const std::filesystem::path& file);

}  // namespace viaduct::bridge
