// A signal and its times, from the columns of a table.
#pragma once

#include <optional>
#include <string>

#include "base/dense.hpp"
#include "formats/table_file.hpp"

namespace viaduct::wavelet {

/// When a signal's values were taken.
struct Sampling {
  double rate_hz = 1, start_s = 0;
};

Source column_of(const TableFile& file, const std::string& name);

/// From the column time_s, if there is one beside that of the signal. Times that cannot be read, or
/// that do not rise in equal steps, are an InputError.
std::optional<Sampling> sampling_of(const TableFile& file, const std::string& name);

}  // namespace viaduct::wavelet
