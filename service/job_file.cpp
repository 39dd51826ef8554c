// A job file is a line with its format, a line of JSON that lists its files, and then their bytes.
#include "service/job_file.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/names.hpp"
#include "formats/input_file.hpp"
#include "formats/output_file.hpp"

namespace viaduct {
namespace fs = std::filesystem;
namespace {

using nlohmann::json;

constexpr std::string_view title = "viaduct job 1";
constexpr std::uint64_t max_bytes = std::uint64_t{8} << 30U;
constexpr std::size_t max_files = 2000, max_list_bytes = 1 << 20;

/// One file in a job file's list: its path as the case writes it, its name and its size.
struct Entry {
  std::string written, name;
  std::uint64_t bytes = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Entry, written, name, bytes)

void check(std::span<const Entry> entries) {
  std::uint64_t bytes = 0;
  for (const Entry& entry : entries) {
    const std::string& name = entry.name;
    if (name.empty() || name == "." || name == ".." || name.find('/') != std::string::npos ||
        printable(name) != name)
      throw InputError("a job cannot hold a file named {}; rename it", quote(name));
    bytes += std::min(entry.bytes, max_bytes + 1);
  }
  if (entries.empty() || entries.size() > max_files || bytes > max_bytes)
    throw InputError("a job holds 1 to {} files, of 8 GiB in all; use viaduct run for this one",
                     max_files);
}

void copy(std::istream& from, const Entry& entry, OutputFile& to) {
  std::string piece(1 << 16, '\0');
  for (std::uint64_t left = entry.bytes; left > 0; left -= piece.size()) {
    piece.resize(std::min(left, piece.size()));
    if (!from.read(piece.data(), std::ssize(piece)))
      throw InputError("{} is cut short; submit the case again", quote(entry.name));
    to.write(piece);
  }
}

std::string read_line(std::istream& from, std::size_t most) {
  std::string line;
  for (char c = 0; line.size() <= most && from.get(c) && c != '\n';) line += c;
  return line;
}

}  // namespace

void pack(const Submission& submission, const fs::path& job_file) {
  std::vector<std::pair<std::string, fs::path>> files{{"", submission.case_file}};
  files.insert(files.end(), submission.inputs.begin(), submission.inputs.end());
  std::vector<Entry> entries;
  entries.reserve(files.size());
  for (const auto& [written, path] : files)
    entries.push_back({written, path.filename(), file_size(path)});
  check(entries);
  const json list{{"changes", submission.changes}, {"files", entries}};
  OutputFile file(job_file, "wbx");
  file.write(
      fmt::format("{}\n{}\n", title, list.dump(-1, ' ', false, json::error_handler_t::replace)));
  for (auto entry = entries.begin(); const auto& [written, path] : files) {
    std::ifstream bytes = open_input(path);
    copy(bytes, *entry++, file);
  }
  file.close();
}

Submission unpack(const Descriptor& job_file, const fs::path& folder) {
  std::ifstream bytes(job_file.path(), std::ios::binary);
  if (read_line(bytes, title.size()) != title)
    throw InputError(
        "this is not a job that this viaduct can read; submit it with the service's version");
  Submission submission;
  std::vector<Entry> entries;
  try {
    const json list = json::parse(read_line(bytes, max_list_bytes));
    list.at("changes").get_to(submission.changes);
    list.at("files").get_to(entries);
  } catch (const json::exception&) {
    throw InputError("the job's list of files is damaged, or over 1 MiB; submit the case again");
  }
  check(entries);
  // Each has a folder, since two may have one name, and a train is named after its file.
  for (int number = 0; const Entry& entry : entries) {
    const fs::path path = folder / std::to_string(number) / entry.name;
    create_directories(path.parent_path());
    OutputFile file(path);
    copy(bytes, entry, file);
    file.close();
    (number++ == 0 ? submission.case_file : submission.inputs[entry.written]) = path;
  }
  return submission;
}

}  // namespace viaduct
