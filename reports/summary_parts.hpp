// What the summaries of all kinds of case are made of.
#pragma once

#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "reports/outcome.hpp"

namespace viaduct {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline std::string_view precision_name(Precision precision) {
  return precision == Precision::float64 ? "float64" : "float32";
}

/// The keys that every summary starts with.
/// The double that reads as this value does in the tables.
double as_written(double value);

Json run_json(std::string_view kind, const RunFacts& run);
Json ranks_json(const RunFacts& run);
std::string text_of(const Json& json, int indent = 2);

}  // namespace viaduct
