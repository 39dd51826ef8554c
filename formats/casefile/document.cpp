// Loading a case file, with the command line's changes to it.
#include "formats/casefile/document.hpp"

#include <algorithm>
#include <sstream>

#include "base/names.hpp"
#include "formats/casefile/case_table.hpp"
#include "formats/text_file.hpp"

namespace viaduct {
namespace {

constexpr std::size_t max_bytes = 1 << 20;
// The parser limits the nesting of brackets, but each dot in a key nests a table too.
constexpr std::ptrdiff_t max_dots = 10'000;

constexpr std::string_view removal_mark = "unset ";

std::string_view line_of(std::string_view text, std::size_t number) {
  for (; number > 1; --number) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n'));
  return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
}

/// The usual slips of someone who is new to TOML.
std::string_view remedy(std::string_view line) {
  if (line.find('\r') != std::string_view::npos) {
    return "; save the case with LF or CR LF line ends";
  }
  line = line.substr(0, line.find('#'));
  if (line.find("\u00A0") != std::string_view::npos) return "; retype its non-breaking space";
  const std::string_view value = line.substr(line.find('=') + 1);
  if (value.find('\\') != std::string_view::npos) return "; write a path with / between its parts";
  if (value.find("\u201C") != std::string_view::npos) return "; use straight quotes";
  if (value.find(',') != std::string_view::npos &&
      value.find_first_not_of("0123456789,.eE+- \t") == std::string_view::npos) {
    return "; write a decimal point, and no thousands separator";
  }
  return "; a line is key = value, with text in quotes and numbers without a unit";
}

toml::table parse(std::string_view text, const std::filesystem::path& file) {
  try {
    return toml::parse(text, file.string());
  } catch (const toml::parse_error& error) {
    const std::string_view line = line_of(text, error.source().begin.line);

    throw InputError("{}:{}: cannot read {} ({}){}", file.string(), error.source().begin.line,
                     quote(line), error.description(), remedy(line));
  }
}

std::vector<std::string> keys_in(const std::string& dotted) {
  std::vector<std::string> path;
  std::istringstream parts(dotted);
  for (std::string part; std::getline(parts, part, '.'); path.push_back(part)) {
    std::erase(part, ' ');
  }
  return path;
}

// A key that is absent may be misspelt, and the one that was meant would stay.
void unset(const std::string& dotted, toml::table& document) {
  const std::vector<std::string> path = keys_in(dotted);
  toml::table* table = &document;
  for (const std::string& key : path) {
    if (table == nullptr || find_key(*table, key) == table->end()) break;
    const auto entry = find_key(*table, key);
    if (&key != &path.back()) {
      table = entry->second.as_table();
      continue;
    }
    table->erase(entry);
    return;
  }
  throw InputError("{} cannot be removed, since the case does not have it; check its spelling",
                   quote(dotted));
}

}  // namespace

void apply_change(const std::string& change, toml::table& document) {
  if (is_removal(change)) return unset(change.substr(removal_mark.size()), document);
  const std::size_t equals = change.find('=');
  if (equals == 0 || equals == std::string::npos || std::ranges::count(change, '.') > max_dots) {
    throw InputError("--set {}: write it as table.key=value", quote(change));
  }
  const std::vector<std::string> path = keys_in(change.substr(0, equals));

  const auto spelling = [](const toml::table& table, const std::string& key) {
    const auto entry = find_key(table, key);
    return entry == table.end() ? key : std::string(entry->first.str());
  };
  toml::table* table = &document;
  for (const std::string& part : std::span(path).first(path.size() - 1)) {
    const std::string key = spelling(*table, part);
    if (!(*table)[key].is_table()) table->insert_or_assign(key, toml::table());
    table = (*table)[key].as_table();
  }
  const std::string key = spelling(*table, path.back());
  const std::string value = change.substr(equals + 1);
  try {
    table->insert_or_assign(key, toml::parse("value = " + value).at("value"));
  } catch (const toml::parse_error&) {
    table->insert_or_assign(key, value);
  }
}

std::string removal_of(const std::string& key) {
  if (key.find('=') != std::string::npos)
    throw InputError("--unset {}: write it as table.key, with no value", quote(key));
  return std::string(removal_mark) + key;
}

bool is_removal(const std::string& change) {
  return change.starts_with(removal_mark) && change.find('=') == std::string::npos;
}

std::string as_option(const std::string& change) {
  return is_removal(change) ? "--unset=" + change.substr(removal_mark.size()) : "--set=" + change;
}

std::string read_case_text(const std::filesystem::path& file) {
  std::string text = read_text(file, max_bytes >> 20U).utf8;
  check_case_text(text, file);
  return text;
}

void check_case_text(std::string_view text, const std::filesystem::path& file) {
  if (text.size() > max_bytes || std::ranges::count(text, '.') > max_dots) {
    throw InputError("{}: a case holds at most 1 MiB and {} dots; is this the right file?",
                     file.string(), max_dots);
  }
}

toml::table parse_document(std::string_view text, const std::filesystem::path& file,
                           std::span<const std::string> changes) {
  toml::table document = parse(text, file);
  for (const std::string& change : changes) apply_change(change, document);
  return document;
}

toml::table load_document(CaseSource& source, bool is_table) {
  const std::filesystem::path& file = source.files.front();
  source.stamps[file] = FileStamp::of(file);
  if (!is_table) source.text = read_case_text(file);
  return parse_document(source.text, file, source.changes);
}

}  // namespace viaduct
