// The sections of a bridge's report on fatigue and on the fleet.
#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "bridge/output/fatigue_words.hpp"
#include "bridge/output/wording.hpp"
#include "formats/report/report_parts.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_drawn_details = 10;

Cell damage_cell(double damage) { return number(fmt::format("{:.3g}", damage)); }

std::string curve_text(const FatigueDetail& detail) {
  if (!detail.family) return fmt::format("the case's own; γ = {:g}", detail.partial_factor);
  return fmt::format("{}, {:.4g} MPa; γ = {:g}", name_of(*detail.family, curve_family_names),
                     detail.curve.range_at(shape_of(*detail.family).reference_cycles),
                     detail.partial_factor);
}

void add_details(const BridgeOutcome& outcome, Page& page) {
  std::vector<Cells> rows;
  for (const auto& [scenario, study, detail, found, speeds_kmh, within_tolerance] :
       outcome.worst_details()) {
    const Life& life = found->design_life();
    const auto& lambda = found->lambda;
    rows.push_back(
        {{outcome.has_scenarios() ? fmt::format("{} ({})", detail->name, scenario) : detail->name,
          "name"},
         number(figure(found->x)),
         {curve_text(*detail), "where"},
         damage_cell(life.past),
         {damage_cell(life.total).text, life.total > 1 ? "number failed" : "number met"},
         life_text(life.remaining_years),
         {lambda ? fmt::format("{:.3f} × {:.3f} × {} / {} MPa = {:.2f}", lambda->lambda,
                               lambda->phi, figure(lambda->lm71_range_mpa),
                               figure(lambda->strength_mpa), lambda->utilisation())
                 : "",
          "where"}});
  }
  page.table("table.design",
             {"Detail", number("x, m"), "S-N curve", number("Damage so far"), number("In all"),
              "Life", "λ·Φ·Δσ₇₁ / (Δσ_C/γ)"},
             rows);
}

std::string period_text(const Service& service) {
  const auto year = [](double value, double less) {
    return std::isfinite(value) ? fmt::format("{:g}", value - less) : "…";
  };
  std::string text =
      std::isfinite(service.from_year) || std::isfinite(service.to_year)
          ? fmt::format("{} to {}", year(service.from_year, 0), year(service.to_year, 1))
          : "always";
  return service.track ? fmt::format("{}, track {}", text, *service.track + 1) : text;
}

void add_traffic(const Study& study, const DetailFatigue& worst, Page& page) {
  const Fatigue& fatigue = study.fatigue;
  std::vector<Cells> rows;
  rows.reserve(fatigue.traffic.size());
  for (auto passage = worst.passages.begin(); const Service& service : fatigue.traffic) {
    const double per_year = damage_per_year(study, service, *passage);
    const double total = per_year * service.years_within(fatigue.first_year(), fatigue.end_year());
    rows.push_back(
        {{service.train.name, "name"},
         number(fmt::format("{:.4g}", service.speed_kmh)),
         number(fmt::format("{:.4g}", service.per_day)),
         period_text(service),
         number(figure(passage->largest_range_mpa)),
         damage_cell(passage->damage),
         damage_cell(per_year),
         number(total > 0 ? fmt::format("{:.0f} %", 100 * total / worst.life.total) : "")});
    ++passage;
  }
  page.table("table.design",
             {"Train", number("km/h"), number("A day"), "Years", number("Largest range, MPa"),
              number("A passage"), number("A year"), number("Share")},
             rows);
}

std::string method_text(const Study& study) {
  const Fatigue& fatigue = study.fatigue;
  return fmt::format(
      "{} Cycles are counted by rainflow and added by Miner's rule, with the partial factor γ on "
      "the strength. {}{}The λ method is shown for comparison. It knows no resonance, and does not "
      "count in the verdict. The categories of steel and their default partial factor are from "
      "memory, and no source confirms them.",
      fatigue.stresses == StressSource::dynamic
          ? "The stresses are those of the dynamic solution, until its free vibration has ended, "
            "times 1 + φ″/4 for track defects."
          : "The stresses are static, times the code's factor 1 + (φ′ + φ″/2)/2.",
      study.layout.tracks > 1
          ? fmt::format("Trains a day are for each track, and {:g} % of them meet another. ",
                        fatigue.meeting_percent)
          : "",
      study.variables.empty() ? ""
      : !std::ranges::all_of(study.variables, &Variable::is_drawn)
          ? "The damage and the life are those of the worst sample. "
          : "The damage and the life are those that 95 % of the samples meet. ");
}

/// A quantity's title with its unit, and the factor to that unit.
std::pair<std::string, double> shown_as(const FleetRatio& ratio) {
  const std::string title = capitalised(quantity_name(ratio));
  if (ratio.quantity.ends_with("_ms2")) return {title + ", m/s²", 1};
  if (ratio.quantity.ends_with("_Nm")) return {title + ", kN·m", 1e-3};
  if (ratio.quantity.ends_with("_N")) return {title + ", kN", 1e-3};
  return {ratio.quantity.starts_with("fatigue") ? "Fatigue damage of a passage" : title, 1};
}

}  // namespace

void add_fatigue(const BridgeOutcome& outcome, Page& page) {
  const ScenarioOutcome* scenario = outcome.most_fatigued();
  if (scenario == nullptr) return;
  const Study& study = scenario->study();
  const FatigueResults& results = scenario->fatigue;
  const DetailFatigue& worst = results.shortest_lived();
  page.add("h2", "Fatigue");
  page.add("p", capitalised(fatigue_text(study, results)) +
                    outcome.in_scenario(scenario - outcome.scenarios.data()) + ".");
  add_details(outcome, page);
  page.add("p.note", method_text(study));
  page.add("h3", fmt::format("The damage of {} by train",
                             quote(study.fatigue.details[&worst - results.details.data()].name)));
  add_traffic(study, worst, page);
  if (worst.design_life().total == 0) return;
  add_figure("fatigue-speeds",
             "The damage of one passage at that detail, against the speed. Dots mark the speeds of "
             "the traffic.",
             page);
  add_figure("fatigue-years",
             "Miner's sum of the mean bridge, year by year. A detail's life ends at 1.", page);
  if (!worst.of_samples.empty())
    add_figure(
        "fatigue-lives",
        fmt::format("The remaining life of that detail in {}, as far as it is under 1,000 years.",
                    counted(std::ssize(worst.of_samples), "sample")),
        page);
}

void add_fleet(const BridgeOutcome& outcome, Page& page) {
  if (outcome.categories) {
    page.add("h2", "Line category");
    page.add(
        "p",
        fmt::format(
            "The highest category of EN 15528 whose wagons give no more than {:g} × Φ·LM71: {}.",
            *outcome.as_given().study().limits.rated_alpha,
            highest_categories_text(*outcome.categories)));
  }
  if (outcome.fleet.empty()) return;
  std::vector<Cells> rows;
  rows.reserve(outcome.fleet.size());
  for (const FleetRatio& own : outcome.fleet) {
    const auto [title, factor] = shown_as(own);
    const auto shown = [&, &factor = factor](double value) {
      return number(std::abs(value) < 1e-3 ? fmt::format("{:.3g}", value) : figure(factor * value));
    };
    rows.push_back({{own.train, "name"},
                    outcome.has_scenarios() ? fmt::format("{} ({})", title, own.scenario) : title,
                    shown(own.value),
                    shown(own.present),
                    {own.present_train, "name"},
                    number(figure(own.x)),
                    {own.present != 0 ? figure(own.ratio()) : "",
                     own.is_worse() ? "number beyond" : "number met"}});
  }
  page.add("h2", "Beside the present fleet");
  for (const std::string& text : fleet_texts(outcome.fleet)) page.add("p", text + ".");
  page.table("table.design",
             {"New train", "Quantity", number("Its value"), number("The fleet's"), "Under",
              number("x, m"), number("Ratio")},
             rows);
}

ChartJson fatigue_charts(const BridgeOutcome& outcome) {
  const FatigueResults& results = outcome.most_fatigued()->fatigue;
  const Fatigue& fatigue = outcome.most_fatigued()->study().fatigue;
  const DetailFatigue& worst = results.shortest_lived();
  ChartJson data{{"speeds", results.speeds_kmh},
                 {"first", fatigue.first_year()},
                 {"present", fatigue.present_year()}};
  for (std::size_t i = 0; i < fatigue.traffic.size(); ++i) {
    data["trains"].push_back({{"name", fatigue.traffic[i].train.name},
                              {"damages", worst.against_speed[i]},
                              {"x", fatigue.traffic[i].speed_kmh},
                              {"y", worst.passages[i].damage}});
  }
  std::vector<WorstDetail> drawn = outcome.worst_details();
  std::ranges::stable_sort(drawn, std::greater(),
                           [](const WorstDetail& own) { return own.found->life.total; });
  for (const WorstDetail& own : std::span(drawn).first(std::min(drawn.size(), max_drawn_details))) {
    ChartJson& json = data["details"].emplace_back(ChartJson{{"name", own.detail->name}});
    for (int year = fatigue.first_year(); year <= fatigue.end_year(); ++year)
      json["sums"].push_back(damage_until(*own.study, own.found->passages, year));
  }
  for (const Life& life : worst.of_samples)
    data["lives"].push_back(std::min(life.remaining_years, 1e6));
  return data;
}

}  // namespace viaduct::bridge
