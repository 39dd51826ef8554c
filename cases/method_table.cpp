// Which method a case uses.
#include "cases/method_table.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "cases/properties.hpp"
#include "railway/task_report.hpp"
#include "simulation/user_routine.hpp"

namespace viaduct {
namespace {

constexpr std::size_t most_parameters = 1000;

/// Each becomes a column of samples.csv, beside the case's own keys.
void read_parameters(const CaseValue& value, Study& study) {
  std::vector<std::string_view> taken{"sample"};
  for (const PropertyKey& key : property_keys) {
    if (key.models != 0) taken.push_back(key.name);
  }
  taken.insert(taken.end(), sample_result_columns.begin(), sample_result_columns.end());
  const std::vector<std::string_view> names = value.keys();
  if (names.size() > most_parameters)
    value.reject("has {} keys, and the limit is {}", names.size(), most_parameters);
  const CaseTable table = value.table(names);
  for (const std::string_view name : names) {
    const CaseValue own = *table.find(name);
    if (find_name(name, taken)) own.reject("has the name of another key or column; rename it");
    study.solver->parameters.emplace_back(name);
    read_parameter(own,
                   {Property::solver_parameter, static_cast<int>(study.solver->parameters.size())},
                   study);
  }
}

void check_choice(const CaseValue& method, const Study& study) {
  const Analysis& analysis = study.analysis;
  if ((analysis.method == Method::user) != study.solver.has_value()) {
    method.reject("is {}, but the case has {} [solver]; remove one or the other",
                  quote(method.text()), study.solver ? "a" : "no");
  }
  if (!study.attachments.empty() && analysis.method != Method::direct) {
    method.reject("is {}, but bearings and dampers need \"direct\"; change it, or remove it",
                  quote(method.text()));
  }
  if (analysis.method == Method::state_space &&
      (study.layout.model != Model::beam || study.has_vehicles() ||
       study.mean.anywhere(Property::shear_stiffness).value_or(rigid) != rigid)) {
    method.reject(
        "is state_space, which takes constant loads on a beam with no GA_N; use \"modal\"");
  }
}

}  // namespace

void read_solver(const CaseTable& root, BridgeCase& result) {
  const auto value = root.find("solver");
  if (!value) return;
  Study& study = result.study;
  const CaseTable table = value->table({"library", "routine", "parameters"});
  const CaseValue library = table.at("library", "\"solver.so\"");
  std::optional file = result.add_file(library.file(result));
  const std::string routine = table.at("routine", "\"crossing\"").text();
  if (result.finder.solver) file = result.finder.solver(*file, routine);
  if (!file) {
    library.reject("is not one that this service runs; its owner can allow it with --allow-solver");
  }
  study.solver = {std::filesystem::absolute(*file).lexically_normal(), routine, {}};
  study.origins.solver = library.place();
  std::ignore = UserRoutine(study);
  if (const auto parameters = table.find("parameters")) read_parameters(*parameters, study);
  if (!study.attachments.empty())
    value->reject("is given, so bearings and dampers would be left out; remove them");
  if (root.find("track")) value->reject("is given, so [track] would be left out; remove it");
}

void read_method(const CaseTable& analysis, Study& study) {
  Method& method = study.analysis.method;
  if (!study.attachments.empty()) method = Method::direct;
  if (study.solver) method = Method::user;
  if (const auto given = analysis.find("method")) {
    method = given->choice<Method>(method_names);
    check_choice(*given, study);
  }
  const auto refuse = [&](bool is_on, std::string_view key, std::string_view why) {
    if (is_on) analysis.find(key)->reject("{}", why);
  };
  refuse(study.analysis.additional_damping && study.has_vehicles(), "additional_damping",
         "stands in for vehicles, and would count them twice; remove it");
  refuse(study.analysis.additional_damping && study.solver, "additional_damping",
         "does not reach a routine of your own; add it to damping_percent");
  refuse(study.analysis.track_defects && study.has_vehicles(), "track_defects",
         "is for constant loads; give vehicles an irregularity in [track]");
  refuse(study.analysis.double_precision && (method != Method::modal || study.has_vehicles()),
         "double_precision", "applies to constant loads by the modal method; remove it");
  if (const auto step = analysis.find("time_step_s")) {
    refuse(method != Method::direct && (method != Method::modal || !study.has_vehicles()),
           "time_step_s", "applies to vehicles and to the direct method; remove it");
    study.analysis.time_step = step->number_within(0, 0.1);
  }
  if (const auto iterations = analysis.find("newton_iterations")) {
    refuse(method != Method::direct, "newton_iterations",
           "applies to the direct method; remove it");
    study.analysis.newton_iterations = static_cast<int>(iterations->integer(1, 10'000));
  }
}

}  // namespace viaduct
