// What stands beside a verdict: all that it does not cover, in words and in the summary.
#pragma once

#include <string>
#include <vector>

#include "bridge/checks/advice.hpp"
#include "bridge/output/outcome.hpp"
#include "formats/report/html.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {

/// One statement beside a verdict, under a label such as "not checked".
struct Remark {
  std::string_view label;
  std::string text;

  bool operator==(const Remark&) const = default;
};

std::vector<Remark> remarks_on(const Study& study, const Scope& scope);
/// The same, and the places beyond LM71.
std::vector<Remark> remarks_on(const Study& study, const Appraisal& appraisal);
/// The same of all its scenarios, and whether the code asks for the analysis.
std::vector<Remark> remarks_on(const BridgeOutcome& outcome);
constexpr std::string_view not_checked_label = "not checked", narrowed_label = "narrowed",
                           beyond_lm71_label = "beyond LM71";

/// What viaduct leaves to others, whatever the verdict.
std::vector<std::string_view> never_checked(const Study& study);
std::string never_checked_text(const Study& study);
/// Of a case and its scenarios: it needs a dynamic analysis if any of them does.
Advice advice_on(const BridgeCase& given);
Remark remark_of(const Advice& advice);

std::string remark_lines(const std::vector<Remark>& remarks);
void add_remarks(const std::vector<Remark>& remarks, Page& page);

/// The summary's keys for the verdict and for what stands beside it.
Json verdict_json(const Study& study, const Appraisal& appraisal);
/// The first of those alone.
Json speeds_json(Verdict verdict, std::optional<double> passing_kmh);

}  // namespace viaduct::bridge
