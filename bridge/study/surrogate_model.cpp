// Fits the network that a study saves, and measures its error.
#include "bridge/study/surrogate_model.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace viaduct::bridge {
namespace {

double skewness_in(const ValueRows& rows, std::size_t column, bool of_logarithm) {
  ColumnCoding coding{.is_logarithmic = of_logarithm};
  coding.learn(rows, column);
  double cubes = 0;
  for (const std::vector<double>& row : rows)
    cubes += std::pow(coding.standardised(row[column]), 3);
  return cubes / static_cast<double>(rows.size());
}

/// A lognormal input is learnt by its logarithm, which spreads its values evenly.
TableCoding surrogate_coding(const Study& study, const ValueRows& training,
                             const ValueRows& unseen) {
  TableCoding coding;
  for (std::size_t i = 0; const std::string& name : study.variable_names()) {
    const auto is_positive = [i](const std::vector<double>& row) { return row[i] > 0; };
    coding.inputs.push_back({.name = name,
                             .is_logarithmic = std::ranges::all_of(training, is_positive) &&
                                               std::ranges::all_of(unseen, is_positive) &&
                                               std::abs(skewness_in(training, i, true)) <
                                                   std::abs(skewness_in(training, i, false))});
    ++i;
  }
  coding.learn_inputs(training);
  ColumnCoding& target = coding.targets.emplace_back();
  target.name = study.limit_state.size() == 1 ? "utilisation" : "weighted_utilisation";
  target.learn(training, coding.inputs.size());
  target.is_logarithmic = true;
  target.mean = 0;
  target.sd = 1;
  return coding;
}

std::vector<double> coded_point(const TableCoding& coding, std::span<const double> row) {
  std::vector<float> entries;
  coding.encode(row, entries);
  return {entries.begin(), entries.end()};
}

void measure_errors(const ValueRows& unseen, SurrogateModel& model) {
  double squares = 0;
  for (const std::vector<double>& row : unseen) {
    const double predicted = std::exp(model.network(coded_point(model.coding, row)));
    const double error = std::abs(predicted / row.back() - 1);
    squares += error * error;
    model.largest_error = std::max(model.largest_error, error);
    model.unseen_failures += row.back() > 1 ? 1 : 0;
    model.missed_failures += row.back() > 1 && predicted <= 1 ? 1 : 0;
  }
  model.unseen_samples = std::ssize(unseen);
  model.error = std::sqrt(squares / static_cast<double>(unseen.size()));
}

}  // namespace

LimitState recorded(LimitState state, std::vector<Simulation>& simulations) {
  const auto most = static_cast<std::size_t>(batch_of(state));
  state.respond = [respond = state.respond, most, &simulations](std::span<const Trial> trials) {
    std::vector<Response> responses = respond(trials);
    for (std::size_t i = 0; i < trials.size() && simulations.size() < most; ++i) {
      if (responses[i].utilisation > 0)
        simulations.push_back({trials[i].normals, responses[i].utilisation});
    }
    return responses;
  };
  return state;
}

// The search may simulate one bridge twice, which must not lie on both sides.
std::optional<SurrogateModel> fit_surrogate_model(const Study& study,
                                                  std::span<const Simulation> simulations,
                                                  std::vector<double> powers,
                                                  const NetworkFitter& fit) {
  constexpr std::size_t one_in = 5, min_unseen = 10;
  std::set<Normals> met;
  ValueRows training;
  ValueRows unseen;
  for (const auto& [normals, utilisation] : simulations) {
    if (!met.insert(normals).second) continue;
    std::vector<double>& row = (met.size() % one_in == 0 ? unseen : training).emplace_back();
    append_values(study, properties_at(study, normals, {}), row);
    row.push_back(utilisation);
  }
  if (unseen.size() < min_unseen) return std::nullopt;

  SurrogateModel model{.coding = surrogate_coding(study, training, unseen),
                       .powers = std::move(powers),
                       .training_samples = std::ssize(training)};
  ValueRows points;
  std::vector<double> logarithms;
  for (const std::vector<double>& row : training) {
    points.push_back(coded_point(model.coding, row));
    logarithms.push_back(std::log(row.back()));
  }
  model.network = fit(points, logarithms);
  measure_errors(unseen, model);
  return model;
}

}  // namespace viaduct::bridge
