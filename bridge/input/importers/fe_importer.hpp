// Imports a deck from the results of a finite-element model.
#pragma once

#include "bridge/fe/fe_model.hpp"
#include "bridge/input/bridge_case.hpp"

namespace viaduct::bridge {

/// The keys of a finite-element model and its mesh. Its results are read when they are first
/// needed.
class FeImporter : public Importer {
 public:
  FeImporter(const CaseTable& bridge, CaseSource& source);

  [[nodiscard]] std::size_t tracks() const override { return placed_->paths.size(); }
  [[nodiscard]] std::vector<double> find_spans(const Study& study) override;
  void fit_to_deck(Study& study) override;
  [[nodiscard]] ImportedDeck deck(const Study& study, const Structure& structure, double scale,
                                  bool with_full_model) override;
  void review(const Structure& structure, ModalModel& model, Study& study, Scope& scope) override;
  [[nodiscard]] Json inputs() const override;

  [[nodiscard]] const PlacedMesh& placed() const { return *placed_; }
  [[nodiscard]] const std::vector<OutputRequest>& outputs() const { return request_.outputs; }
  /// Null until the results have been read.
  [[nodiscard]] const FeModel* model() const { return model_.get(); }

 private:
  struct SharedResults;

  void read_requests(const CaseTable& bridge);
  /// With the scenarios that have the same files and sites. `key` stands for the files.
  void share_results(std::string key, CaseSource& source);
  void refuse_miss() const;
  FeModel& read_model(const Study& study);
  [[nodiscard]] std::vector<double> modal_masses(const fe::Results& results) const;
  [[nodiscard]] std::vector<int> permanent_cases(const fe::Results& results) const;

  /// A value of the case, and where it stands.
  template <class Value>
  struct Placed {
    Value value{};
    std::string place;
  };

  std::vector<std::filesystem::path> files_;
  Json inputs_;
  std::vector<std::string> track_places_;
  std::unique_ptr<PlacedMesh> placed_;
  std::shared_ptr<const SharedResults> results_;
  std::optional<Placed<std::vector<double>>> stated_masses_;  // empty for masses of 1
  std::vector<Placed<std::string>> permanent_;
  FeRequest request_;
  std::unique_ptr<FeModel> model_;
};

/// Null unless the case's deck is such a model.
inline const FeImporter* fe_files_of(const BridgeCase& input) {
  return dynamic_cast<const FeImporter*>(input.imported.get());
}

}  // namespace viaduct::bridge
