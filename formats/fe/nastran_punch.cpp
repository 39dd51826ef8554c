// Reads the modes and static subcases of Nastran's punch files.
#include <limits>
#include <utility>

#include "formats/fe/line_reader.hpp"
#include "formats/fe/nastran_geometry.hpp"
#include "formats/fe/nastran_output.hpp"
#include "formats/fe/nastran_text.hpp"
#include "formats/fe/readers.hpp"

namespace viaduct::fe::nastran {
namespace {

/// A line has four fields, and then its own number.
constexpr std::size_t punch_field = 18, punch_line = 4 * punch_field;

/// The lines that start with "$" above a block of rows.
class PunchHeading {
 public:
  void add_line(std::string_view line) {
    static const std::map<std::string_view, Quantity> quantities{
        {"$DISPLACEMENTS", Quantity::displacement},
        {"$EIGENVECTOR", Quantity::displacement},
        {"$SPCF", Quantity::reaction},
        {"$OLOADS", Quantity::load},
        {"$ELEMENT FORCES", Quantity::element_force},
        {"$ELEMENT STRESSES", Quantity::element_stress}};
    constexpr std::array<std::string_view, 3> titles{"$TITLE", "$SUBTITLE", "$LABEL"};
    const auto [key, value] = split(line);
    if (const auto* title = std::ranges::find(titles, key); title != titles.end()) {
      heading.titles.at(title - titles.begin()) = value;
    } else if (quantities.contains(key)) {
      heading.quantity = quantities.at(key);
      has_quantity_ = true;
      needs_mode_ = key == "$EIGENVECTOR";
    } else if (key == "$SUBCASE ID" || key == "$SUBCASE") {
      if (!heading.eigenvalue) heading.number = first_number(value);
    } else if (key == "$ELEMENT TYPE") {
      heading.element_type = first_number(value);
    } else if (key == "$EIGENVALUE" && !value.starts_with('(')) {
      heading.eigenvalue = fortran_real(value.substr(0, value.find(' ')));
      if (!heading.eigenvalue) refuse();
      heading.number = first_number(split(value).second);
    } else if (key != "$REAL OUTPUT" && key != "$") {
      // Complex, transient, nonlinear and SORT2 results each have a line of their own.
      is_other_ = true;
    }
  }

  [[nodiscard]] bool is_read() const {
    return has_quantity_ && !is_other_ && heading.number > 0 &&
           (heading.eigenvalue || !needs_mode_);
  }

  Heading heading;

 private:
  static std::pair<std::string_view, std::string_view> split(std::string_view text) {
    const std::size_t equals = std::min(text.find('='), text.size());
    return {columns(text, 0, equals), columns(text, equals + 1, text.size())};
  }
  static std::int64_t first_number(std::string_view text) {
    if (const auto number = whole_number(text.substr(0, text.find(' ')))) return *number;
    refuse();
  }
  [[noreturn]] static void refuse() {
    throw InputError("this heading lacks a number; the file is damaged or cut short");
  }

  bool has_quantity_ = false, needs_mode_ = false, is_other_ = false;
};

/// A punch file, in which matrices and bulk data may lie between the results.
class PunchFile {
 public:
  explicit PunchFile(const std::filesystem::path& file) : lines_(file) {}

  void read(const Mesh& mesh, Results& results) {
    bool has_any = false, has_read = false;
    for (advance(); !is_ended_;) {
      if (!lines_.text().starts_with("$TITLE")) {
        advance();
        continue;
      }
      has_any = true;
      const PunchHeading own = read_heading();
      if (!own.is_read()) continue;
      has_read = true;
      OutputBlock block(own.heading, mesh, results);
      while (is_at_row()) read_row(block, is_nodal(own.heading.quantity));
    }
    line = 0;
    if (!has_any) {
      throw InputError(
          "it has no punched results of Nastran; ask for them, as in DISPLACEMENT(PUNCH) = ALL");
    }
    if (!has_read) refuse_other_results();
  }

  long line = 0;

 private:
  void advance() {
    is_ended_ = !lines_.next();
    if (is_ended_) return;
    ++line;
    if (lines_.is_unended() && lines_.text().size() < punch_line && !lines_.field(0, 72).empty())
      lines_.reject("the file ends within a line, so it is cut short; write or copy it again");
  }

  PunchHeading read_heading() {
    PunchHeading own;
    do {
      own.add_line(lines_.field(0, punch_line));
      advance();
      if (is_ended_) lines_.need_next();
    } while (lines_.text().starts_with('$') && !lines_.text().starts_with("$TITLE"));
    return own;
  }

  /// An entry of bulk data starts with a letter, and a comment or a heading with "$".
  [[nodiscard]] bool is_at_row() const {
    const std::string_view text = lines_.text();
    return !is_ended_ && (text.empty() || text.front() < 'A') && !text.starts_with('$');
  }

  void read_row(OutputBlock& block, bool is_of_node) {
    if (trimmed(lines_.text()).empty()) {
      advance();
      return;
    }
    const Id id = lines_.integer(0, is_of_node ? punch_field - 1 : punch_field);
    // Scalar points have other letters.
    const bool is_wanted = block.wants(id) && (!is_of_node || lines_.field(17, 1) == "G");
    const long first_line = line;
    items_.clear();
    do {
      if (is_wanted) read_items(is_of_node);
      advance();
    } while (!is_ended_ && lines_.text().starts_with("-CONT-"));
    const long next_line = std::exchange(line, first_line);
    if (is_wanted) block.add(id, items_);
    line = next_line;
  }

  /// An element's row may have words too, such as "CEN/".
  void read_items(bool is_of_node) {
    for (std::size_t start = punch_field; start < punch_line; start += punch_field) {
      if (is_of_node) {
        items_.push_back(lines_.real(start, punch_field));
      } else if (const std::string_view text = lines_.field(start, punch_field); !text.empty()) {
        items_.push_back(fortran_real(text).value_or(std::numeric_limits<double>::quiet_NaN()));
      }
    }
  }

  LineReader lines_;
  bool is_ended_ = false;
  std::vector<double> items_;
};

}  // namespace
}  // namespace viaduct::fe::nastran

void viaduct::fe::read_punch_results(const std::filesystem::path& file, const Mesh& mesh,
                                     Results& results) {
  nastran::PunchFile punch(file);
  try {
    punch.read(mesh, results);
  } catch (const InputError& error) {
    throw nastran::placed(error, file, punch.line);
  }
}
