// The blocks of CalculiX's result file.
#include "formats/fe/frd_file.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace viaduct::fe {
namespace {

constexpr std::size_t frd_key_width = 3, frd_value_width = 12;

/// By the file's type number, from 1.
constexpr std::array frd_shapes{Shape::hex8,    Shape::wedge6, Shape::tet4,  Shape::hex20,
                                Shape::wedge15, Shape::tet10,  Shape::tri3,  Shape::tri6,
                                Shape::quad4,   Shape::quad8,  Shape::beam2, Shape::beam3};

template <class Number>
Number frd_number(std::span<const std::byte> bytes, std::size_t index) {
  Number number{};
  std::memcpy(&number, &bytes[index * sizeof number], sizeof number);
  return number;
}

/// The next line of a block, which is never the file's last.
std::string_view frd_whole_line(LineReader& lines) {
  const std::string_view line = lines.need_next();
  if (lines.is_unended())
    lines.reject("the file ends within a line, so it is cut short; write or copy it again");
  return line;
}

}  // namespace

FrdFile::FrdFile(const std::filesystem::path& path) : lines_(path) {
  if (!lines_.next() || !lines_.text().starts_with("    1C"))
    lines_.reject("this is no result file of CalculiX; give the .frd file that ccx wrote");
}

int FrdFile::count_in(std::size_t start, std::size_t width) const {
  constexpr std::int64_t largest = 1'000'000'000;
  const std::int64_t count = lines_.integer(start, width);
  if (count < 0 || count > largest) lines_.reject("{} is out of range; the file is damaged", count);
  return static_cast<int>(count);
}

FrdFile::Block FrdFile::next_block() {
  for (FrdElement element; block_ == Block::elements && next_element(element);) continue;
  while (block_ != Block::end && next_node()) continue;
  while (lines_.next()) {
    const std::string_view key = lines_.field(0, 6);
    if (key == "9999") return Block::end;
    if (lines_.is_unended()) break;
    if (key == "2C") return start(Block::nodes);
    if (key == "3C") return start(Block::elements);
    if (key == "100C") return start(Block::results);
    if (key.size() == 2 && key.starts_with('1')) {
      read_remark();
    } else if (!key.empty()) {
      lines_.reject("no block starts like this line; the file is damaged");
    }
  }
  lines_.reject(
      "the last line, 9999, is missing, so the file is cut short; check that ccx ran to its end");
}

void FrdFile::read_remark() {
  const std::string_view key = lines_.field(4, 6);
  if (key == "1PSTEP") step_ = count_in(48, 12);
  if (key == "1PMODE") mode_ = count_in(24, 12);
  if (key == "1PGM") modal_mass_ = lines_.real(24, 12);
  if (key != "1UMAT") return;
  // Springs have the type of beams. Only the material that ccx makes up for them shows them.
  const std::string_view name = lines_.field(14, 58);
  if (name == "SPRING" || name == "DASHPOT" || name == "GAP")
    spring_materials_.insert(lines_.integer(9, 5));
}

FrdFile::Block FrdFile::start(Block block) {
  // The oldest files give neither a format nor a count.
  const int format = lines_.field(73, 2).empty() ? 0 : count_in(73, 2);
  if (format > static_cast<int>(Format::doubles))
    lines_.reject("format {} is unknown; write the results with *NODE FILE", format);
  format_ = static_cast<Format>(format);
  records_left_ = is_text() && lines_.field(24, 12).empty() ? 0 : count_in(24, 12);
  values_ = 3;
  if (block == Block::results) read_heading();
  return block_ = block;
}

void FrdFile::read_heading() {
  using enum FrdHeading::Analysis;
  const int analysis = count_in(56, 2);
  const int increment = count_in(58, 5);
  heading_.analysis = analysis == 0 ? statics : other;
  if (analysis == 2) {
    heading_.analysis = modes;
    heading_.frequency_hz = std::max(lines_.real(12, 12), 0.0);
  }
  heading_.step = std::exchange(step_, {}).value_or(analysis == 2 ? 0 : increment);
  heading_.mode = std::exchange(mode_, {}).value_or(increment);
  heading_.modal_mass = std::exchange(modal_mass_, {});

  if (!frd_whole_line(lines_).starts_with(" -4"))
    lines_.reject("the result's name is missing; the file is damaged");
  heading_.name = lines_.field(5, 8);
  values_ = 0;
  for (int left = count_in(13, 5); left > 0; --left) {
    if (!frd_whole_line(lines_).starts_with(" -5"))
      lines_.reject("a component's name is missing; the file is damaged");
    const bool is_left_to_the_viewer = lines_.field(33, 5) == "1";
    if (!is_left_to_the_viewer) ++values_;
  }
}

bool FrdFile::next_record() {
  if (is_text()) {
    while (frd_whole_line(lines_).starts_with(" -2") && values_ > 6) continue;
    if (lines_.text().starts_with(" -1")) return true;
    if (!lines_.text().starts_with(" -3"))
      lines_.reject("this line is no part of its block; the file is damaged or cut short");
  } else if (records_left_-- > 0) {
    return true;
  }
  block_ = Block::end;
  return false;
}

bool FrdFile::next_node() {
  if (!next_record()) return false;
  const std::size_t bytes = format_ == Format::floats ? sizeof(float) : sizeof(double);
  if (!is_text()) record_ = lines_.take_bytes(sizeof(std::int32_t) + values_ * bytes);
  return true;
}

Id FrdFile::node() const {
  if (!is_text()) return frd_number<std::int32_t>(record_, 0);
  // Some builds for Windows write three digits of exponent, which shifts the columns.
  const std::size_t end =
      frd_key_width + id_width() + std::min<std::size_t>(values_, 6) * frd_value_width;
  if (lines_.text().find_last_not_of(' ') + 1 != end) {
    lines_.reject("the values do not end in column {}; write the file again with a recent ccx",
                  end);
  }
  return lines_.integer(frd_key_width, id_width());
}

double FrdFile::value(std::size_t index) const {
  if (index >= values_) lines_.reject("{} lacks a component; the file is damaged", heading_.name);
  if (is_text())
    return lines_.real(frd_key_width + id_width() + index * frd_value_width, frd_value_width);
  const auto values = record_.subspan(sizeof(std::int32_t));
  return format_ == Format::floats ? frd_number<float>(values, index)
                                   : frd_number<double>(values, index);
}

bool FrdFile::next_element(FrdElement& element) {
  if (!next_record()) return false;
  if (!is_text()) record_ = lines_.take_bytes(4 * sizeof(std::int32_t));
  const auto property = [&](std::size_t index) -> std::int64_t {
    return is_text() ? lines_.integer(frd_key_width + id_width() + 5 * (index - 1), 5)
                     : frd_number<std::int32_t>(record_, index);
  };
  element.id = is_text() ? lines_.integer(frd_key_width, id_width()) : property(0);
  const std::int64_t type = property(1);
  if (type < 1 || type > std::ssize(frd_shapes))
    lines_.reject("element {} has the unknown type {}; the file is damaged", element.id, type);
  element.shape = frd_shapes.at(type - 1);
  element.is_spring = element.shape == Shape::beam2 && !spring_materials_.empty() &&
                      spring_materials_.contains(property(3));

  std::vector<Id>& nodes = element.nodes;
  nodes.resize(traits_of(element.shape).nodes);
  const std::size_t per_line = format_ == Format::short_text ? 15 : 10;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (is_text() && i % per_line == 0 && !frd_whole_line(lines_).starts_with(" -2"))
      lines_.reject("element {} lacks nodes; the file is damaged", element.id);
    nodes[i] = is_text() ? lines_.integer(frd_key_width + i % per_line * id_width(), id_width())
                         : frd_number<std::int32_t>(lines_.take_bytes(sizeof(std::int32_t)), 0);
  }
  // The file has the middles of the upright edges before those of the top.
  if (element.shape == Shape::hex20 || element.shape == Shape::wedge15) {
    const auto edges = static_cast<std::ptrdiff_t>(traits_of(element.shape).corners / 2);
    std::rotate(nodes.end() - 2 * edges, nodes.end() - edges, nodes.end());
  }
  return true;
}

}  // namespace viaduct::fe
