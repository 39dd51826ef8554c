// Which of a folder's files viaduct wrote. Each run leaves a hidden JSON file that lists them.
#include "master/folder_record.hpp"

#include <fstream>

#include <fmt/format.h>
#include "formats/report/summary_parts.hpp"

namespace viaduct {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileStamp, bytes, written_ns)

namespace {

constexpr std::string_view record_name = ".viaduct.json";

/// The list of the files that a run wrote in a folder, and the case that they belong to.
struct FolderRecord {
  int format = 1;
  std::string case_file, kind;  ///< the first from the folder, so that both may be moved together
  std::map<std::string, FileStamp> files;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FolderRecord, format, case_file, kind, files)

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

/// Version 0.1 keeps no record. It writes the summary last, and leaves no other file that has the
/// name of a result.
FolderRecord record_by_summary(const fs::path& folder) {
  const auto summary = nlohmann::json::parse(std::ifstream(folder / summary_name), nullptr, false);
  FolderRecord record;
  if (!summary.contains("fingerprint") || !summary.contains("kind") || !summary["kind"].is_string())
    return record;
  for (const std::string_view name : result_files(summary["kind"].get<std::string>())) {
    const FileStamp stamp = FileStamp::of(folder / name);
    if (is_present(folder / name) &&
        stamp.written_ns <= FileStamp::of(folder / summary_name).written_ns)
      record.files.emplace(name, stamp);
  }
  return record;
}

FolderRecord record_in(const fs::path& folder) try {
  auto record = nlohmann::json::parse(std::ifstream(folder / record_name)).get<FolderRecord>();
  std::erase_if(record.files, [&](const auto& file) {
    return std::ranges::count(result_files(), file.first) == 0 || !is_present(folder / file.first);
  });
  return record;
} catch (const nlohmann::json::exception&) {
  return record_by_summary(folder);
}

/// The summary goes first, so that it never stands beside only some of its files.
fs::path move_aside(const fs::path& folder, std::vector<std::string> names) {
  fs::path aside;
  for (int number = 1; aside.empty() || is_present(aside); ++number)
    aside = folder / fmt::format("earlier-{}", number);
  create_directory(aside);
  std::ranges::stable_partition(names,
                                [](const std::string& name) { return name == summary_name; });
  for (const std::string& name : names) rename(folder / name, aside / name);
  return aside;
}

}  // namespace

void protect_namesakes(const Case& input, const fs::path& folder) {
  const FolderRecord record = record_in(folder);
  for (const std::string_view name : result_files(input.kind())) {
    if (!input.writes(name) || !is_present(folder / name) ||
        record.files.contains(std::string(name)))
      continue;
    throw InputError(
        "the results would replace {}, which no run wrote; move it, or choose another --out",
        (folder / name).string());
  }
}

void protect_staging(const fs::path& folder) {
  constexpr std::array<std::string_view, 7> working_files{
      "checkpoint", "commit", "trials", "records", "sheet", "slower", record_name};
  std::error_code absent;
  for (const char* staging : {".partial", ".partial.old"}) {
    for (const fs::path& file : fs::directory_iterator(folder / staging, absent)) {
      const std::string name = file.extension() == ".new" ? file.stem() : file.filename();
      const bool is_scenario_logbook =
          file.stem() == "trials" && name.find_last_not_of("0123456789") == name.find('.');
      if (std::ranges::count(result_files(), name) + std::ranges::count(working_files, name) > 0 ||
          is_scenario_logbook || name.starts_with(".nfs"))
        continue;
      throw InputError(
          "a run would remove {}, which no run wrote; move it, or choose another --out",
          file.string());
    }
  }
}

std::optional<std::string> commit_results(const CaseSource& source, std::string_view kind,
                                          OutputFolder& folder, Durability durability) {
  const fs::path& path = folder.path();
  const FolderRecord before = record_in(path);
  FolderRecord record{.case_file = printable(proximate(source.files.front(), path).string()),
                      .kind = std::string(kind),
                      .files = {}};
  const bool is_same_case = before.case_file == record.case_file && before.kind == record.kind;
  folder.close_tables();
  std::vector<std::string_view> names{record_name};
  std::vector<std::string> in_the_way;
  for (const std::string_view name : result_files()) {
    const bool is_new = is_present(folder.staged(name));
    const auto recorded = before.files.find(std::string(name));
    const bool is_recorded = recorded != before.files.end();
    if (is_new) record.files.emplace(name, FileStamp::of(folder.staged(name)));
    if (!is_new && !is_recorded) continue;
    names.push_back(name);
    if (is_present(path / name) &&
        !(is_same_case && is_recorded && recorded->second == FileStamp::of(path / name)))
      in_the_way.emplace_back(name);
  }
  folder.write(
      record_name,
      nlohmann::json(record).dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  std::optional<std::string> notice;
  if (!in_the_way.empty()) {
    notice = fmt::format("{} to {}",
                         is_same_case || before.files.empty()
                             ? fmt::format("{}, which no run left so,", fmt::join(in_the_way, ", "))
                             : "the earlier results, which are another case's,",
                         move_aside(path, in_the_way).string());
  }
  folder.commit(names, durability);
  return notice;
}

}  // namespace viaduct
