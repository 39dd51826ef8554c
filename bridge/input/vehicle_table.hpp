// A train from a list of [[vehicles]].
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "bridge/model/study.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// The name and the text of a built-in file of vehicles.
struct VehicleFile {
  std::string_view name, text;
};
extern const std::array<VehicleFile, 2> built_in_vehicles;

/// Each adds the vehicles' numbers to the study, as the parts after those that it has.
Train read_vehicles(const CaseValue& list, std::string name, Study& study);
/// Unless the file gives a name, the train takes the file's, less its extension.
Train read_vehicle_file(std::string_view text, const std::filesystem::path& file, Study& study);

}  // namespace viaduct::bridge
