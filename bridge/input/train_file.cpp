// A train from a table of its axles' loads, and their positions or spacings.
#include "bridge/input/train_file.hpp"

#include <fmt/format.h>
#include "base/names.hpp"
#include "formats/input_file.hpp"
#include "formats/table_reader.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::string_view need = "a train needs load_kN, and position_m or spacing_m";

TableSchema train_schema() {
  return {.columns = {{"position_m", {"axle position", "distance from front", "distance", "x"}},
                      {"spacing_m", {"axle spacing", "axle distance", "spacings"}},
                      {"load_kN",
                       {"axle load", "axle weight", "loads", "force", "weight", "P", "Q"},
                       Column::Holds::quantity,
                       true},
                      {"axle", {"axle no", "axle number", "no", "nr"}, Column::Holds::serial}},
          .usual_headings = {"position", "load"}};
}

/// One axle, as a row of a train's file gives it.
struct AxleRow {
  std::string place;
  double distance = 0;  ///< its position, or a spacing
  double load_kn = 0;
  std::optional<double> spacing{};  ///< that is given beside a position
};

void check_loads(std::span<const AxleRow> axles) {
  double above = 0;
  for (const auto& [place, distance, load, spacing] : axles) {
    if (load <= 0)
      throw InputError("{}: load_kN is {:g}; write a downward load as a positive number", place,
                       load);
    if (&load == &axles.back().load_kn && axles.size() > 3 && std::abs(load - above) < 1e-3 * load)
      throw InputError("{}: load_kN is {:g}, the sum of those above; remove a row of totals", place,
                       load);
    if (load > heaviest_axle_kn)
      throw InputError(
          "{}: load_kN is {:g}, which looks like newtons; give the column its true unit", place,
          load);
    above += load;
  }
}

/// A table that gives both must mean the same by them, whichever way its spacings lead.
void check_spacings(std::span<const AxleRow> axles) {
  const auto first_misfit = [&](bool lead_to_next) {
    return std::ranges::adjacent_find(axles, [=](const AxleRow& front, const AxleRow& back) {
      const std::optional<double> spacing = (lead_to_next ? front : back).spacing;
      return spacing && std::abs(back.distance - front.distance - *spacing) > 0.02;
    });
  };
  const auto misfit = std::max(first_misfit(false), first_misfit(true));
  if (misfit == axles.end()) return;
  throw InputError(
      "{}: position_m and spacing_m do not agree; correct one of the two columns, or remove it",
      misfit[1].place);
}

/// A spacing leads from the axle before or to the next. The one that is 0 or empty tells which.
void add_up_spacings(std::vector<AxleRow>& axles) {
  const bool lead_to_next = axles.front().distance != 0;
  if (lead_to_next && axles.back().distance != 0) {
    throw InputError(
        "{}: spacing_m may lead from the axle before or to the next; write 0 for the first axle or "
        "for the last",
        axles.front().place);
  }
  if (axles.size() > 4 &&
      std::ranges::adjacent_find(axles, std::greater_equal(), &AxleRow::distance) == axles.end()) {
    throw InputError(
        "{}: spacing_m rises from each axle to the next, as positions do; name the column "
        "position_m",
        axles.front().place);
  }
  double position = 0;
  for (AxleRow& axle : axles) {
    const bool is_unused = &axle == (lead_to_next ? &axles.back() : &axles.front());
    if (axle.distance <= 0 && !is_unused)
      throw InputError(
          "{}: spacing_m is 0, negative or empty; give the distance between the two axles",
          axle.place);
    const double next = position + axle.distance;
    axle.distance = converted(1000 * (lead_to_next ? position : next), 1e-3);
    position = next;
  }
}

void refuse_other_loads(const TableReader& table, std::size_t load) {
  for (const std::size_t other : table.ignored()) {
    const std::string name = folded(table.heading(other));
    const bool names_loads =
        std::ranges::any_of(std::array{"load", "weight", "force", "mass"},
                            [&](const char* word) { return name.find(word) != std::string::npos; });
    if (!table.holds_number(other) || !(names_loads || table.has_unit_like(other, "kN"))) continue;
    throw InputError("{}: {} and {} could each be the axles' loads; remove one", table.place(),
                     quote(table.heading(load)), quote(table.heading(other)));
  }
}

std::vector<AxleRow> read_axles(TableReader& table) {
  const auto spacing = table.column("spacing_m");
  const bool by_spacings = spacing && !table.column("position_m");

  const std::size_t distance = by_spacings ? *spacing : table.required_column("position_m", need);
  const std::size_t load = table.required_column("load_kN", need);
  std::vector<AxleRow> axles;
  while (table.next()) {
    refuse_other_loads(table, load);
    if (axles.size() == max_axles)
      throw InputError("{}: a train has at most {} axles", table.place(), max_axles);
    axles.push_back({table.place(),
                     by_spacings && table.text(distance).empty() ? 0 : table.number(distance),
                     table.number(load)});
    if (spacing && !by_spacings && table.holds_number(*spacing))
      axles.back().spacing = table.number(*spacing);
  }
  if (axles.empty()) throw InputError("{}: no axles follow the header", table.place());
  check_loads(axles);
  by_spacings ? add_up_spacings(axles) : check_spacings(axles);
  return axles;
}

Train train_in(const TableFile& file, CaseSource& source) {
  TableReader table(file, train_schema());
  const std::vector<AxleRow> axles = read_axles(table);
  Train train{file.sheet.value_or(unpacked_name(file.path).stem()), {}, {}};
  for (const auto& [place, written, load_kn, spacing] : axles) {
    const double position = written - axles.front().distance;
    if (!train.loads.empty() && position <= train.length()) {
      throw InputError(
          "{}: position_m is {:g}, which is not beyond the axle above it; list the axles in order, "
          "each by its distance from the front, or name the column spacing_m",
          place, written);
    }
    if (position > longest_train) {
      throw InputError("{}: position_m is {:g}, but a train is at most {:g} m long; is it in mm?",
                       place, written, longest_train);
    }
    train.positions.push_back(position);
    train.loads.push_back(1000 * load_kn);
  }
  source.note(table);
  return train;
}

}  // namespace

Train read_train(const TableFile& file, CaseSource& source) {
  return *source.read_once(fmt::format("train\n{}\n{}\n{}", file.path.string(),
                                       file.sheet.value_or(""), fmt::join(file.headings, "\n")),
                           [&] { return train_in(file, source); });
}

}  // namespace viaduct::bridge
