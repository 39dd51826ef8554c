// What the importers share that have a table of points along each track.
#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "bridge/input/importers/importer.hpp"
#include "bridge/input/importers/mode_tables.hpp"

namespace viaduct::bridge {

/// An importer that knows the deck only along its tracks.
class TableImporter : public Importer {
 public:
  [[nodiscard]] std::size_t tracks() const final { return tables.size(); }
  /// The deck then starts where each table does.
  [[nodiscard]] std::vector<double> find_spans(const Study& study) final;
  void review(const Structure& structure, ModalModel& model, Study& study, Scope& scope) final;
  [[nodiscard]] Json inputs() const final;

  std::map<std::string_view, std::filesystem::path> paths;  ///< by their keys, but for the tracks'
  std::string_view tracks_key;
  std::vector<std::filesystem::path> track_files;
  std::vector<TrackTable> tables;  ///< of those

 protected:
  void read_tracks(const CaseValue& list, CaseSource& source,
                   const std::function<TrackTable(const TableFile&)>& read);
  /// Each table must cover the deck.
  void check_extents(double length) const;

 private:
  /// The places between the ends where its modes show a support.
  [[nodiscard]] virtual std::vector<double> find_supports() const = 0;
  /// What is implausible about the model that the files gave, if anything.
  [[nodiscard]] virtual std::optional<std::string> oddity(const ModalModel& /*model*/) const {
    return std::nullopt;
  }
};

}  // namespace viaduct::bridge
