// What a logger's file holds, and which reader it needs.
#include "formats/records/logged_file.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "formats/input_file.hpp"
#include "formats/records/readers.hpp"

namespace viaduct::logger {

std::string LoggedFile::place_of(std::size_t row) const {
  if (lines.empty()) return fmt::format("{}, reading {}", name, row + 1);
  const RowLine& known = *(std::ranges::upper_bound(lines, row, {}, &RowLine::row) - 1);
  return fmt::format("{}:{}", name, known.line + (row - known.row));
}

void check_size(std::string_view place, std::size_t rows, std::size_t channels) {
  if (channels > max_channels) {
    throw InputError("{}: it has {} channels, and the limit is {}; save only those that you need",
                     place, channels, max_channels);
  }
  if (rows > max_readings / std::max<std::size_t>(channels, 1)) {
    throw InputError(
        "{}: it has about {} rows of {} channels, and the limit is {} million readings; split it "
        "into several files",
        place, rows, channels, max_readings / 1'000'000);
  }
}

LoggedFile read_logged_file(const RecordFile& file, int threads) {
  const std::string ending = folded(unpacked_name(file.path).extension().string());
  if (!file.variables.empty() && ending != "mat")
    throw InputError("{} is no MATLAB file; remove variable", file.path.string());
  if (file.held || is_workbook(file.path)) return read_sheet_record(file);
  if (file.sheet) throw InputError("{} is no workbook; remove sheet", file.path.string());
  if (ending == "npy" || ending == "npz") return read_npy_record(file);
  if (ending == "mat") return read_mat_record(file);
  if (ending == "uff" || ending == "unv" || ending == "uff58" || ending == "uf")
    return read_universal_record(file);
  return read_text_record(file, threads);
}

}  // namespace viaduct::logger
