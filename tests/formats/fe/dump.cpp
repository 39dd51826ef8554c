// Prints what the readers find in a model's files as JSON, for comparison with other readers.
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "formats/fe/model_files.hpp"

namespace viaduct::fe {
namespace {

using Json = nlohmann::json;

constexpr std::array shape_names{"rod",  "beam2", "beam3",  "tri3",    "tri6", "quad4", "quad8",
                                 "tet4", "tet10", "wedge6", "wedge15", "hex8", "hex20"};

Json json_of(const Mesh& mesh) {
  Json all{{"nodes", mesh.ids()}, {"points", Json::array()}, {"elements", Json::array()}};
  for (const auto& [x, y, z] : mesh.points()) all["points"].push_back({x, y, z});
  for (const Element& element : mesh.elements()) {
    std::vector<Id> nodes;
    for (const Node node : mesh.nodes_of(element)) nodes.push_back(mesh.ids()[node]);
    const char* shape = shape_names.at(static_cast<std::size_t>(element.shape));
    all["elements"].push_back({{"id", element.id}, {"shape", shape}, {"nodes", nodes}});
  }
  all["units"] =
      mesh.units ? Json{{"metres", mesh.units->metres}, {"newtons", mesh.units->newtons}} : Json();
  return all;
}

Json json_of(const Mesh& mesh, const std::vector<NodalForce>& forces) {
  Json all = Json::array();
  for (const auto& [node, force, moment] : forces)
    all.push_back({{"node", mesh.ids()[node]}, {"force", force}, {"moment", moment}});
  return all;
}

/// A displacement that the files lack is null.
Json json_of(const Mesh& mesh, int number, const Solution& solution) {
  Json values{{"node", Json::object()}, {"element", Json::object()}};
  for (const auto& [site, known] : solution.values) {
    Json& own = values[site.kind == Site::Kind::node ? "node" : "element"][std::to_string(site.id)];
    for (const auto& [name, value] : known) own[std::string(name)] = value;
  }
  return {{"number", number},
          {"translations", solution.translations},
          {"rotations", solution.rotations},
          {"reactions", json_of(mesh, solution.reactions)},
          {"values", values}};
}

Json dump(std::span<const std::string> arguments) {
  std::vector<std::filesystem::path> files;
  Results results;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool is_node = arguments[i] == "--node";
    if ((is_node || arguments[i] == "--element") && i + 1 < arguments.size()) {
      results.wanted.insert(
          {is_node ? Site::Kind::node : Site::Kind::element, std::stoll(arguments[++i])});
    } else {
      files.emplace_back(arguments[i]);
    }
  }
  if (files.empty()) throw InputError("usage: fe_dump [--node ID]... [--element ID]... FILE...");

  const auto start = std::chrono::steady_clock::now();
  const Mesh mesh = read_mesh(files);
  read_results(files, mesh, results);
  const std::chrono::duration<double> reading = std::chrono::steady_clock::now() - start;

  Json all = json_of(mesh);
  all["seconds"] = reading.count();
  all["modes"] = all["load_cases"] = Json::array();
  for (const auto& [number, mode] : results.modes) {
    Json& own = all["modes"].emplace_back(json_of(mesh, number, mode));
    own["frequency_hz"] = mode.frequency_hz;
    own["modal_mass"] = mode.modal_mass ? Json(*mode.modal_mass) : Json();
  }
  for (const auto& [number, load_case] : results.load_cases) {
    Json& own = all["load_cases"].emplace_back(json_of(mesh, number, load_case));
    own["title"] = load_case.title;
    own["loads"] = json_of(mesh, load_case.loads);
  }
  return all;
}

}  // namespace
}  // namespace viaduct::fe

int main(int count, char** words) {
  try {
    const auto all = viaduct::fe::dump(std::vector<std::string>(words + 1, words + count));
    std::cout << all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return viaduct::exit_status(error);
  }
}
