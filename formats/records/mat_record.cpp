// A record in a MATLAB file: a matrix or a vector for each sensor, and the times or the rate.
#include <dlfcn.h>
#include <fmt/format.h>

#include "base/names.hpp"
#include "formats/input_file.hpp"
#include "formats/records/array_record.hpp"
#include "formats/records/channel_names.hpp"
#include "formats/records/mat_arrays.hpp"
#include "formats/records/readers.hpp"

namespace viaduct::logger {
namespace {

/// libmatio gives zeros for what is cut off. From version 5 to 7, each variable starts with its
/// size.
void refuse_cut_file(const std::filesystem::path& path) {
  std::ifstream file = open_input(path);
  std::string header(128, '\0');
  file.read(header.data(), std::ssize(header));
  if (!header.ends_with("\1IM")) return;
  std::uintmax_t end = header.size();
  for (std::array<std::uint32_t, 2> tag{};
       file.read(reinterpret_cast<char*>(tag.data()), sizeof tag);) {
    end += sizeof tag + tag[1];
    file.seekg(static_cast<std::streamoff>(end));
  }
  if (end > file_size(path))
    throw InputError("{}: it is cut short; fetch or save it again", path.string());
}

void visit_arrays(const std::filesystem::path& path, const MatVisitor& visitor) {
  void* module = dlopen("libviaduct_matio.so", RTLD_LAZY | RTLD_LOCAL);
  if (module == nullptr)
    throw std::runtime_error(fmt::format("the reader of MATLAB files is missing ({})", dlerror()));
  const auto visit = reinterpret_cast<VisitMatArrays*>(dlsym(module, "viaduct_mat_arrays"));
  if (visit(path.c_str(), visitor)) return;
  throw InputError("{}: it is damaged, or no MATLAB file; save it again", path.string());
}

/// A variable, or a struct's field, with no values yet.
struct MatArray {
  std::string name;
  std::int64_t length = 0, width = 0;

  [[nodiscard]] std::string own_name() const { return name.substr(name.rfind('.') + 1); }
  [[nodiscard]] bool is_time() const {
    return width == 1 && names_time(channels_headed({{own_name()}})[0]);
  }
  [[nodiscard]] bool is_within(const std::string& variable) const {
    return name == variable || name.starts_with(variable + ".");
  }
};

MatArray array_named(const std::string& name, const Shape& shape) {
  return {name, std::max(shape.rows, shape.columns), std::min(shape.rows, shape.columns)};
}

std::string names_of(std::span<const MatArray> arrays) {
  std::vector<std::string> names;
  for (const MatArray& array : arrays.first(std::min<std::size_t>(arrays.size(), 20)))
    names.push_back(quote(array.name));
  return fmt::format("{}", fmt::join(names, ", "));
}

/// Those that the case names, or else all the long ones.
std::vector<MatArray> arrays_of_readings(const RecordFile& file, std::span<const MatArray> all) {
  std::vector<MatArray> chosen;
  for (const std::string& variable : file.variables) {
    if (std::ranges::any_of(all, [&](const MatArray& array) { return array.is_within(variable); }))
      continue;
    throw InputError("{}: it has no long array {}; in variable, choose from {}", file.path.string(),
                     quote(variable), names_of(all));
  }
  std::ranges::copy_if(all, std::back_inserter(chosen), [&](const MatArray& array) {
    const auto holds = [&](const std::string& variable) { return array.is_within(variable); };
    return !array.is_time() &&
           (file.variables.empty() || std::ranges::any_of(file.variables, holds));
  });
  if (chosen.empty()) {
    throw InputError(
        "{}: it has no array of readings; save plain real arrays, since tables, timetables and "
        "cells cannot be read",
        file.path.string());
  }
  const auto is_unlike = [&](const MatArray& array) {
    return array.length != chosen[0].length || (array.width > 1 && file.variables.empty());
  };
  if (chosen.size() > 1 && std::ranges::any_of(chosen, is_unlike)) {
    throw InputError(
        "{}: the arrays {} could each be meant; name those of one record, as in variable = {}",
        file.path.string(), names_of(chosen), quote(chosen[0].name));
  }
  return chosen;
}

/// Those of the case in turn, or else a vector's own name. A matrix has none.
std::vector<std::string> headings_for(const MatArray& array, std::span<const MatArray> chosen,
                                      const RecordFile& file) {
  const auto is_namesake = [&](const MatArray& other) {
    return other.own_name() == array.own_name();
  };
  if (file.headings.empty() && array.width > 1) return {};
  if (file.headings.empty())
    return {std::ranges::count_if(chosen, is_namesake) > 1 ? array.name : array.own_name()};
  std::int64_t first = 0;
  std::int64_t total = 0;
  for (const MatArray& other : chosen) {
    if (other.name == array.name) first = total;
    total += other.width;
  }
  if (total != std::ssize(file.headings)) {
    throw InputError("{}: there are {} columns in {}, and {} headings; give one for each",
                     file.path.string(), total, names_of(chosen), file.headings.size());
  }
  return {file.headings.begin() + first, file.headings.begin() + first + array.width};
}

}  // namespace

LoggedFile read_mat_record(const RecordFile& file) {
  refuse_cut_file(file.path);
  LoggedFile logged{file.path.string(), file.path.string()};
  std::vector<MatArray> all;
  const auto survey = [&](const std::string& name, const Shape& shape) {
    const MatArray array = array_named(name, shape);
    if (array.width > 0 && std::cmp_greater_equal(array.length, least_rows)) all.push_back(array);
    return shape.entries() == 1 &&
           (names_rate(array.own_name()) || folded(array.own_name()) == "dt");
  };
  const auto take_rate = [&](const std::string& name, const Source& scalar) {
    double value = 0;
    scalar.read({0, 0, 1, 1}, reinterpret_cast<std::byte*>(&value));
    logged.rate_hz = folded(name).ends_with("dt") ? 1 / value : value;
  };
  visit_arrays(file.path, {survey, take_rate});

  const std::vector<MatArray> chosen = arrays_of_readings(file, all);
  std::size_t width = 0;
  for (const MatArray& array : chosen) width += array.width;
  check_size(logged.name, chosen[0].length, width);
  const auto is_their_time = [&](const MatArray& array) {
    return array.is_time() && array.length == chosen[0].length;
  };
  const auto times = std::ranges::find_if(all, is_their_time);
  const auto wants = [&](const std::string& name, const Shape& shape) {
    return array_named(name, shape).length == chosen[0].length &&
           (std::ranges::count(chosen, name, &MatArray::name) > 0 ||
            (times != all.end() && name == times->name));
  };
  visit_arrays(file.path, {wants, [&](const std::string& name, const Source& values) {
                             const MatArray array = array_named(name, values.shape);
                             add_array(values,
                                       array.is_time() ? std::vector{array.own_name()}
                                                       : headings_for(array, chosen, file),
                                       logged);
                           }});
  return logged;
}

}  // namespace viaduct::logger
