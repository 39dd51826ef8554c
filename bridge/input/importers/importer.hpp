// What an importer is: it turns another program's files into an ImportedDeck.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "bridge/checks/appraisal.hpp"
#include "bridge/model/modal_model.hpp"
#include "bridge/model/study.hpp"
#include "formats/casefile/case_table.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {

/// The files of one imported deck, as far as they have been read. Any fault is an InputError.
class Importer {
 public:
  virtual ~Importer() = default;

  [[nodiscard]] virtual std::size_t tracks() const = 0;
  /// The deck's length, cut where its modes show a support.
  [[nodiscard]] virtual std::vector<double> find_spans(const Study& study) = 0;
  /// Before the deck is made: gives the study what else the files show of its form.
  virtual void fit_to_deck(Study& /*study*/) {}
  /// Absent if the files give none.
  [[nodiscard]] virtual std::optional<double> min_damping_percent() const { return std::nullopt; }

  /// `scale` turns the structure's frequencies into the mean bridge's.
  [[nodiscard]] virtual ImportedDeck deck(const Study& study, const Structure& structure,
                                          double scale, bool with_full_model) = 0;
  /// Of that deck's model: the study learns what it lacks, and the scope what is odd about it.
  virtual void review(const Structure& structure, ModalModel& model, Study& study,
                      Scope& scope) = 0;
  /// Its keys, for the summary.
  [[nodiscard]] virtual Json inputs() const = 0;

  bool spans_given = false;    ///< else they are found in the files
  bool damping_given = false;  ///< else each mode has that of the files
};

/// Each reads the files that the table [bridge] names.
std::shared_ptr<Importer> import_modes(const CaseTable& bridge, CaseSource& source);
std::shared_ptr<Importer> import_matrices(const CaseTable& bridge, CaseSource& source);
std::shared_ptr<Importer> import_fe(const CaseTable& bridge, CaseSource& source);

/// The lowest factor on the frequencies that any sample, trial or remedy is likely to have.
double min_frequency_scale(const Study& study, double mean_scale);

/// The imported deck of the mean bridge. The scope gains what the files leave unchecked.
ModalModel import_model(Importer& files, Study& study, Scope& scope);

}  // namespace viaduct::bridge
