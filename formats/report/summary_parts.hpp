// What the summaries of all kinds of case are made of.
#pragma once

#include <nlohmann/json.hpp>

#include "base/dense.hpp"
#include "base/names.hpp"
#include "formats/report/run_facts.hpp"

namespace viaduct {

using Json = nlohmann::ordered_json;

constexpr int summary_format = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline std::string_view precision_name(Precision precision) {
  return precision == Precision::float64 ? "float64" : "float32";
}

/// The double that reads as this value does in the tables.
double as_written(double value);

/// The keys that every summary starts with.
Json run_json(std::string_view kind, const RunFacts& run);
Json ranks_json(const RunFacts& run);
std::string text_of(const Json& json, int indent = 2);

/// Whether its summary has this run's fingerprint and version, and tells of no failure.
bool holds_results_of(const std::filesystem::path& folder, const RunFacts& run);

/// True too if they have no verdict.
bool stored_results_pass(const std::filesystem::path& folder);

}  // namespace viaduct
