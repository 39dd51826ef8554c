// The work that is not saved yet.
#include "workbench/drafts.hpp"

#include <fmt/core.h>

#include <ctime>
#include <fstream>
#include <random>

#include "formats/output_file.hpp"

namespace viaduct::workbench {
namespace {

constexpr int draft_format = 1;

Json stored_draft(const std::filesystem::path& file) {
  const Json draft = Json::parse(std::ifstream(file), nullptr, false);
  return draft.is_object() && draft.value("format", Json()) == draft_format ? draft : Json();
}

}  // namespace

std::string random_digits(int count) {
  std::random_device system("/dev/urandom");
  std::string digits;
  while (std::ssize(digits) < count) digits += fmt::format("{:x}", system() % 16);
  return digits;
}

std::filesystem::path Drafts::file_of(const Json& draft) const {
  const std::string id = draft.at("id");
  if (id.empty() || id.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw InputError("that is no draft's name");
  return folder_->root() / folder_->inside(folder_->own_folder() / (id + ".json"));
}

bool Drafts::is_latest(const Json& draft) const {
  const Json stored = stored_draft(file_of(draft));
  return stored.is_null() || stored["revision"] == draft.at("revision");
}

Json Drafts::all() const {
  const std::scoped_lock turn(turn_);
  std::vector<Json> drafts;
  if (!folder_->has_own_folder()) return drafts;
  for (const auto& entry : std::filesystem::directory_iterator(folder_->own_folder())) {
    if (entry.path().extension() != ".json" || entry.is_symlink()) continue;
    if (Json draft = stored_draft(entry); !draft.is_null()) drafts.push_back(std::move(draft));
  }
  std::ranges::sort(drafts, std::greater(),
                    [](const Json& draft) { return draft.value("time", 0.0); });
  return drafts;
}

Json Drafts::keep(Json draft) {
  constexpr int id_digits = 16;
  const std::scoped_lock turn(turn_);
  if (!draft.contains("id") || !is_latest(draft)) draft["id"] = random_digits(id_digits);
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  draft.update({{"format", draft_format},
                {"revision", draft.value("revision", 0) + 1},
                {"time", now.count()}});
  replace_file(file_of(draft), text_of(draft, -1), Durability::process);
  return {{"id", draft["id"]}, {"revision", draft["revision"]}};
}

void Drafts::discard(const Json& draft) {
  const std::scoped_lock turn(turn_);
  if (draft.contains("id") && is_latest(draft)) remove(file_of(draft));
}

}  // namespace viaduct::workbench
