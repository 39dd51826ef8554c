// The stiffness and mass matrices of a deck that another program has meshed.
#pragma once

#include "bridge/decks/imported.hpp"
#include "bridge/input/imported_files.hpp"

namespace viaduct::bridge {

/// The matrices, read, checked, rid of their supports and factorised. Any fault is an InputError.
struct ImportedMatrices {
  ImportedMatrices(const ImportedFiles& files, bool keeps_full);

  std::vector<TrackNodes> tracks;
  std::optional<FullModel> full;
  std::optional<SparseSystem> system;
};

}  // namespace viaduct::bridge
