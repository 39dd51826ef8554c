// The data for the picture of a finite-element model, and its file for ParaView.
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <numbers>

#include "bridge/output/drawn_skin.hpp"
#include "bridge/output/scene_data.hpp"
#include "bridge/output/vtk_file.hpp"
#include "tests/support/scratch.hpp"

namespace viaduct::bridge::scene_tests {

using fe::Shape;
using nlohmann::json;

template <class Item>
std::vector<Item> items_in(std::string_view bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  std::copy_n(bytes.begin(), items.size() * sizeof(Item), reinterpret_cast<char*>(items.data()));
  return items;
}

template <class Item>
std::vector<Item> decoded(const json& base64) {
  using namespace boost::archive::iterators;
  using Bytes = transform_width<binary_from_base64<std::string::const_iterator>, 8, 6>;
  const std::string text = base64;
  std::string bytes(Bytes(text.begin()), Bytes(text.end()));
  bytes.resize(bytes.size() - std::ranges::count(text, '='));
  return items_in<Item>(bytes);
}

template <class Item>
std::vector<Item> vtk_array(const std::string& file, const std::string& name) {
  const std::size_t entry = file.find("Name=\"" + name + '"');
  REQUIRE(entry != std::string::npos);
  const std::size_t offset = std::stoul(file.substr(file.find("offset=", entry) + 8, 12));
  const std::string_view block = std::string_view(file).substr(file.find("\n_") + 2 + offset);
  return items_in<Item>(block.substr(8, items_in<std::uint64_t>(block.substr(0, 8))[0]));
}

std::string vtk_text(const Scene& scene) {
  const Scratch folder;
  write_vtk(scene, folder.path() / "model.vtu");
  std::ifstream file(folder.path() / "model.vtu", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// Of 20 × 5 × 0.1 m, with its top at z = 0, in one layer of bricks. `place` gives a node's point.
fe::Mesh slab(
    int along, int across, Vector3 (*place)(Vector3) = [](Vector3 at) { return at; }) {
  fe::Mesh mesh;
  const auto id = [&](int i, int j, int k) { return 1 + k + 2 * (j + (across + 1) * i); };
  for (int i = 0; i <= along; ++i) {
    for (int j = 0; j <= across; ++j) {
      for (const int k : {0, 1})
        mesh.add_node(id(i, j, k), place({20.0 * i / along, 5.0 * j / across, 0.1 * (k - 1)}));
      if (i == 0 || j == 0) continue;
      const std::array<fe::Id, 8> nodes{id(i - 1, j - 1, 0), id(i, j - 1, 0),     id(i, j, 0),
                                        id(i - 1, j, 0),     id(i - 1, j - 1, 1), id(i, j - 1, 1),
                                        id(i, j, 1),         id(i - 1, j, 1)};
      mesh.add_element(id(i, j, 0), Shape::hex8, nodes);
    }
  }
  return mesh;
}

Scene plain_scene(const fe::Mesh& mesh, std::span<const fe::Facet> skin = {}) {
  Scene scene;
  scene.mesh = &mesh;
  scene.skin = skin;
  scene.up = {0, 0, 1};
  return scene;
}

double length_of(const fe::Mesh& mesh, const DrawnSkin& skin,
                 std::span<const DrawnSkin::Line> lines) {
  double length = 0;
  for (const auto [a, b] : lines)
    length += norm(mesh.points()[skin.nodes[a]] - mesh.points()[skin.nodes[b]]);
  return length;
}

TEST_CASE("A slab far thinner than a cluster keeps both its faces and all its edges") {
  const fe::Mesh mesh = slab(120, 30);
  const std::size_t most = GENERATE(600, 10'000);
  const DrawnSkin skin = drawn_skin(mesh.points(), skin_of(mesh), most);
  CHECK(skin.is_simplified == (most < mesh.size()));
  CHECK(skin.nodes.size() <= most);
  CHECK(skin.nodes.size() > most / 2);
  double area = 0;
  for (const auto& corners : skin.triangles) {
    const auto at = [&](int i) { return mesh.points()[skin.nodes[corners[i]]]; };
    area += norm(cross(at(1) - at(0), at(2) - at(0))) / 2;
  }
  CHECK(area == Approx(2 * (20 * 5 + 20 * 0.1 + 5 * 0.1)));
  CHECK(length_of(mesh, skin, skin.creases) == Approx(4 * (20 + 5 + 0.1)));
}

TEST_CASE("Members that lie close together stay apart and keep their ends") {
  fe::Mesh mesh;
  for (fe::Id id = 0; id < 2002; ++id) {
    const fe::Id step = id / 2;
    mesh.add_node(id, {0.02 * static_cast<double>(step), 0.01 * static_cast<double>(id % 2), 0});
    if (id > 1) mesh.add_element(id, Shape::beam2, std::array{id - 2, id});
  }
  const DrawnSkin skin = drawn_skin(mesh.points(), skin_of(mesh), 100);
  CHECK(skin.nodes.size() <= 100);
  CHECK(length_of(mesh, skin, skin.members) == Approx(40));
}

TEST_CASE("A quadratic shell is drawn through its middle nodes") {
  fe::Mesh mesh;
  const std::vector<Vector3> points{{0, 0, 0},  {8, 0, 0}, {8, 2, 0}, {0, 2, 0},
                                    {4, -3, 0}, {8, 1, 0}, {4, 2, 0}, {0, 1, 0}};
  for (fe::Id id = 0; const Vector3& point : points) mesh.add_node(id++, point);
  mesh.add_element(1, Shape::quad8, mesh.ids());
  const DrawnSkin skin = drawn_skin(points, skin_of(mesh), 100);
  CHECK(skin.triangles.size() == 6);
  CHECK(length_of(mesh, skin, skin.creases) == Approx(5 + 5 + 2 + 8 + 2));
}

TEST_CASE("Bare nodes are thinned, and each is in one cluster") {
  const fe::Mesh mesh = slab(80, 20);
  const DrawnSkin skin = drawn_skin(mesh.points(), {}, 300);
  CHECK(skin.nodes.size() <= 300);
  CHECK(skin.nodes.size() > 150);
  std::size_t nodes = 0;
  for (const auto& cluster : skin.clusters) nodes += cluster.size();
  CHECK(nodes == mesh.size());
}

TEST_CASE("The page has metres along the track, from survey coordinates in mm with y up") {
  constexpr auto place = [](Vector3 at) { return 1000 * Vector3{5e5 + at.y, at.z, 5e6 + at.x}; };
  const fe::Mesh mesh = slab(4, 2, place);
  const auto skin = skin_of(mesh);
  std::vector<float> lift(3 * mesh.size());
  lift[1] = -4;
  lift[3] = 1;
  lift[6] = NAN;
  Scene scene = plain_scene(mesh, skin);
  scene.up = {0, 1, 0};
  scene.metres = 0.001;
  scene.tracks = {
      {{-1, place({-1, 2, 0}), false}, {0, place({0, 2, 0}), true}, {20, place({20, 2, 0}), true}}};
  scene.markers = {{Scene::Marker::Kind::bearing, "B\xff", place({20, 5, -0.1})}};
  scene.modes = {{7, 4.5, true, lift, 1}};
  const json page = json::parse(scene_json(scene));

  const auto vertices = decoded<float>(page["skin"]["vertices"]);
  CHECK_THAT(std::vector(vertices.begin(), vertices.begin() + 3),
             Catch::Approx(std::vector{-10.0F, -2.5F, -0.05F}));
  CHECK(decoded<fe::Id>(page["skin"]["ids"]) == mesh.ids());
  CHECK(page["axes"] == json{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}});
  CHECK(page["tracks"][0][0] == json{{"x", -1}, {"at", {-11, -0.5, 0.05}}, {"on", false}});
  CHECK(page["markers"][0] ==
        json{{"bearing", true}, {"name", "B\uFFFD"}, {"at", {10, 2.5, -0.05}}});
  auto shape = decoded<std::int8_t>(page["modes"][0]["shape"]);
  shape.resize(9);
  CHECK(shape == std::vector<std::int8_t>{0, 0, -127, 0, 32, 0, -128, -128, -128});
  CHECK_FALSE(page.contains("crossing"));
}

TEST_CASE("A large model's page is small, and keeps the largest peak and the crossing's size") {
  const fe::Mesh mesh = slab(200, 50);
  const auto skin = skin_of(mesh);
  const std::vector<float> shape(3 * mesh.size(), 2 / std::numbers::sqrt3_v<float>);
  Scene scene = plain_scene(mesh, skin);
  for (int m = 0; m < 100; ++m) scene.modes.push_back({m + 1, 4.0 + m, m < 2, shape, 0.001});
  Scene::Crossing& crossing = scene.crossing.emplace();
  crossing.time_step = 0.001;
  for (int step = 0; step < 4000; ++step)
    crossing.coordinates.insert(crossing.coordinates.end(), {static_cast<float>(step) / 1000, -1});
  crossing.peak_accelerations.assign(mesh.size(), 1);
  crossing.peak_accelerations[0] = NAN;
  crossing.peak_accelerations[7777] = 9;

  const std::string text = scene_json(scene);
  CHECK(text.size() < 5'000'000);
  const json page = json::parse(text);
  CHECK(page["skin"]["simplified"] == true);
  CHECK(page["peaks"]["node"] == "7778");
  CHECK(std::ranges::count(decoded<float>(page["peaks"]["values"]), 9) == 1);
  const auto amplitudes = decoded<std::int16_t>(page["crossing"]["amplitudes"]);
  const double unit = page["crossing"]["unit"];
  CHECK(page["crossing"]["step"] == 0.003);
  // At t = 3 s, to within a step of the 16 bits.
  CHECK(unit * amplitudes.at(2000) == Approx(3 * 0.002).margin(unit));
  CHECK(unit * amplitudes.at(2001) == Approx(-0.002).margin(unit));
}

TEST_CASE("The file for ParaView has the elements, the tracks, twenty kept modes and the peaks") {
  const fe::Mesh mesh = slab(1, 1);
  std::vector<float> shape(24);
  shape[2] = -8;
  shape[5] = 2;
  shape[8] = NAN;
  Scene scene = plain_scene(mesh);
  scene.tracks = {{{0, {0, 2, 0}, true}, {20, {20, 2, 0}, true}}};
  for (int m = 1; m < 30; ++m) scene.modes.push_back({m, 1.5 * m, m != 2, shape, 1});
  scene.crossing.emplace().peak_accelerations.assign(8, 3);
  const std::string file = vtk_text(scene);

  CHECK_THAT(file, Catch::Contains(R"(NumberOfPoints="10" NumberOfCells="2")"));
  CHECK(vtk_array<Vector3>(file, "points").back() == Vector3{20, 2, 0});
  CHECK(vtk_array<int>(file, "connectivity") == std::vector{0, 4, 6, 2, 1, 5, 7, 3, 8, 9});
  CHECK(vtk_array<int>(file, "offsets") == std::vector{8, 10});
  CHECK(vtk_array<std::uint8_t>(file, "types") == std::vector<std::uint8_t>{12, 4});
  CHECK(vtk_array<fe::Id>(file, "node_id") == std::vector<fe::Id>{1, 2, 3, 4, 5, 6, 7, 8, -1, -1});
  std::vector<float> expected(30);
  expected[2] = -1;
  expected[5] = 0.25;
  CHECK(vtk_array<float>(file, "mode_021_31.50_Hz") == expected);
  CHECK_THAT(file, !Catch::Contains("mode_002") && !Catch::Contains("mode_022"));
  const auto peaks = vtk_array<float>(file, "peak_acceleration_ms2");
  CHECK(peaks.at(7) == 3);
  CHECK(std::isnan(peaks.at(8)));
}

TEST_CASE("A left-handed solid is turned for ParaView, with each middle node on its edge") {
  struct Solid {
    Shape shape;
    std::vector<Vector3> corners;
    std::vector<std::array<int, 2>> edges;
  };
  // clang-format off
  const Solid solid = GENERATE(
      Solid{Shape::tet10, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
            {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}}},
      Solid{Shape::wedge15, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
            {{0, 1}, {1, 2}, {0, 2}, {3, 4}, {4, 5}, {3, 5}, {0, 3}, {1, 4}, {2, 5}}},
      Solid{Shape::hex20,
            {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
            {{0, 1}, {1, 2}, {2, 3}, {0, 3}, {4, 5}, {5, 6}, {6, 7}, {4, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}}});
  // clang-format on
  const double hand = GENERATE(1, -1);
  fe::Mesh mesh;
  fe::Id id = 0;
  for (const Vector3& corner : solid.corners) mesh.add_node(++id, hand * corner);
  for (const auto [a, b] : solid.edges)
    mesh.add_node(++id, hand / 2 * (solid.corners[a] + solid.corners[b]));
  mesh.add_element(1, solid.shape, mesh.ids());

  const auto order = vtk_array<int>(vtk_text(plain_scene(mesh)), "connectivity");
  const auto at = [&](std::size_t i) { return mesh.points()[order.at(i)]; };
  std::size_t next = solid.corners.size();
  CHECK(dot(cross(at(1) - at(0), at(2) - at(0)), at(next - 1) - at(0)) == 1);
  for (const auto [a, b] : solid.edges) CHECK(at(next++) == 0.5 * (at(a) + at(b)));
}

TEST_CASE("Bare nodes are vertices for ParaView") {
  fe::Mesh mesh;
  mesh.add_node(5, {0, 0, 0});
  mesh.add_node(9, {1, 0, 0});
  const std::string file = vtk_text(plain_scene(mesh));
  CHECK(vtk_array<std::uint8_t>(file, "types") == std::vector<std::uint8_t>{1, 1});
  CHECK(vtk_array<int>(file, "connectivity") == std::vector{0, 1});
}

}  // namespace viaduct::bridge::scene_tests
