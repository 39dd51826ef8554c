// A train from a table of its axles' loads, and their positions or spacings.
#pragma once

#include <filesystem>

#include "bridge/model/train.hpp"
#include "formats/casefile/case_source.hpp"
#include "formats/table_file.hpp"

namespace viaduct::bridge {

constexpr std::size_t max_axles = 5000;
constexpr double longest_train = 10'000;
constexpr double heaviest_axle_kn = 5000;

/// The train takes the name of the sheet, if one is named, or else the file's less its ending.
Train read_train(const TableFile& file, CaseSource& source);

}  // namespace viaduct::bridge
