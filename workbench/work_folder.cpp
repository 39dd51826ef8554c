// The folder that the workbench was started in.
#include "workbench/work_folder.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "bridge/local/local_study.hpp"
#include "formats/casefile/case_table.hpp"
#include "formats/casefile/document.hpp"
#include "formats/digest.hpp"
#include "formats/input_file.hpp"
#include "formats/output_file.hpp"
#include "formats/scratch_folder.hpp"

namespace viaduct::workbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_name = ".viaduct-workbench";

bool is_hidden(const fs::path& path) { return path.filename().native().starts_with('.'); }

std::string ending_of(const fs::path& file) {
  return folded(unpacked_name(file).extension().native());
}

void check_upload_name(const std::string& name) {
  constexpr std::array<std::string_view, 22> endings{
      "csv", "tsv", "txt", "xlsx", "xlsm",  "toml", "frd", "op2", "pch", "bdf", "dat",
      "nas", "blk", "unv", "uff",  "uff58", "uf",   "mtx", "npy", "npz", "mat", "asc"};
  if (fs::path(name).filename() != name || is_hidden(name) || printable(name) != name)
    throw InputError("{} is no plain name of a file; rename it", quote(name));
  if (std::ranges::count(endings, ending_of(name)) == 0)
    throw InputError("{} is of no kind that viaduct reads; save it as one of .{}", quote(name),
                     fmt::join(endings, ", ."));
}

/// Trains and annexes are TOML too. One that cannot be read may be a case that wants mending.
bool is_case(const fs::path& file) try {
  if (folded(file.extension().native()) != "toml") return false;
  const toml::table document = parse_document(read_case_text(file), file, {});
  const auto has = [&](const char* key) { return find_key(document, key) != document.end(); };
  return has("bridge") || has("line") || has("files");
} catch (const InputError&) {
  return true;
}

/// "train-2.csv.gz" of "train.csv.gz"
std::string numbered(const std::string& name, int number) {
  const std::string stem = unpacked_name(name).stem();
  return number == 1 ? name : fmt::format("{}-{}{}", stem, number, name.substr(stem.size()));
}

}  // namespace

fs::path WorkFolder::inside(const fs::path& path) const {
  std::error_code fault;
  // Links are followed only up to a missing folder, after which ".." may lead to another.
  fs::path whole = root_ / path;
  for (fs::path before; !fault && whole != before; whole = weakly_canonical(before, fault))
    before = whole;
  const fs::path own = whole.lexically_relative(root_);
  // A link to nothing is not followed, and so may lead anywhere.
  if (fault || own.empty() || *own.begin() == ".." || is_symlink(root_ / own, fault)) {
    throw InputError(
        "{} lies outside the workbench's folder; copy it in, or start the workbench in a folder "
        "that holds it",
        quote(path.native()));
  }
  return own;
}

bool WorkFolder::has_own_folder() const { return exists(root_ / own_name); }

fs::path WorkFolder::own_folder() const {
  const fs::path folder = root_ / inside(own_name);
  if (create_directory(folder)) {
    permissions(folder, fs::perms::owner_all);
    write_file(folder / ".gitignore", "*\n");
  }
  return folder;
}

std::vector<std::string> WorkFolder::cases() const {
  constexpr std::size_t max_listed = 500;
  constexpr int max_visited = 20'000;
  std::vector<std::string> found;
  std::vector<fs::path> folders{root_};
  int visited = 0;
  for (std::size_t next = 0; next < folders.size() && visited < max_visited; ++next) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folders[next], ignored)) {
      if (++visited > max_visited) break;
      if (is_hidden(entry) || entry.is_symlink(ignored)) continue;
      if (entry.is_directory(ignored)) {
        folders.push_back(entry);
      } else if (found.size() < max_listed && is_case(entry)) {
        found.push_back(entry.path().lexically_relative(root_));
      }
    }
  }
  std::ranges::sort(found, {}, [](const std::string& path) {
    return std::pair(std::ranges::count(path, '/'), path);
  });
  return found;
}

// The process works in the root, so that messages and reports name files from there.
CaseSource WorkFolder::source_of(const std::string& path, std::string text) const {
  const fs::path file = inside(path);
  check_case_text(text, file);
  CaseSource source(file, {});
  source.text = text.empty() ? "\n" : std::move(text);
  source.finder.file = [this, folder = file.parent_path()](const std::string& written) {
    fs::path found = path_from(folder, written);
    std::ignore = inside(found);
    return found;
  };
  bridge::refuse_solvers(source);
  return source;
}

std::optional<std::string> WorkFolder::save(const std::string& path, const std::string& text,
                                            const std::optional<std::string>& known) {
  const fs::path own = inside(path);
  const fs::path file = root_ / own;
  if (folded(file.extension().native()) != "toml" || std::ranges::any_of(own, is_hidden))
    throw InputError("{} is no name for a case; give one such as bridge.toml", quote(path));
  const std::scoped_lock turn(writing_);
  create_directories(file.parent_path());
  if (exists(file)) {
    if (std::string present = read_case_text(file); present != known && present != text)
      return present;
    if ((status(file).permissions() & fs::perms::owner_write) == fs::perms::none)
      throw InputError("{} is read-only; save the case under another name", quote(path));
  }
  const ScratchFolder scratch(file.parent_path());
  const fs::path draft = scratch.path() / "case";
  write_file(draft, text);
  if (exists(file)) permissions(draft, status(file).permissions());
  sync_to_disk(draft);
  rename(draft, file);
  return std::nullopt;
}

std::string WorkFolder::receive(const std::string& case_path, const std::string& name,
                                const Pieces& pieces) {
  check_upload_name(name);
  const fs::path folder = (root_ / inside(case_path)).parent_path();
  const ScratchFolder scratch(folder);
  const fs::path draft = scratch.path() / "upload";
  OutputFile out(draft);
  Digest digest;
  pieces([&](std::string_view piece) {
    out.write(piece);
    digest.add(piece);
  });
  out.close();
  const std::scoped_lock turn(writing_);
  for (int number = 1;; ++number) {
    const fs::path file = folder / numbered(name, number);
    const fs::file_status present = symlink_status(file);
    if (!exists(present)) {
      rename(draft, file);
    } else if (!is_regular_file(present) || Digest().add_file(file).value() != digest.value()) {
      continue;
    }
    return file.filename();
  }
}

}  // namespace viaduct::workbench
