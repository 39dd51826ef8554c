// The study of the case that a page shows.
#include "workbench/study_job.hpp"

#include "base/side_by_side.hpp"
#include "bridge/input/scenario_table.hpp"
#include "bridge/output/model_scene.hpp"
#include "bridge/study/screening.hpp"
#include "compute/cores.hpp"
#include "formats/casefile/document.hpp"
#include "workbench/form.hpp"
#include "workbench/views.hpp"

namespace viaduct::workbench {

using namespace bridge;

void StudyJob::work() {
  const CaseSource source = folder_->source_of(path_, text_);
  AnyCase input = read_any_case(parse_document(source.text, source.files.front(), {}), source);
  std::visit([&](const CaseSource& own) { depend_on(own); }, input);
  if (const auto* line = std::get_if<LineCase>(&input)) {
    keep(study_line(*line, available_cores(), folder_->own_folder()));
  } else if (const auto* records = std::get_if<RecordsCase>(&input)) {
    keep(study_records(*records, true));
  } else {
    study(std::get<BridgeCase>(std::move(input)));
  }
}

void StudyJob::keep(HeldFiles files) {
  const Json result = text_view(files);
  const std::scoped_lock turn(results_turn_);
  files_ = std::move(files);
  publish("result", result);
}

// A model that cannot be solved is drawn too, since its picture often shows why.
void StudyJob::study(BridgeCase input) {
  const auto show_model = [&] {
    if (!input.study.layout.traits().is_spatial) return;
    const std::scoped_lock turn(results_turn_);
    solved_ = input;
    publish("model", true);
  };
  try {
    solve_scenarios(input);
  } catch (const InputError&) {
    show_model();
    throw;
  }
  show_model();
  publish("deck", deck_view(input));
  // Any other study would take as long again.
  const bool looks_first =
      !input.study.is_random() && can_screen(input.study) && !input.study.fatigue.is_asked;
  constexpr std::size_t more_than_a_workbook_takes = 1 << 20;
  const auto studied = [](BridgeCase own, Thoroughness thoroughness) {
    return std::make_unique<const StudiedBridge>(
        std::move(own), LocalOptions{available_cores(), thoroughness, more_than_a_workbook_takes});
  };
  if (looks_first) keep("result", studied(input, Thoroughness::peaks));
  keep(looks_first ? "whole" : "result", studied(std::move(input), Thoroughness::whole));
}

void StudyJob::keep(const char* finding, std::unique_ptr<const StudiedBridge> studied) {
  const Json result = result_view(studied->outcome());
  const std::scoped_lock turn(results_turn_);
  bridge_ = std::move(studied);
  publish(finding, result);
}

std::string StudyJob::file(const std::string& name) const {
  const std::scoped_lock turn(results_turn_);
  if (solved_ && name == "model.html") return model_html(*solved_, scene_of(*solved_).value());
  const bool is_whole = bridge_ && !bridge_->input().study.seeks_no_ranges;
  if (is_whole && name == "report.html") return bridge_->report();
  if (is_whole && name == "results.xlsx") return bridge_->workbook(folder_->own_folder());
  if (!files_.contains(name)) throw InputError("this study has no such file");
  return files_.at(name);
}

Json StudyJob::crossing(const std::string& train, double speed_kmh) const {
  const std::scoped_lock turn(results_turn_);
  if (!bridge_) throw InputError("the study has not ended");
  return crossing_view(bridge_->outcome(), train, speed_kmh);
}

VerdictsJob::VerdictsJob(std::string question, const WorkFolder& folder, std::string path,
                         std::string text, Json variants)
    : Job(std::move(question)),
      folder_(&folder),
      path_(std::move(path)),
      text_(std::move(text)),
      variants_(std::move(variants)) {
  constexpr std::size_t max_variants = 2500;
  if (variants_.size() > max_variants) throw InputError("a map has at most {} cells", max_variants);
}

void VerdictsJob::work() {
  std::atomic<int> done = 0;
  side_by_side(variants_.size(), available_cores(), [&](std::size_t i, int /*thread*/) {
    publish(std::to_string(i), verdict_of(std::as_const(variants_)[i]));
    show_share(++done / static_cast<double>(variants_.size()));
  });
}

Json VerdictsJob::verdict_of(const Json& edits) try {
  const CaseSource source = folder_->source_of(path_, edited(text_, edits));
  const BridgeCase input =
      read_one_bridge(parse_document(source.text, source.files.front(), {}), source);
  depend_on(input);
  return verdict_view(bridge::verdict_of(input));
} catch (const InputError& error) {
  return {{"verdict", "invalid"}, {"reason", error.cause()}};
}

}  // namespace viaduct::workbench
