// The report's design values, and the largest effects of the trains.
#include <fmt/format.h>

#include <algorithm>

#include "bridge/output/model_outputs.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

/// The rows of the sections that a check of strength starts from.
class KeySections {
 public:
  explicit KeySections(const BridgeOutcome& outcome) : outcome_(&outcome) {}

  /// The section with the greatest total, or the least, among those within a length of deck.
  void add(const std::string& title, Effect effect, DeckPart within, bool greatest) {
    const auto sign = greatest ? &Range::high : &Range::low;
    const DesignValue* worst = nullptr;
    for (const DesignValue& value : outcome_->design_values) {
      if (value.effect != effect || !within.holds(value.x)) continue;
      if (worst == nullptr ||
          (greatest ? value.total.high > worst->total.high : value.total.low < worst->total.low))
        worst = &value;
    }
    if (worst == nullptr || worst->total.*sign == 0) return;
    const auto amount = [&](Range range) { return number(figure(range.*sign / 1000)); };
    Cells& row = rows.emplace_back(
        Cells{worst->side == Side::neither || effect == Effect::moment
                  ? title
                  : fmt::format("{}, {} it", title, name_of(worst->side, side_names)),
              number(fmt::format("{:.2f}", worst->x)), amount(worst->permanent),
              amount(worst->with_sw0)});
    if (outcome_->as_given().study().has_heavy_traffic) row.push_back(amount(worst->sw2));
    row.insert(row.end(), {amount(worst->trains), name_of(worst->governing(sign), traffic_names),
                           amount(worst->total)});
    if (outcome_->has_scenarios())
      row.emplace_back(outcome_->scenarios[worst->scenarios[greatest ? 1 : 0]].name(), "name");
  }

  std::vector<Cells> rows;

 private:
  const BridgeOutcome* outcome_;
};

void add_key_sections(const BridgeOutcome& outcome, Page& page) {
  constexpr std::size_t max_spans = 10;
  const Structure& deck = *outcome.as_given().input->mean_bridge.structure;
  const std::size_t spans = std::min(deck.spans(), max_spans);
  KeySections sections(outcome);
  const auto at = [&](std::size_t i) { return DeckPart{deck.supports[i].x, deck.supports[i].x}; };
  for (std::size_t i = 0; i <= spans; ++i) {
    sections.add(fmt::format("Moment over support {}", i + 1), Effect::moment, at(i), false);
    if (i < spans)
      sections.add(fmt::format("Moment in span {}", i + 1), Effect::moment,
                   {at(i).from, at(i + 1).to}, true);
  }
  for (const bool greatest : {true, false}) {
    sections.add(fmt::format("Shear, {}", greatest ? "greatest" : "least"), Effect::shear,
                 {0, deck.length()}, greatest);
  }
  for (std::size_t i = 0; i <= spans; ++i) {
    sections.add(fmt::format("Reaction {}, greatest", i + 1), Effect::reaction, at(i), true);
    sections.add(fmt::format("Reaction {}, least", i + 1), Effect::reaction, at(i), false);
  }
  Cells head{"kN·m or kN", number("x, m"), number("Permanent"),
             number(deck.is_continuous() ? "α·Φ·LM71, SW/0" : "α·Φ·LM71")};
  if (outcome.as_given().study().has_heavy_traffic) head.push_back(number("Φ·SW/2"));
  head.insert(head.end(), {number("Trains"), "Governs", number("Total")});
  if (outcome.has_scenarios()) head.emplace_back("Scenario");
  page.table("table.design", head, sections.rows);
  page.add(
      "p.note",
      fmt::format("These are characteristic values, with no partial factors. The total is the "
                  "permanent load and the traffic that governs. The trains have the factor for "
                  "track defects{}. Each column is the worst of any scenario, so a row may not add "
                  "up; the scenario named is the total's. "
                  "design_values.csv has every section{}.",
                  deck.tracks.size() > 1 ? ", and α·Φ·LM71 on the other track" : "",
                  spans < deck.spans() ? " of every span" : ""));
}

void add_largest_effects(const BridgeOutcome& outcome, Page& page) {
  struct Shown {
    const char* title;
    double factor;
    const char* unit;
  };
  constexpr std::array<Shown, 8> shown{{{"Displacement", 1e3, "mm"},
                                        {"Acceleration", 1, "m/s²"},
                                        {"Deflection over span", 1e3, "‰"},
                                        {"Bending moment", 1e-3, "kN·m"},
                                        {"Shear", 1e-3, "kN"},
                                        {"Reaction", 1e-3, "kN"},
                                        {"End rotation", 1e3, "mrad"},
                                        {"Twist over 3 m", 1e3, "mm"}}};
  std::vector<Cells> rows;
  for (const auto& [effect, most] : outcome.appraisal.extremes) {
    const auto [title, factor, unit] = shown.at(static_cast<std::size_t>(effect));
    const Study& study = outcome.scenarios[most.scenario].study();
    rows.push_back({title, number(figure(factor * most.value)), unit,
                    crossing_text(study, most.crossing) + outcome.in_scenario(most.scenario),
                    location_text(study, most.location)});
  }
  page.add("h3", "The largest effects of the trains, with no permanent load and no factors");
  page.table("table.effects", {"Effect", number("Largest"), "", "Under", "At"}, rows);
}

}  // namespace

void add_load_effects(const BridgeOutcome& outcome, Page& page) {
  const ScenarioOutcome& shaken = outcome.most_shaken();
  const std::string_view deck = shaken.study().variables.empty() ? "deck" : "mean deck";
  page.add("h2", outcome.design_values.empty() ? "Load effects" : "Design values");
  if (!outcome.design_values.empty()) {
    add_figure("design",
               fmt::format("The envelopes along the {}, each with the permanent load. A sagging "
                           "moment is positive.",
                           deck),
               page);
    add_key_sections(outcome, page);
  }
  add_outputs(outcome, page);
  add_largest_effects(outcome, page);
  if (shaken.results.profiles.empty()) return;
  add_figure("profiles",
             fmt::format("The range of each effect along the {}, over all trains and speeds{}.{}",
                         deck, outcome.in_scenario(&shaken - outcome.scenarios.data()),
                         shaken.input->imported || !outcome.design_values.empty()
                             ? ""
                             : " Dashes are Φ × LM71 on one track. A sagging moment is positive."),
             page);
}

}  // namespace viaduct::bridge
