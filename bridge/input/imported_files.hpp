// The files of a deck that another program has meshed: its modes, or its matrices.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bridge/checks/appraisal.hpp"
#include "bridge/input/mode_tables.hpp"
#include "bridge/model/modal_model.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// The paths of an imported deck's files, and the tables read from them.
struct ImportedFiles {
  std::filesystem::path frequencies;
  std::filesystem::path stiffness, mass;
  std::vector<std::filesystem::path> tracks;  ///< shapes, or the matrices' rows along each
  std::vector<ListedMode> modes;              ///< of `frequencies`
  std::vector<TrackTable> tables;             ///< of `tracks`
  bool spans_given = false;                   ///< else they are found in the files
  bool damping_given = false;                 ///< else each mode has that of its row
};

/// The length of the first track's table, cut where the deck's modes show a support. The deck then
/// starts where each table does.
std::vector<double> find_spans(ImportedFiles& files);
/// Absent if the frequencies come with none.
std::optional<double> min_damping_percent(const ImportedFiles& files);

/// The imported deck of the mean bridge. Any fault is an InputError, and the scope gains what the
/// files leave unchecked.
ModalModel import_model(const ImportedFiles& files, const Study& study, Scope& scope);

}  // namespace viaduct::bridge
