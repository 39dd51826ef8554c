// The mode or the load case to which each row of a table belongs.
#include "formats/fe/table_solutions.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "base/names.hpp"
#include "formats/fe/repeats.hpp"

namespace viaduct::fe {
namespace {

std::optional<int> solution_number(std::string_view cell) {
  const auto number = whole_number(cell);
  return number && *number >= 0 && std::in_range<int>(*number) ? std::optional<int>(*number)
                                                               : std::nullopt;
}

/// "Mode 3"
std::optional<int> mode_named(const std::string& cell) {
  return boost::istarts_with(cell, "mode") ? solution_number(boost::trim_copy(cell.substr(4)))
                                           : std::nullopt;
}

int mode_number(const std::string& cell) {
  if (const auto number = mode_named(cell) ? mode_named(cell) : solution_number(cell))
    return *number;
  throw InputError("{} is no mode's number; give each mode a whole number", quote(cell));
}

}  // namespace

SolutionColumns::SolutionColumns(const ModelTable& table, Results& results)
    : table_(&table),
      results_(&results),
      columns_{table.column("mode"), table.column("case"), table.column("case type"),
               table.column("step type"), table.column("step number")} {}

bool SolutionColumns::read() {
  std::array<std::string_view, 5> cells;
  std::ranges::transform(columns_, cells.begin(), [&](auto own) { return table_->text_in(own); });
  const auto are_empty = [](const auto& all) {
    return std::ranges::all_of(all, [](std::string_view cell) { return cell.empty(); });
  };
  if (are_empty(cells) && are_empty(cells_))
    throw InputError("this row names no mode or load case; fill it in");
  if (!are_empty(cells) && !std::ranges::equal(cells, cells_)) {
    std::ranges::copy(cells, cells_.begin());
    choose();
  }
  return mode_ != nullptr || load_case_ != nullptr;
}

// SAP2000 calls a step "Mode" in a buckling analysis too.
void SolutionColumns::choose() {
  const auto& [mode, name, case_type, step_type, step] = cells_;
  const std::string type = folded(case_type);
  mode_ = nullptr;
  load_case_ = nullptr;
  if (!mode.empty() || folded(step_type) == "mode") {
    if (type.empty() || type.ends_with("modal"))
      mode_ = &results_->mode(mode_number(mode.empty() ? step : mode));
    return;
  }
  const bool is_static = type.empty() || type == "linstatic" || type == "combination";
  if (!is_static || !step_type.empty() || name.empty()) return;
  if (const auto number = mode_named(name)) {
    mode_ = &results_->mode(*number);
  } else if (const auto own = solution_number(name)) {
    load_case_ = &results_->load_case(*own);
    if (!load_case_->title.empty()) {
      throw InputError("load case {} is already {}; give all load cases names, or all numbers",
                       *own, quote(load_case_->title));
    }
  } else {
    load_case_ = &load_case_named(*results_, printable(name));
  }
}

}  // namespace viaduct::fe
