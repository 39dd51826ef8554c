// Picks the reader of each of a model's files.
#include "formats/fe/model_files.hpp"

#include <boost/algorithm/string.hpp>

#include "base/error.hpp"
#include "base/names.hpp"
#include "formats/fe/readers.hpp"
#include "formats/input_file.hpp"

namespace viaduct::fe {
namespace {

using Path = std::filesystem::path;

/// The endings of one format, and its readers. Tables have none, since they are read together.
struct FileFormat {
  std::vector<std::string_view> endings;
  void (*read_mesh)(const Path&, Mesh&) = nullptr;
  void (*read_results)(const Path&, const Mesh&, Results&) = nullptr;

  [[nodiscard]] bool is_table() const { return read_mesh == nullptr && read_results == nullptr; }
};

const FileFormat& format_of(const Path& file) {
  static const std::vector<FileFormat> formats{
      {{"frd"}, read_frd_mesh, read_frd_results},
      {{"op2"}, read_op2_mesh, read_op2_results},
      {{"pch"}, nullptr, read_punch_results},
      {{"bdf", "dat", "nas", "blk"}, read_bulk_data_mesh, nullptr},
      {{"unv", "uff"}, read_universal_mesh, read_universal_results},
      {{"csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods"}}};
  const std::string ending = folded(unpacked_name(file).extension().string());
  for (const FileFormat& format : formats) {
    if (std::ranges::count(format.endings, ending) > 0) return format;
  }
  throw InputError(
      "{}: its ending is that of no format that viaduct reads; give .frd, .op2, .pch with .bdf, "
      ".unv, or tables in .csv or .xlsx",
      file.string());
}

std::vector<Path> tables_among(std::span<const Path> files) {
  std::vector<Path> tables;
  std::ranges::copy_if(files, std::back_inserter(tables),
                       [](const Path& file) { return format_of(file).is_table(); });
  return tables;
}

}  // namespace

Mesh read_mesh(std::span<const Path> files) {
  Mesh mesh;
  if (const auto tables = tables_among(files); !tables.empty()) read_table_mesh(tables, mesh);
  for (const Path& file : files) {
    if (const auto read = format_of(file).read_mesh) read(file, mesh);
  }
  if (mesh.size() > 0) return mesh;
  throw InputError("{}: it has no nodes; list the file that has them too, as in file = [{}, {}]",
                   files.front().string(), quote("deck.bdf"),
                   quote(files.front().filename().string()));
}

void read_results(std::span<const Path> files, const Mesh& mesh, Results& results) {
  if (const auto tables = tables_among(files); !tables.empty())
    read_table_results(tables, mesh, results);
  for (const Path& file : files) {
    if (const auto read = format_of(file).read_results) read(file, mesh, results);
  }
}

std::optional<Units> units_named(std::string_view name) {
  constexpr double inch = 0.0254, foot = 12 * inch, pound = 4.4482216152605;
  enum Kind { length, mass, force, time };
  // clang-format off
  static const std::map<std::string, std::pair<Kind, double>> known{
      {"m", {length, 1}}, {"cm", {length, 0.01}}, {"mm", {length, 0.001}},
      {"in", {length, inch}}, {"ft", {length, foot}},
      {"kg", {mass, 1}}, {"t", {mass, 1e3}}, {"tonne", {mass, 1e3}}, {"kt", {mass, 1e6}},
      {"slug", {mass, pound / foot}}, {"slinch", {mass, pound / inch}},
      {"n", {force, 1}}, {"kn", {force, 1e3}}, {"mn", {force, 1e6}},
      {"lbf", {force, pound}}, {"kip", {force, 1e3 * pound}},
      {"s", {time, 1}}};
  // clang-format on
  if (folded(name) == "si") return Units{};
  std::vector<std::string> words;
  boost::split(words, name, boost::is_any_of("-,/ "), boost::token_compress_on);
  std::array<std::optional<double>, 4> sizes;
  for (const std::string& word : words) {
    const auto entry = known.find(folded(word));
    if (entry == known.end() || sizes[entry->second.first]) return std::nullopt;
    sizes[entry->second.first] = entry->second.second;
  }
  if (!sizes[length] || !(sizes[mass] || sizes[force])) return std::nullopt;
  const Units units{*sizes[length], sizes[force] ? *sizes[force] : *sizes[mass] * *sizes[length]};
  if (std::abs(sizes[mass].value_or(units.kilograms()) / units.kilograms() - 1) > 1e-9)
    return std::nullopt;
  return units;
}

}  // namespace viaduct::fe
