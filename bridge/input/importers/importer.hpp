// What an importer is: it turns another program's files into an ImportedDeck.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bridge/checks/appraisal.hpp"
#include "bridge/input/importers/mode_tables.hpp"
#include "bridge/model/modal_model.hpp"
#include "bridge/model/study.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// The files of one imported deck, as far as they have been read. Any fault is an InputError.
class Importer {
 public:
  virtual ~Importer() = default;

  /// `scale` turns the structure's frequencies into the mean bridge's.
  [[nodiscard]] virtual ImportedDeck deck(const Study& study, const Structure& structure,
                                          double scale, bool with_full_model) const = 0;
  /// The places between the ends where its modes show a support.
  [[nodiscard]] virtual std::vector<double> find_supports() const = 0;
  /// Absent if the files give none.
  [[nodiscard]] virtual std::optional<double> min_damping_percent() const { return std::nullopt; }
  /// What is implausible about the model that the files gave, if anything.
  [[nodiscard]] virtual std::optional<std::string> oddity(const ModalModel& /*model*/) const {
    return std::nullopt;
  }

  std::map<std::string_view, std::filesystem::path> paths;  ///< by their keys, but for the tracks'
  std::string_view tracks_key;
  std::vector<std::filesystem::path> tracks;
  std::vector<TrackTable> tables;  ///< of `tracks`
  bool spans_given = false;        ///< else they are found in the files
  bool damping_given = false;      ///< else each mode has that of the files

 protected:
  void read_tracks(const CaseValue& list, CaseSource& source,
                   const std::function<TrackTable(const TableFile&)>& read);
};

/// Each reads the files that the table [bridge] names.
std::shared_ptr<Importer> import_modes(const CaseTable& bridge, CaseSource& source);
std::shared_ptr<Importer> import_matrices(const CaseTable& bridge, CaseSource& source);

/// The length of the first track's table, cut where the deck's modes show a support. The deck then
/// starts where each table does.
std::vector<double> find_spans(Importer& files);

/// The imported deck of the mean bridge. The scope gains what the files leave unchecked.
ModalModel import_model(const Importer& files, const Study& study, Scope& scope);

}  // namespace viaduct::bridge
