// What scene.js needs of a finite-element model. Long lists are typed arrays in base64.
#include "bridge/output/scene_data.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "bridge/output/drawn_skin.hpp"
#include "formats/report/base64.hpp"

namespace viaduct::bridge {
namespace {
namespace scene_page {

using nlohmann::json;

/// These keep a page under about 6 MB, and its animation smooth.
constexpr std::size_t most_vertices = 24'000, most_modes = 200, most_vertices_by_modes = 1'100'000,
                      most_frames = 1500, most_stations = 400;
constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

/// The page's own axes, in metres from the mesh's middle: along the deck, to the left, and up.
struct Frame {
  Vector3 origin, along, up;
  double metres = 1;

  [[nodiscard]] Vector3 turned(Vector3 direction) const {
    return {dot(direction, along), dot(direction, cross(up, along)), dot(direction, up)};
  }
  [[nodiscard]] Vector3 place(Vector3 point) const { return metres * turned(point - origin); }
};

/// The level direction in which the nodes spread the most.
Vector3 principal_direction(const Scene& scene, Vector3 middle) {
  const Vector3 seed = std::abs(scene.up.x) < 0.9 ? Vector3{1, 0, 0} : Vector3{0, 1, 0};
  const Vector3 u = unit(seed - dot(seed, scene.up) * scene.up);
  const Vector3 v = cross(scene.up, u);
  double sine = 0;
  double cosine = 0;
  for (const Vector3& point : scene.mesh->points()) {
    const double a = dot(point - middle, u);
    const double b = dot(point - middle, v);
    sine += 2 * a * b;
    cosine += a * a - b * b;
  }
  const double angle = std::atan2(sine, cosine) / 2;
  return std::cos(angle) * u + std::sin(angle) * v;
}

Frame frame_of(const Scene& scene) {
  Frame frame{.origin{}, .along{}, .up = scene.up, .metres = scene.metres};
  for (const Vector3& point : scene.mesh->points())
    frame.origin += (1 / static_cast<double>(scene.mesh->size())) * point;
  for (std::vector<Scene::Station> track : scene.tracks) {
    std::erase_if(track, [](const Scene::Station& station) { return !station.is_on_deck; });
    if (track.empty()) continue;
    const Vector3 chord = track.back().point - track.front().point;
    const Vector3 level = chord - dot(chord, scene.up) * scene.up;
    if (scene.metres * norm(level) < 0.1) continue;
    frame.along = unit(level);
    return frame;
  }
  frame.along = principal_direction(scene, frame.origin);
  return frame;
}

/// So that it is written in few digits.
double rounded(double value) { return std::round(1e4 * value) / 1e4; }
json rounded(Vector3 point) { return {rounded(point.x), rounded(point.y), rounded(point.z)}; }
json exact(Vector3 point) { return {point.x, point.y, point.z}; }

/// Some of its stations, among them those at each end of the deck.
json track_json(std::span<const Scene::Station> track, const Frame& frame) {
  const std::size_t on_deck = std::ranges::count(track, true, &Scene::Station::is_on_deck);
  json stations = json::array();
  for (std::size_t i = 0; i < track.size(); ++i) {
    const auto& [x, point, is_on_deck] = track[i];
    const std::size_t stride = 1 + (is_on_deck ? on_deck : track.size() - on_deck) / most_stations;
    const bool is_inside = i > 0 && i + 1 < track.size() && track[i - 1].is_on_deck == is_on_deck &&
                           track[i + 1].is_on_deck == is_on_deck;
    if (is_inside && i % stride != 0) continue;
    stations.push_back(
        {{"x", rounded(x)}, {"at", rounded(frame.place(point))}, {"on", is_on_deck}});
  }
  return stations;
}

/// A mode at the vertices, in 127ths of its largest translation. -128 stands for none.
struct DrawnMode {
  std::vector<std::int8_t> shape;
  double largest = 0;  ///< in metres, for a modal coordinate of 1
};

DrawnMode drawn_mode(const Scene::Mode& mode, const DrawnSkin& skin, const Frame& frame) {
  DrawnMode drawn;
  std::vector<Vector3> moves;
  for (const fe::Node node : skin.nodes) {
    const std::span own = mode.translations.subspan(3 * std::size_t{node}, 3);
    moves.push_back(mode.scale * frame.turned({own[0], own[1], own[2]}));
    if (const double size = norm(moves.back()); std::isfinite(size))
      drawn.largest = std::max(drawn.largest, size);
  }
  const double factor = drawn.largest > 0 ? 127 / drawn.largest : 0;
  for (const auto [x, y, z] : moves) {
    for (const double part : {x, y, z})
      drawn.shape.push_back(std::isfinite(x + y + z) ? std::lround(factor * part) : -128);
  }
  return drawn;
}

/// Absent if no node has a value.
std::optional<fe::Node> node_of_largest(std::span<const float> peaks) {
  std::optional<fe::Node> best;
  for (fe::Node node = 0; node < peaks.size(); ++node)
    if (std::isfinite(peaks[node]) && (!best || peaks[node] > peaks[*best])) best = node;
  return best;
}

json peaks_json(const Scene& scene, const DrawnSkin& skin, const Frame& frame) {
  const std::vector<float>& peaks = scene.crossing->peak_accelerations;
  const auto worst = node_of_largest(peaks);
  if (!worst) return nullptr;
  std::vector<float> by_vertex;
  for (const auto& cluster : skin.clusters) {
    float& peak = by_vertex.emplace_back(no_value);
    for (const fe::Node node : cluster) peak = std::fmax(peak, peaks[node]);
  }
  return {{"values", base64(by_vertex)},
          {"limit", scene.crossing->acceleration_limit},
          {"largest", peaks[*worst]},
          {"node", std::to_string(scene.mesh->ids()[*worst])},
          {"at", rounded(frame.place(scene.mesh->points()[*worst]))}};
}

/// `sizes` has the largest translation of each kept mode that is drawn. By frame and then by those
/// modes, the amplitudes times their unit are the metres of that translation.
json crossing_json(const Scene& scene, std::span<const double> sizes) {
  const Scene::Crossing& crossing = *scene.crossing;
  const std::size_t kept = std::ranges::count(scene.modes, true, &Scene::Mode::is_kept);
  if (kept == 0 || crossing.coordinates.size() < kept) return nullptr;
  const std::size_t steps = crossing.coordinates.size() / kept;
  const std::size_t stride = 1 + (steps - 1) / most_frames;
  std::vector<double> metres;
  double unit = std::numeric_limits<float>::min();
  for (std::size_t step = 0; step < steps; step += stride) {
    for (std::size_t m = 0; m < sizes.size(); ++m) {
      metres.push_back(sizes[m] * crossing.coordinates[step * kept + m]);
      unit = std::max(unit, std::abs(metres.back()) / 32767);
    }
  }
  std::vector<std::int16_t> amplitudes(metres.size());
  std::ranges::transform(metres, amplitudes.begin(),
                         [&](double value) { return std::lround(value / unit); });
  const auto deepest = node_of_largest(crossing.peak_displacements);
  return {{"title", crossing.title},
          {"track", crossing.track},
          {"start", crossing.start_x},
          {"velocity", crossing.velocity},
          {"axles", crossing.axles},
          {"step", static_cast<double>(stride) * crossing.time_step},
          {"amplitudes", base64(amplitudes)},
          {"unit", unit},
          {"deflection", deepest ? crossing.peak_displacements[*deepest] : 32767 * unit}};
}

json skin_json(const fe::Mesh& mesh, std::span<const Vector3> places, const DrawnSkin& skin) {
  std::vector<float> vertices;
  std::vector<fe::Id> ids;
  for (const fe::Node node : skin.nodes) {
    for (const double part : {places[node].x, places[node].y, places[node].z})
      vertices.push_back(static_cast<float>(part));
    ids.push_back(mesh.ids()[node]);
  }
  return {{"vertices", base64(vertices)},        {"ids", base64(ids)},
          {"triangles", base64(skin.triangles)}, {"members", base64(skin.members)},
          {"creases", base64(skin.creases)},     {"seams", base64(skin.seams)},
          {"simplified", skin.is_simplified}};
}

}  // namespace scene_page
}  // namespace

std::string scene_json(const Scene& scene) {
  using namespace scene_page;
  const auto frame = frame_of(scene);
  const std::span modes = std::span(scene.modes).first(std::min(scene.modes.size(), most_modes));
  std::vector<Vector3> places;
  for (const Vector3& point : scene.mesh->points()) places.push_back(frame.place(point));
  const std::size_t affordable = most_vertices_by_modes / std::max<std::size_t>(modes.size(), 1);
  const DrawnSkin skin = drawn_skin(places, scene.skin, std::min(most_vertices, affordable));

  nlohmann::json page{
      {"nodes", scene.mesh->size()},      {"elements", scene.mesh->elements().size()},
      {"modesInAll", scene.modes.size()}, {"origin", exact(frame.origin)},
      {"metres", scene.metres},           {"skin", skin_json(*scene.mesh, places, skin)}};
  for (const char* list : {"tracks", "markers", "modes"}) page[list] = nlohmann::json::array();
  for (const Vector3 axis : {Vector3{1, 0, 0}, Vector3{0, 1, 0}, Vector3{0, 0, 1}})
    page["axes"].push_back(exact(frame.turned(axis)));
  for (const auto& track : scene.tracks) page["tracks"].push_back(track_json(track, frame));
  for (const auto& [kind, name, point] : scene.markers) {
    page["markers"].push_back({{"bearing", kind == Scene::Marker::Kind::bearing},
                               {"name", name},
                               {"at", rounded(frame.place(point))}});
  }
  std::vector<double> sizes;
  for (const Scene::Mode& mode : modes) {
    const auto [shape, largest] = drawn_mode(mode, skin, frame);
    if (mode.is_kept) sizes.push_back(largest);
    page["modes"].push_back({{"number", mode.number},
                             {"hz", rounded(mode.frequency_hz)},
                             {"kept", mode.is_kept},
                             {"shape", base64(shape)}});
  }
  if (scene.crossing) {
    page["crossing"] = crossing_json(scene, sizes);
    page["peaks"] = peaks_json(scene, skin, frame);
  }
  return page.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace viaduct::bridge
