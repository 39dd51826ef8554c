// Studies that many tests start from.
#include "tests/support/studies.hpp"
#include "bridge/model/train_catalogue.hpp"

#include "bridge/decks/samples.hpp"
#include "bridge/solvers/crossing_solver.hpp"

namespace viaduct::bridge {

void set_spans(Study& study, const std::vector<double>& spans) {
  study.layout.spans = static_cast<int>(spans.size());
  for (int item = 1; const double span : spans) study.mean.set({Property::span, item++}, span);
  study.layout.ends_and_supports = ends_and_supports_of(study.layout, study.mean);
}

Study crossing_study(const std::vector<double>& spans, int modes, std::vector<double> points,
                     std::string_view train, double speed_kmh) {
  Study study;
  set_spans(study, spans);
  study.mean.set(Property::mass, reference_mass);
  study.mean.set(Property::stiffness, reference_stiffness);
  study.mean.set(Property::damping, 1);
  study.trains = built_in_trains(train);
  study.speeds_kmh = {speed_kmh};
  study.analysis.modes = modes;
  study.analysis.refine_speeds = false;
  study.both_directions = false;
  study.waived = {"deflection", "uplift"};
  study.analysis.points = std::move(points);
  for (const Property property : properties_of(Model::beam))
    if (study.mean[property]) study.origins.properties.set(property, "test:1");
  return study;
}

Study random_study(int samples) {
  Study study = crossing_study({20}, 3, {5, 10, 15}, "AVE", 0);
  study.trains.push_back(built_in_trains("HSLM-A4").front());
  study.speeds_kmh = {144, 200, 230, 259.2, 300, 350, 420};
  study.samples = samples;
  for (const Property property : {Property::mass, Property::stiffness, Property::damping}) {
    const double mean = *study.mean[property];
    study.variables.push_back({property, {{Distribution::Kind::lognormal, mean, 0.3 * mean}}});
  }
  return study;
}

Peaks swept_peaks(const Study& study, const Kernels& kernels, SharedModel mean) {
  ModalModelCache deck(study, std::move(mean));
  std::vector<BridgeSample> samples;
  for (int i = 0; i < study.samples; ++i)
    samples.emplace_back(deck.analyse(draw_sample(study, i, {}))).sample = i;
  Solvers solvers(study, kernels);
  const Task task{0, static_cast<int>(study.samples), 0, static_cast<int>(study.trains.size()), {}};
  Peaks peaks;
  CrossingSolver(study, solvers, study.analysis.method, false).sweep(task, samples, peaks);
  return peaks;
}

Peaks simulate(const Study& study, const Sweeper& sweeper) {
  return swept_peaks(study, {sweeper}, nullptr);
}

}  // namespace viaduct::bridge
