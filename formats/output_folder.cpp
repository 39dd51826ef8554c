// A folder of results that is replaced only when the new ones are whole.
#include "formats/output_folder.hpp"

#include <algorithm>
#include <fstream>

#include "base/error.hpp"

namespace viaduct {
namespace fs = std::filesystem;
namespace {

/// Once this is written the commit is as good as done. Its lines are "+name" for a file to move
/// into place and "-name" for one to remove.
constexpr const char* journal_name = "commit";

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, double patience_seconds)
    : path_(std::move(path)), staging_(path_ / ".partial") {
  try {
    created_ = fs::create_directories(path_);
    if (!lock_.emplace(path_ / ".partial.lock", patience_seconds).granted()) {
      throw InputError("another run is writing to {}; wait for it, or choose another --out",
                       path_.string());
    }
    if (is_there(staging_ / journal_name)) complete_commit();
    if (!has_checkpoint()) fs::remove_all(staging_);
    fs::create_directory(staging_);
  } catch (const std::system_error& error) {
    if (const int cause = error.code().value(); cause == ENOSPC || cause == EDQUOT || cause == EIO)
      throw std::system_error(error.code(), "cannot write to " + path_.string());
    throw InputError("cannot write to {}: {}; choose another --out", path_.string(),
                     error.code().message());
  }
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  tables_.clear();
  if (!has_checkpoint() && !is_there(staging_ / journal_name)) fs::remove_all(staging_, ignored);
  lock_.reset();
  if (created_) fs::remove(path_, ignored);  // succeeds only if it is empty
}

bool OutputFolder::has_checkpoint() const { return is_there(checkpoint()); }

std::optional<fs::path> OutputFolder::set_checkpoint_aside() {
  if (!has_checkpoint()) return std::nullopt;
  fs::path aside = checkpoint_set_aside().parent_path();
  fs::remove_all(aside);
  fs::rename(staging_, aside);
  fs::create_directory(staging_);
  return aside;
}

void OutputFolder::write(std::string_view name, std::string_view text) {
  write_file(staging_ / name, text);
}

void OutputFolder::append(const std::string& name, std::string_view rows) {
  auto table = tables_.find(name);
  if (table == tables_.end())
    table = tables_.emplace(name, Table{OutputFile(staging_ / name), {}}).first;
  table->second.file.write(rows);
  table->second.digest.add(rows);
}

std::vector<TableMark> OutputFolder::marks() {
  std::vector<TableMark> all;
  for (auto& [name, table] : tables_) {
    table.file.flush();
    all.push_back({name, table.digest.bytes(), table.digest.value()});
  }
  return all;
}

std::optional<std::string> OutputFolder::rewind(std::span<const TableMark> marks) {
  std::map<std::string, Digest> kept;
  for (const auto& [name, bytes, digest] : marks) {
    if (fs::path(name).has_parent_path() || !is_there(staging_ / name) ||
        kept[name].add_file(staging_ / name, bytes).value() != digest) {
      return name;
    }
  }
  for (const fs::path& file : fs::directory_iterator(staging_)) {
    if (file != checkpoint() && !kept.contains(file.filename())) fs::remove_all(file);
  }
  for (auto& [name, digest] : kept) {
    fs::resize_file(staging_ / name, digest.bytes());
    tables_.emplace(name, Table{OutputFile(staging_ / name, "ab"), std::move(digest)});
  }
  return std::nullopt;
}

void OutputFolder::close_tables() {
  for (auto& [name, table] : tables_) table.file.close();
  tables_.clear();
}

void OutputFolder::commit(std::span<const std::string_view> names, Durability durability) {
  close_tables();
  std::string journal;
  for (const std::string_view name : names) {
    const bool written = is_there(staging_ / name);
    if (written && durability == Durability::host) sync_to_disk(staging_ / name);
    journal += fmt::format("{}{}\n", written ? '+' : '-', name);
  }
  replace_file(staging_ / journal_name, journal, durability);
  complete_commit();
}

void OutputFolder::complete_commit() const {
  std::vector<std::pair<char, fs::path>> steps;
  std::ifstream journal(staging_ / journal_name);
  for (std::string line; journal >> line;)
    steps.emplace_back(line[0], fs::path(line.substr(1)).filename());
  if (!steps.empty() && is_there(staging_ / steps.back().second))
    fs::remove(path_ / steps.back().second);
  for (const auto& [sign, name] : steps) {
    if (sign == '-') fs::remove(path_ / name);
    if (is_there(staging_ / name)) fs::rename(staging_ / name, path_ / name);
  }
  fs::remove(checkpoint());
  fs::remove(staging_ / journal_name);
}

}  // namespace viaduct
