// The stiffness and mass matrices of a deck that another program has meshed.
#pragma once

#include "cases/imported_files.hpp"
#include "decks/imported.hpp"

namespace viaduct {

/// The matrices, read, checked, rid of their supports and factorised. Any fault is an InputError.
struct ImportedMatrices {
  ImportedMatrices(const ImportedFiles& files, bool keeps_full);

  std::vector<TrackNodes> tracks;
  std::optional<FullModel> full;
  std::optional<SparseSystem> system;
};

}  // namespace viaduct
