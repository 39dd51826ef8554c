// A register: a table with a bridge in each row, and a key of a case in each column.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// One row, as text. It becomes a case only when its bridge is studied.
struct RegisterRow {
  std::string name, place;
  std::string toml{};      ///< its keys. Those of its fatigue detail are in the table `detail`
  std::string cells{};     ///< all of them as they were written, as CSV
  std::string own_case{};  ///< the file that it names, from the folder of the line's case
  std::string route{};
  std::optional<double> chainage_km{};
  int tracks = 1;
  std::string error{};  ///< if it cannot be read
};

/// The rows of a table of bridges.
struct Register {
  std::string headings;  ///< as CSV
  std::vector<RegisterRow> rows;
};

/// `given` is the line's case, and the source gains what is to be said of the table. A fault of the
/// whole table is an InputError.
Register read_register(const TableFile& file, const toml::table& given, CaseSource& source);

/// A case and a table may both be called .txt, or anything else.
bool is_table_of_bridges(const std::filesystem::path& file);

}  // namespace viaduct::bridge
