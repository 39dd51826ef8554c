// The report's drawing of the deck, its modes, and the evidence that the model suffices.
#include <fmt/format.h>

#include <algorithm>

#include "bridge/output/mode_tables.hpp"
#include "bridge/output/model_facts.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

void add_footings(const BridgeSample& mean, Page& page) {
  const Structure& deck = *mean.structure;
  const auto spring = [&](const SoilSpring& soil, bool acts) {
    return number(acts ? figure(1e-6 * mean.stiffness() * soil.stiffness) : "");
  };
  std::vector<Cells> rows;
  for (int support = 1; const Support& own : deck.supports) {
    if (const auto& footing = own.footing) {
      const double dashpot = mean.mass * mean.scale * footing->vertical.dashpot;
      rows.push_back({fmt::format("Footing {}", support), spring(footing->vertical, true),
                      spring(footing->along, deck.has_legs()),
                      spring(footing->pitch, deck.has_legs() && own.rotational == rigid),
                      spring(footing->roll, deck.twists()),
                      number(dashpot > 0 ? figure(1e-6 * dashpot) : "not used")});
    }
    ++support;
  }
  if (rows.empty()) return;
  page.table(
      "table.effects",
      {"By Pais and Kausel", number("Vertical, MN/m"), number("Along, MN/m"),
       number("Pitch, MN·m/rad"), number("Roll, MN·m/rad"), number("Vertical dashpot, MN·s/m")},
      rows);
}

void add_mode_table(const BridgeSample& mean, Page& page) {
  constexpr std::size_t max_rows = 40;
  const ModalModel& model = *mean.model;
  const std::vector<double> masses = modal_masses(mean);
  std::vector<Cells> rows;
  double sum = 0;
  for (std::size_t m = 0; m < std::min(model.modes(), max_rows); ++m) {
    Cells& row = rows.emplace_back(Cells{
        number(std::to_string(m + 1)), number(fmt::format("{:.3f}", mean.frequency(m) / two_pi)),
        number(figure(masses[m] / 1000)), number(fmt::format("{:.2f}", 100 * mean.damping_of(m)))});
    if (model.mass_shares.empty()) continue;
    sum += model.mass_shares[m];
    row.insert(row.end(), {number(fmt::format("{:.1f}", 100 * model.mass_shares[m])),
                           number(fmt::format("{:.1f}", 100 * sum))});
  }
  Cells head{number("Mode"), number("Frequency, Hz"), number("Modal mass, t"),
             number("Damping, %")};
  if (!model.mass_shares.empty())
    head.insert(head.end(), {number("Effective mass, %"), number("Sum, %")});
  page.table("table.design", head, rows);
}

std::string cutoff_text(const Study& study, const BridgeSample& mean) {
  const ModalModel& model = *mean.model;
  const std::string kept =
      fmt::format("{} kept, up to {} Hz", counted(std::ssize(model.frequencies), "mode"),
                  figure(mean.highest_frequency() / two_pi));
  const std::vector<double> next = next_frequencies(model);
  return fmt::format(
      "{}{}. The code asks for all up to max(30 Hz, 1.5 n₀) = {} Hz, and for at least three{}.{} A "
      "modal mass is that of the shape with a largest value of 1 on the tracks.",
      kept,
      next.empty()
          ? ""
          : fmt::format("; the next is at {} Hz", figure(mean.scale * next.back() / two_pi)),
      figure(code_cutoff_hz(mean.first_frequency() / two_pi)),
      model.girder_frequencies.empty() ? "" : " of each girder",
      study.layout.traits().is_imported
          ? (study.layout.traits().is_spatial
                 ? " Deflections and forces add the static part of all the model's other modes."
                 : "")
          : " Deflections and forces add the static part of all higher modes.");
}

void add_convergence(const BridgeOutcome& outcome, Page& page) {
  const ScenarioOutcome& shaken = outcome.most_shaken();
  const ConvergenceRun& usual = outcome.convergence.front();
  std::vector<Cells> rows;
  for (const ConvergenceRun& run : outcome.convergence) {
    const auto beside = [&](double ConvergenceRun::*value, double factor) {
      const double change =
          std::round(1e4 * (run.*value / usual.*value - 1)) / 100 + 0.0;  // not -0
      return number(fmt::format("{:#.4g}{}", factor * run.*value,
                                &run == &usual ? "" : fmt::format(" ({:+.2f} %)", change)));
    };
    rows.push_back({capitalised(run.change),
                    number(run.elements > 0 ? std::to_string(run.elements) : ""),
                    number(std::to_string(run.modes)), number(figure(1000 * run.time_step)),
                    beside(&ConvergenceRun::first_hz, 1), beside(&ConvergenceRun::acceleration, 1),
                    beside(&ConvergenceRun::displacement, 1000)});
  }
  page.add("h3", "The time step, the mesh and the modes");
  page.table("table.effects",
             {"Change", number("Elements"), number("Modes"), number("Time step, ms"),
              number("n₀, Hz"), number("Acceleration, m/s²"), number("Displacement, mm")},
             rows);
  const Study& study = shaken.study();
  const Extreme& peak = outcome.appraisal.extremes.at(Effect::acceleration);
  std::string text = fmt::format(
      "{}{}, solved again with one setting changed. If a coarser mesh changes little, the mesh "
      "that was used is fine enough. The code leaves the higher modes out of the acceleration.",
      crossing_text(study, peak.crossing), outcome.in_scenario(peak.scenario));
  if (study.has_plain_peaks()) text += " These are constant loads on the bare deck.";
  if (study.has_plain_peaks() && shaken.history.time_step > 0)
    text += fmt::format(" The study's own crossing took steps of {} ms.",
                        figure(1000 * shaken.history.time_step));
  page.add("p.note", text);
}

}  // namespace

void add_deck(const BridgeCase& input, Page& page) {
  const BridgeSample& mean = input.mean_bridge;
  page.add("h2", "The deck");
  add_figure(
      "deck",
      fmt::format("The {}, {:g} m long. Distances are in metres. Any outline in dashes is only a "
                  "sketch, since the case does not give its size.",
                  input.study.variables.empty() ? "deck" : "mean deck", mean.structure->length()),
      page);
  add_footings(mean, page);
}

void add_model(const BridgeOutcome& outcome, const Scene& scene, Page& page) {
  page.add("h2", "The model");
  add_figure("model",
             scene.crossing
                 ? fmt::format("The model with its tracks and bearings. The crossing and "
                               "the map are those of {}. The map also has the parts beside the "
                               "tracks, which the check leaves out, "
                               "and another train may shake those more.",
                               scene.crossing->title)
                 : "The model with its tracks and bearings.",
             page);
  std::vector<Cells> rows;
  for (const auto& [label, text] : model_facts(*outcome.most_shaken().input))
    rows.push_back({capitalised(label), text});
  page.table("table.inputs", {}, rows);
}

void add_modes(const BridgeOutcome& outcome, Page& page) {
  const BridgeCase& input = *outcome.as_given().input;
  page.add("h2", "Modes and accuracy");
  add_figure("modes", cutoff_text(input.study, input.mean_bridge), page);
  add_mode_table(input.mean_bridge, page);
  if (!outcome.convergence.empty()) add_convergence(outcome, page);
}

}  // namespace viaduct::bridge
