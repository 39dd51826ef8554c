// The mesh, modes and static load cases in CalculiX's result file.
#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "formats/fe/frd_file.hpp"
#include "formats/fe/frd_forces.hpp"
#include "formats/fe/frd_springs.hpp"
#include "formats/fe/readers.hpp"

namespace viaduct::fe {
namespace {

/// Gives the file's place to an error that has none.
template <class Action>
decltype(auto) at_place_in(const FrdFile& file, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    file.lines().reject("{}", error.what());
  }
}

/// A reader of the results in one file.
class FrdResults {
 public:
  FrdResults(const std::filesystem::path& path, const Mesh& mesh, Results& results)
      : file_(path), mesh_(mesh), results_(results) {
    for (const Site& site : results.wanted)
      if (site.kind == Site::Kind::node) stress_nodes_.insert(site.id);
    // At a beam's node, STRESS holds section forces if they were asked for, and nothing says so.
    for (const Element& element : mesh.elements())
      if (traits_of(element.shape).dimension == 1)
        for (const Node node : mesh.nodes_of(element)) stress_nodes_.erase(mesh.ids()[node]);
  }

  void read() {
    using enum FrdFile::Block;
    for (auto block = file_.next_block(); block != end; block = file_.next_block()) {
      if (block == elements) read_springs();
      if (block == results && file_.heading().analysis != FrdHeading::Analysis::other)
        read_result();
    }
    at_place_in(file_, [&] {
      if (restore_spring_forces(mesh_, springs_, forces_))
        separate_forces(mesh_, springs_, forces_);
    });
  }

 private:
  void read_springs() {
    for (FrdElement element; file_.next_element(element);) {
      if (!element.is_spring) continue;
      const auto first = mesh_.find(element.nodes[0]);
      const auto second = mesh_.find(element.nodes[1]);
      if (first && second) springs_.push_back({*first, *second});
    }
  }

  void read_result() {
    const FrdHeading& heading = file_.heading();
    const bool is_mode = heading.analysis == FrdHeading::Analysis::modes;
    if (heading.name == "DISPI")
      file_.lines().reject("the modes are complex; model the whole bridge, not a cyclic sector");
    if (heading.name != "DISP" && heading.name != "FORC" && heading.name != "STRESS") return;
    LoadCase* load_case = is_mode ? nullptr : &present_load_case();
    Solution& solution = is_mode ? static_cast<Solution&>(present_mode()) : *load_case;
    if (heading.name == "DISP") read_translations(solution);
    if (heading.name == "STRESS") read_stresses(solution);
    if (heading.name == "FORC") read_forces(solution, load_case);
  }

  Mode& present_mode() {
    const FrdHeading& heading = file_.heading();
    const bool is_new = mode_ != heading.mode;
    if (frequency_step_.value_or(heading.step) != heading.step ||
        (is_new && results_.modes.contains(heading.mode)))
      file_.lines().reject("this is a second *FREQUENCY step; keep the results of only one");
    frequency_step_ = heading.step;
    mode_ = heading.mode;
    Mode& mode = at_place_in(file_, [&]() -> Mode& { return results_.mode(heading.mode); });
    mode.frequency_hz = heading.frequency_hz;
    mode.modal_mass = heading.modal_mass;
    return mode;
  }

  LoadCase& present_load_case() {
    const int step = file_.heading().step;
    if (static_step_ != step && results_.load_cases.contains(step)) {
      file_.lines().reject(
          "there are two static steps numbered {}; put all static steps in one job", step);
    }
    static_step_ = step;
    return at_place_in(file_, [&]() -> LoadCase& { return results_.load_case(step); });
  }

  // A later increment of a step overwrites an earlier one in each of these.
  void read_translations(Solution& solution) {
    for (moving_nodes_ = 0; file_.next_node();) {
      const auto node = mesh_.find(file_.node());
      if (!node) continue;
      const Vector3 value = file_.vector();
      at_place_in(file_, [&] { results_.set(solution.translations, mesh_, *node, value); });
      ++moving_nodes_;
    }
  }

  void read_stresses(Solution& solution) {
    while (!stress_nodes_.empty() && file_.next_node()) {
      const Id id = file_.node();
      if (!stress_nodes_.contains(id)) continue;
      for (std::size_t i = 0; i < 6; ++i)
        solution.values[{Site::Kind::node, id}][components.at(i).name] = finite_value(i);
    }
  }

  void read_forces(Solution& solution, LoadCase* load_case) {
    if (forces_.empty() || forces_.back().solution != &solution)
      forces_.push_back({&solution, load_case == nullptr, nullptr, {}});
    entries_.clear();
    while (file_.next_node())
      if (const auto node = mesh_.find(file_.node()))
        entries_.push_back({*node, {finite_value(0), finite_value(1), finite_value(2)}});
    forces_.back().entries = entries_;
    const bool has_loads = load_case != nullptr && entries_.size() >= moving_nodes_;
    forces_.back().loads = has_loads ? &load_case->loads : nullptr;
  }

  [[nodiscard]] float finite_value(std::size_t index) const {
    const double value = file_.value(index);
    if (!(std::abs(value) < 1e30))
      file_.lines().reject("a result is not a finite number; solve the model again");
    return static_cast<float>(value);
  }

  FrdFile file_;
  const Mesh& mesh_;
  Results& results_;
  std::unordered_set<Id> stress_nodes_;
  std::vector<Spring> springs_;
  std::vector<ElasticForces> forces_;
  std::vector<ElasticForces::Entry> entries_;  ///< grows once, so that each copy is of exact size
  std::optional<int> frequency_step_, mode_, static_step_;
  std::size_t moving_nodes_ = 0;
};

}  // namespace

void read_frd_mesh(const std::filesystem::path& file, Mesh& mesh) {
  // Each of a model's files repeats the mesh.
  std::unordered_set<Id> known;
  for (const Element& element : mesh.elements()) known.insert(element.id);

  FrdFile frd(file);
  auto block = frd.next_block();
  for (; block == FrdFile::Block::nodes; block = frd.next_block()) {
    while (frd.next_node()) {
      const Id id = frd.node();
      const Vector3 point = frd.vector();
      at_place_in(frd, [&] { mesh.add_node(id, point); });
    }
  }
  for (FrdElement element; block == FrdFile::Block::elements && frd.next_element(element);)
    if (!element.is_spring && !known.contains(element.id))
      at_place_in(frd, [&] { mesh.add_element(element.id, element.shape, element.nodes); });
}

void read_frd_results(const std::filesystem::path& file, const Mesh& mesh, Results& results) {
  FrdResults(file, mesh, results).read();
}

}  // namespace viaduct::fe
