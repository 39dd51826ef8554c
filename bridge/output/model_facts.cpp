// How a finite-element model was read, in words.
#include "bridge/output/model_facts.hpp"

#include <fmt/format.h>

#include "bridge/input/importers/fe_importer.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::bridge {
namespace {

std::string statics_text(const FeModel& model) {
  const InfluenceBasis& basis = model.basis();
  const auto& permanent = model.permanent_cases();
  const auto unused =
      std::ssize(model.solutions().load_cases()) - std::ssize(permanent) - std::ssize(basis.cases);
  return fmt::format(
      "{}; {}{}",
      permanent.empty() ? "no permanent load"
                        : fmt::format("the permanent load is case {}", fmt::join(permanent, " + ")),
      basis.cases.empty()
          ? "no axle cases"
          : fmt::format("{} serve {:.0f} % of the track",
                        counted(std::ssize(basis.cases), "axle case"), 100 * basis.coverage()),
      unused > 0 ? fmt::format("; not used: {}", counted(unused, "other case")) : "");
}

std::string convergence_text(const BridgeCase& input, const FeModel& model) {
  std::vector<std::string> parts;
  for (const auto& [effect, change] : input.mean_bridge.model->imported->unconverged) {
    if (effect == Effect::sag || effect == Effect::twist || effect == Effect::rotation)
      parts.push_back(fmt::format("{} by {:.1f} %", definition_of(effect).name, 100 * change));
  }
  if (!model.outputs().empty()) {
    const Output& worst = *std::ranges::max_element(model.outputs(), {}, &Output::change);
    parts.push_back(fmt::format("stresses and forces by up to {:.1f} %", 100 * worst.change));
  }
  return fmt::format("half of the modes{} change {}",
                     model.basis().cases.empty() ? "" : " and axle cases", fmt::join(parts, ", "));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> model_facts(const BridgeCase& input) {
  const FeImporter* files = fe_files_of(input);
  if (files == nullptr) return {};
  const FeModel& model = *files->model();
  const PlacedMesh& placed = model.placed();
  const auto& modes = model.solutions().modes();
  std::vector<std::pair<std::string, std::string>> facts{
      {"model",
       fmt::format("{}, {}, {} up to {:.4g} Hz, {}", counted(std::ssize(placed.points), "node"),
                   counted(std::ssize(placed.mesh->elements()), "element"),
                   counted(std::ssize(modes), "mode"), modes.back().frequency / two_pi,
                   counted(std::ssize(model.bearings()), "bearing"))}};
  for (std::size_t number = 1; const LaidTrack& track : placed.tracks) {
    const auto at = [&](double x) {
      const auto [east, north, level] = 100 * track.point({x});
      return point_text(placed.axes.in_file(
          0.01 * Vector3{std::round(east), std::round(north), std::round(level)}));
    };
    facts.emplace_back(fmt::format("track {}", number++),
                       fmt::format("on the deck for {:.2f} m, from {} to {}", track.length(), at(0),
                                   at(track.length())));
  }
  std::vector<std::string> breaks;
  breaks.reserve(input.study.layout.articulations.size());
  for (const auto [x, is_joint] : input.study.layout.articulations)
    breaks.push_back(fmt::format("a {} at x = {:.4g} m", is_joint ? "joint" : "hinge", x));
  const std::vector<double>& marks = input.study.layout.ends_and_supports;
  facts.emplace_back(
      "supports",
      fmt::format(
          "at x = {:.4g} m; {}", fmt::join(marks.begin() + 1, marks.end() - 1, ", "),
          breaks.empty() ? "no hinge and no joint" : fmt::to_string(fmt::join(breaks, ", "))));
  facts.emplace_back("statics", statics_text(model));
  facts.emplace_back("convergence", convergence_text(input, model));
  return facts;
}

}  // namespace viaduct::bridge
