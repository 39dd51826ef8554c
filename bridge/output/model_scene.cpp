// The picture of a case's finite-element model.
#include "bridge/output/model_scene.hpp"

#include <cblas.h>

#include <algorithm>

#include "bridge/decks/mesh.hpp"
#include "bridge/input/importers/fe_importer.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/scene_data.hpp"
#include "bridge/output/wording.hpp"
#include "bridge/solvers/replay.hpp"
#include "bridge/solvers/response_recovery.hpp"
#include "texts/scene_script.hpp"

namespace viaduct::bridge {
namespace {

constexpr double station_spacing = 0.5;

std::vector<Scene::Station> stations_of(const PlacedMesh& placed, std::size_t number) {
  const Alignment& path = placed.paths[number];
  const LaidTrack* track = number < placed.tracks.size() ? &placed.tracks[number] : nullptr;
  std::vector<Scene::Station> stations;
  const auto add = [&](double from, double to, bool is_on_deck) {
    const int count = to - from < 0.01 ? -1 : pieces(to - from, station_spacing);
    for (int i = 0; i <= count; ++i) {
      const double x = std::lerp(from, to, 1.0 * i / count);
      stations.push_back(
          {x, placed.axes.in_file(track != nullptr ? track->point({x}) : path.at(x)), is_on_deck});
    }
  };
  if (track == nullptr) {
    add(0, path.length(), false);
    return stations;
  }
  constexpr double apart = 1e-3;
  add(track->path().from, -apart, false);
  add(0, track->length(), true);
  add(track->length() + apart, track->path().to, false);
  return stations;
}

void mark_kept(const ModalModel& model, Scene& scene) {
  for (int place = 0; Scene::Mode & mode : scene.modes) {
    mode.is_kept = place < model.choice().lowest && std::ranges::count(model.left_out, place) == 0;
    ++place;
  }
}

/// Each node's largest vertical size in any of the rows of modal coordinates. Those that cannot be
/// seen have none.
std::vector<float> peaks_of(const Scene& scene, std::span<const float> rows, std::size_t row_step) {
  constexpr std::size_t nodes_abreast = 128, rows_abreast = 512;
  std::vector<const Scene::Mode*> kept;
  for (const Scene::Mode& mode : scene.modes) {
    if (mode.is_kept) kept.push_back(&mode);
  }
  std::vector<fe::Node> nodes;
  for (const fe::Facet& facet : scene.skin)
    std::ranges::copy(facet.nodes(), std::back_inserter(nodes));
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());

  std::vector<float> peaks(scene.mesh->size(), NAN);
  const std::size_t steps = rows.size() / kept.size() / row_step;
  std::vector<float> shapes(nodes_abreast * kept.size());
  std::vector<float> values(nodes_abreast * rows_abreast);
  for (std::size_t first = 0; first < nodes.size(); first += nodes_abreast) {
    const auto some =
        std::span(nodes).subspan(first, std::min(nodes_abreast, nodes.size() - first));
    for (auto shape = shapes.begin(); const fe::Node node : some) {
      for (const Scene::Mode* mode : kept) {
        const float* own = &mode->translations[std::size_t{3} * node];
        *shape++ = static_cast<float>(mode->scale * dot({own[0], own[1], own[2]}, scene.up));
      }
      peaks[node] = std::isnan(shape[-1]) ? NAN : 0;
    }
    for (std::size_t step = 0; step < steps; step += rows_abreast) {
      const std::size_t count = std::min(rows_abreast, steps - step);
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, some.size(), count, kept.size(), 1,
                  shapes.data(), kept.size(), &rows[step * row_step * kept.size()],
                  row_step * kept.size(), 0, values.data(), count);
      for (const float* own = values.data(); const fe::Node node : some) {
        peaks[node] = std::max(peaks[node], std::abs(own[cblas_isamax(count, own, 1)]));
        own += count;
      }
    }
  }
  return peaks;
}

}  // namespace

std::optional<Scene> scene_of(const BridgeCase& input) {
  const FeImporter* files = fe_files_of(input);
  if (files == nullptr) return std::nullopt;
  const PlacedMesh& placed = files->placed();
  Scene scene;
  scene.mesh = placed.mesh.get();
  scene.skin = placed.skin;
  scene.up = placed.up;
  scene.metres = placed.units.metres;
  for (std::size_t track = 0; track < placed.paths.size(); ++track)
    scene.tracks.push_back(stations_of(placed, track));
  if (!input.mean_bridge.model) return scene;

  const FeModel& model = *files->model();
  const auto mark = [&](Scene::Marker::Kind kind, const std::string& name, Vector3 point) {
    scene.markers.push_back({kind, name, placed.axes.in_file(point)});
  };
  for (std::size_t i = 0; const Output& output : model.outputs()) {
    const bool is_bearing = i++ < model.bearings().size();
    mark(is_bearing ? Scene::Marker::Kind::bearing : Scene::Marker::Kind::named, output.name,
         output.point);
  }
  for (const auto& [name, node] : model.points())
    mark(Scene::Marker::Kind::named, name, placed.points[node]);
  for (const Solutions::Mode& mode : model.solutions().modes()) {
    scene.modes.push_back({mode.number, input.mean_bridge.scale * mode.frequency / two_pi, true,
                           mode.given->translations, mode.scale * placed.units.metres});
  }
  mark_kept(*input.mean_bridge.model, scene);
  return scene;
}

std::optional<Scene> scene_of(const BridgeOutcome& outcome) {
  constexpr std::size_t steps_of_a_displacement = 3;  // which the lowest modes make
  const ScenarioOutcome& shaken = outcome.most_shaken();
  std::optional<Scene> scene = scene_of(*shaken.input);
  const Study& study = shaken.study();
  if (!scene || study.solver) return scene;
  const Crossing crossing = shaken.appraisal.extremes.at(Effect::acceleration).crossing;
  BridgeSample bridge =
      ModalModelCache(study, shaken.input->mean_bridge.model)
          .analyse(with_values(study, shaken.results.governing[Quantity::acceleration].values));
  bridge.sample = crossing.sample;
  if (is_solved_directly(study, bridge, crossing)) return scene;

  ModalHistory history = ResponseRecovery(study, bridge.model, study.trains[crossing.train])
                             .modal_history(bridge, crossing);
  mark_kept(*bridge.model, *scene);
  scene->crossing = {
      .title =
          crossing_text(study, crossing) + outcome.in_scenario(&shaken - outcome.scenarios.data()),
      .track = history.route.track,
      .start_x = history.entry,
      .velocity = (history.route.backwards ? -1 : 1) * bridge.speed(crossing.speed_kmh),
      .axles = shaken.input->trains[crossing.train].positions,
      .time_step = history.time_step,
      .coordinates = history.displacements,
      .peak_accelerations = peaks_of(*scene, history.accelerations, 1),
      .peak_displacements = peaks_of(*scene, history.displacements, steps_of_a_displacement),
      .acceleration_limit = study.limits.acceleration};
  return scene;
}

std::string model_html(const BridgeCase& input, const Scene& scene) {
  Page page;
  page.open("header")
      .add("h1", title_of(input))
      .add("p", "The model as viaduct has read it")
      .close();
  add_figure("model",
             "Check that each track lies where it should, and that the bearings are all there.",
             page);
  return page.finish(title_of(input), fmt::format(R"({{"scene":{}}})", scene_json(scene)),
                     fmt::format("{}drawScene(\"model\", data.scene);\n", scene_script));
}

}  // namespace viaduct::bridge
