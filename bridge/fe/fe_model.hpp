// From a finite-element model's results to the deck that the solvers take.
#pragma once

#include <string>

#include "bridge/checks/appraisal.hpp"
#include "bridge/fe/influence_basis.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// A node whose acceleration is checked beside those under the tracks.
struct NamedPoint {
  std::string name;
  fe::Node node = 0;
};

/// The three components of a node's reaction, in the file's axes.
constexpr std::array<std::string_view, 3> reaction_components{"fx", "fy", "fz"};

/// A stress, a section force or a reaction that a case asks for.
struct OutputRequest {
  std::string name, place;  ///< the latter is where the case asks
  fe::Site site;
  fe::Component component;
  std::optional<double> determinant_length;  ///< absent: the deck's
};

/// What a case says of its model's results.
struct FeRequest {
  std::string place;                 ///< of the model's files
  std::vector<double> modal_masses;  ///< in the order of the modes' numbers
  std::vector<int> permanent;        ///< the load cases that add up to it; empty: it is sought
  std::optional<bool> is_continuous;
  std::optional<double> bearing_spacing;
  std::vector<NamedPoint> points;
  std::vector<OutputRequest> outputs;
};

/// One channel of `Effect::output`: a bearing's force, or what the case has asked for.
struct Output {
  std::string name, quantity;  ///< such as "sxx_Pa"
  std::string site;            ///< in words
  Vector3 point;               ///< in the site's axes
  std::optional<double> determinant_length;
  std::optional<double> permanent;
  double unit = 1;           ///< the channel's, in SI, so that all channels are of one size
  bool has_statics = false;  ///< axle cases correct it along all of the tracks
  double change = 0;         ///< of its range under LM71 or one axle, if the basis is halved
};

/// A model's results under its tracks. Its arguments must outlive it. Any fault is an InputError.
class FeModel {
 public:
  FeModel(const PlacedMesh& placed, const fe::Results& results, FeRequest request,
          const AxleSpread& spread);
  FeModel(const FeModel&) = delete;
  FeModel& operator=(const FeModel&) = delete;
  ~FeModel() = default;

  /// As the modes show them along the first track.
  [[nodiscard]] std::vector<double> spans() const { return surveys_.front().spans(); }
  /// Gives the study's deck its overhangs, hinges and joints.
  void fit(Study& study, const std::string& place_of_spans);
  /// Of a damper, to the left of the first track.
  void add_attachment(double offset) { attachment_offsets_.insert(offset); }
  /// Once it is fitted. Its points serve the modes that the code wants at this scale of the
  /// frequencies, or else so many.
  ImportedDeck deck(const Structure& structure, double scale, std::optional<int> modes);
  /// Measures how far the static effects of that deck's model have converged. The study learns what
  /// the model lacks, and the scope what is odd, assumed or left unchecked.
  void review(const Structure& structure, ModalModel& model, Study& study, Scope& scope);

  [[nodiscard]] const PlacedMesh& placed() const { return *placed_; }
  [[nodiscard]] const Solutions& solutions() const { return solutions_; }
  [[nodiscard]] const std::vector<NamedPoint>& points() const { return request_.points; }
  /// The bearings come first.
  [[nodiscard]] const std::vector<Output>& outputs() const { return outputs_; }
  [[nodiscard]] const std::vector<Bearing>& bearings() const { return supports_.bearings; }
  [[nodiscard]] const std::vector<int>& permanent_cases() const { return request_.permanent; }
  [[nodiscard]] const InfluenceBasis& basis() const { return basis_; }

 private:
  /// Of every mode along one line.
  [[nodiscard]] Curves modes_along(std::vector<double> x, std::span<const SolutionRow> rows) const;
  [[nodiscard]] Curves modes_on(const LaidTrack& track, const TrackLine& line) const;
  void add_tracks();
  [[nodiscard]] std::vector<std::vector<double>> girder_shares(const Structure& structure) const;
  [[nodiscard]] bool has_equilibrium() const;
  /// Absent if it has another shape than the deflection under the weight of the modes' mass.
  [[nodiscard]] std::optional<double> times_own_weight(std::span<const int> cases) const;
  [[nodiscard]] std::optional<double> under(std::span<const int> cases,
                                            const SolutionRow& row) const;
  [[nodiscard]] std::optional<std::string> why_no_twist() const;
  [[nodiscard]] std::optional<std::string> why_no_uplift() const;
  void add_outputs();
  [[nodiscard]] SolutionRow row_of(const OutputRequest& output) const;
  [[nodiscard]] SpatialDeck spatial_deck(const InfluenceBasis& basis) const;
  void measure_convergence(const Structure& structure, ModalModel& model);
  [[nodiscard]] std::vector<std::string> oddities(const ModalModel& model) const;
  void review_permanent_load(const Study& study, Scope& scope) const;
  void add_assumptions(const Study& study, Scope& scope) const;

  const PlacedMesh* placed_;
  FeRequest request_;
  AxleSpread spread_;
  mutable Solutions solutions_;  // which remembers the nodes that it has read
  std::vector<RailLoads> loads_;
  std::vector<TrackSurvey> surveys_;
  std::vector<TrackFit> fits_;
  ImportedDeck bare_;  // with only its modes and its tracks' shapes
  Supports supports_;
  bool has_unbalanced_reactions_ = false;
  InfluenceBasis basis_;
  std::set<double> attachment_offsets_;
  std::vector<Probes> probes_;
  std::vector<Output> outputs_;
  std::vector<std::pair<std::size_t, double>> balanced_by_;  // each output's bearing and share
};

}  // namespace viaduct::bridge
