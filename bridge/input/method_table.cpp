// Which method a case uses.
#include "bridge/input/method_table.hpp"

#include "base/names.hpp"

namespace viaduct::bridge {
namespace {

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
       !study.layout.foundation.supports.empty() ||
       study.mean.anywhere(Property::shear_stiffness).value_or(rigid) != rigid)) {
    method.reject(
        "is state_space, which takes constant loads on a beam with no GA_N and no footings; use "
        "\"modal\"");
  }
}

}  // namespace

void read_method(const CaseTable& analysis, Study& study) {
  Method& method = study.analysis.method;
  if (const auto given = analysis.find("method")) {
    check_choice(*given, study);
  } else if (study.solver) {
    method = Method::user;
  } else if (!study.attachments.empty()) {
    method = Method::direct;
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
  refuse(study.analysis.time_step && method != Method::direct &&
             (method != Method::modal || !study.has_vehicles()),
         "time_step_s", "applies to vehicles and to the direct method; remove it");
  refuse(analysis.find("newton_iterations") && method != Method::direct, "newton_iterations",
         "applies to the direct method; remove it");
}

}  // namespace viaduct::bridge
