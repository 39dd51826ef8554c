// What the page may ask of the program.
#include "workbench/workbench.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "formats/casefile/document.hpp"
#include "formats/input_file.hpp"
#include "workbench/form.hpp"

namespace viaduct::workbench {
namespace {

/// The new text is kept also if it cannot be read, since the user may be in the midst of typing.
Json edit(const Json& question) {
  Json reply{{"text", edited(question.at("text"), question.at("edits"))}};
  try {
    reply["tree"] = form_tree(reply["text"], question.at("path"));
  } catch (const InputError& error) {
    reply["error"] = error.what();
  }
  return reply;
}

}  // namespace

Workbench::Workbench(const std::optional<std::filesystem::path>& opened) {
  if (!opened) return;
  opened_ = folder_.inside(*opened);
  std::ignore = open_input(*opened);
}

Json Workbench::answer(const std::string& verb, const Json& question) {
  if (verb == "start") return start();
  if (verb == "open") return open(question);
  if (verb == "edit") return edit(question);
  if (verb == "keep") return drafts_.keep(question);
  if (verb == "save") return save(question);
  if (verb == "look") return look(question);
  // A page that follows a job hears how that one ends, also if it has been stopped.
  const bool follows = (verb == "study" || verb == "verdicts") && question.contains("job");
  if (const auto job = follows ? lanes_.job_named(question["job"]) : nullptr)
    return job->news(question);
  if (verb == "study") return study(question);
  if (verb == "verdicts") return verdicts(question);
  if (verb == "crossing") {
    return study_named(question.at("job"))->crossing(question.at("train"), question.at("speed"));
  }
  if (verb == "discard") {
    drafts_.discard(question);
  } else if (verb == "stop") {
    lanes_.stop(question.at("job"));
  } else {
    throw InputError("the workbench does not know {}", quote(verb));
  }
  return Json::object();
}

Json Workbench::start() {
  return {{"folder", folder_.root()},
          {"opened", opened_},
          {"cases", folder_.cases()},
          {"drafts", drafts_.all()}};
}

// A register is run as it is, and so it needs a case that names it.
Json Workbench::open(const Json& question) {
  std::filesystem::path file = folder_.inside(question.at("path").get<std::string>());
  if (!bridge::is_table_of_bridges(file)) {
    const std::string text = read_case_text(file);
    return {{"path", file}, {"text", text}, {"saved", text}};
  }
  const std::string text = fmt::format("[line]\nbridges = {}\n", text_of(file.filename()));
  return {{"path", file.replace_extension("toml")}, {"text", text}, {"saved", nullptr}};
}

Json Workbench::save(const Json& question) {
  const std::filesystem::path file = folder_.inside(question.at("path").get<std::string>());
  const std::filesystem::path from = folder_.inside(question.value("from", file.string()));
  const std::string text = moved(question.at("text"), from.parent_path(), file.parent_path());
  const Json& known = question.at("known");
  const auto other = folder_.save(
      file, text, known.is_null() ? std::nullopt : std::optional(known.get<std::string>()));
  return {{"path", file}, {"text", text}, {"other", or_null(other)}};
}

// The page asks this often, since other programs may change the case or its files at any time.
Json Workbench::look(const Json& question) {
  const std::shared_ptr<Job> job = lanes_.job_named(question.value("job", ""));
  Json seen{{"isCurrent", job && job->is_current()}};
  try {
    seen["text"] = read_case_text(folder_.inside(question.at("path").get<std::string>()));
  } catch (const InputError&) {
    seen["text"] = nullptr;
  }
  return seen;
}

Json Workbench::study(const Json& question) {
  const std::string path = question.at("path");
  const std::string text = question.at("text");
  const std::string asked = path + '\n' + text;
  const auto make = [&] { return std::make_shared<StudyJob>(asked, folder_, path, text); };
  return lanes_.ask(question.at("lane"), asked, make)->news(question);
}

Json Workbench::verdicts(const Json& question) {
  const std::string asked =
      text_of({question.at("path"), question.at("text"), question.at("variants")}, -1);
  const auto make = [&] {
    return std::make_shared<VerdictsJob>(asked, folder_, question["path"], question["text"],
                                         question["variants"]);
  };
  return lanes_.ask(question.at("lane"), asked, make)->news(question);
}

std::shared_ptr<StudyJob> Workbench::study_named(const std::string& job) {
  auto own = std::dynamic_pointer_cast<StudyJob>(lanes_.job_named(job));
  if (!own || !own->is_current())
    throw InputError(
        "the case or one of its files has changed since this result; wait for the new one");
  return own;
}

std::string Workbench::file(const std::string& job, const std::string& name) {
  return study_named(job)->file(name);
}

}  // namespace viaduct::workbench
