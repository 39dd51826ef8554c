// Where a case came from.
#include "formats/casefile/case_source.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "base/error.hpp"
#include "formats/table_reader.hpp"

namespace viaduct {
namespace {

/// The one entry of the folder that has this name in any letter case, or else the name as it is.
std::filesystem::path entry_in_any_case(const std::filesystem::path& folder,
                                        const std::filesystem::path& name) {
  std::error_code ignored;
  if (exists(folder / name, ignored)) return folder / name;
  std::vector<std::filesystem::path> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
    if (boost::iequals(entry.path().filename().native(), name.native()))
      found.push_back(entry.path().filename());
  }
  return folder / (found.size() == 1 ? found.front() : name);
}

}  // namespace

std::filesystem::path path_from(const std::filesystem::path& folder, std::string written) {
  std::error_code ignored;
  if (exists(folder / written, ignored)) return folder / written;
  std::ranges::replace(written, '\\', '/');
  std::filesystem::path path = folder;
  for (const std::filesystem::path& name : std::filesystem::path(written))
    path = entry_in_any_case(path, name);
  return path;
}

std::filesystem::path CaseSource::locate(const std::string& written) const {
  if (finder.file) return finder.file(written);
  return path_from(files.empty() ? "" : files.front().parent_path(), written);
}

const std::filesystem::path& CaseSource::add_file(const std::filesystem::path& file) {
  stamps.try_emplace(file, FileStamp::of(file));
  return files.emplace_back(file);
}

void CaseSource::note(const TableReader& table) {
  add_new({table.description()}, readings);
  add_new(table.warnings(), warnings);
}

void CaseSource::add_notes_of(CaseSource& part) {
  add_new(part.files, files);
  add_new(part.warnings, warnings);
  add_new(part.readings, readings);
  stamps.merge(part.stamps);
}

void CaseSource::require_unchanged() const {
  for (const auto& [file, stamp] : stamps) {
    if (file == files.front() && !text.empty()) continue;
    if (FileStamp::of(file) != stamp)
      throw InputError("{} has changed since the run began; run the case again", file.string());
  }
}

}  // namespace viaduct
