// Reads the nodes and elements of Nastran's bulk data, in small, large and free fields.
#include <algorithm>

#include "base/names.hpp"
#include "formats/fe/line_reader.hpp"
#include "formats/fe/nastran_geometry.hpp"
#include "formats/fe/nastran_text.hpp"
#include "formats/fe/readers.hpp"

namespace viaduct::fe::nastran {
namespace {

/// In capitals, with no comment, and with each tab filled to the next field.
std::string plain_line(std::string_view line) {
  std::string plain;
  for (const char letter : line.substr(0, line.find('$'))) {
    if (letter == '\t') {
      plain.append(8 - plain.size() % 8, ' ');
    } else {
      plain += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
  }
  return plain;
}

/// An entry's name, or the mark of a continuation.
std::string_view first_field(std::string_view line) {
  return trimmed(line.substr(0, std::min<std::size_t>(line.find(','), 8)));
}

bool is_continuation(std::string_view first) {
  return first.empty() || first.starts_with('+') || first.starts_with('*');
}

/// The fields of one entry, after its name and without the marks that join its lines.
class Card {
 public:
  Card(std::string_view own_name, long own_line) : name(own_name), line(own_line) {}

  void add_line(std::string_view text) {
    const std::string_view first = first_field(text);
    if (first.size() > 1 && mark_.size() > 1 && first.substr(1) != mark_.substr(1)) refuse_order();
    const bool is_large = first.starts_with('*') || (fields_.empty() && first.ends_with('*'));
    const std::size_t count = is_large ? 4 : 8, width = 64 / count;
    fields_.resize((fields_.size() + count - 1) / count * count);
    if (text.substr(0, 72).find(',') != std::string_view::npos) {
      add_free_fields(text, count);
      return;
    }
    for (std::size_t i = 0; i < count; ++i)
      fields_.emplace_back(columns(text, 8 + i * width, width));
    mark_ = columns(text, 72, 8);
  }

  void check_whole() const {
    if (mark_.size() > 1 && is_continuation(mark_)) refuse_order();
  }

  [[nodiscard]] std::string_view text(std::size_t i) const {
    return i < fields_.size() ? std::string_view(fields_[i]) : "";
  }
  [[nodiscard]] std::size_t size() const { return fields_.size(); }

  [[nodiscard]] std::optional<Id> id_or_blank(std::size_t i) const {
    if (text(i).empty()) return std::nullopt;
    const auto value = whole_number(text(i));
    if (!value || *value < -1 || *value > largest_id) refuse_field(i, "a whole number");
    return value;
  }
  [[nodiscard]] Id id(std::size_t i) const {
    const Id value = id_or_blank(i).value_or(0);
    if (value <= 0) refuse_field(i, "a number from 1 up");
    return value;
  }
  [[nodiscard]] Vector3 point(std::size_t i) const { return {real(i), real(i + 1), real(i + 2)}; }

  std::string name;
  long line;

 private:
  void add_free_fields(std::string_view text, std::size_t count) {
    std::vector<std::string_view> own;
    for (std::size_t comma = text.find(','); comma != std::string_view::npos;) {
      const std::size_t start = comma + 1;
      comma = text.find(',', start);
      own.push_back(trimmed(text.substr(start, comma - start)));
    }
    while (own.size() > count && own.back().empty()) own.pop_back();
    mark_.clear();
    // A long line may run on with no mark.
    if (own.size() > count && (is_continuation(own[count]) || !fortran_real(own[count]))) {
      if (own.size() > count + 1)
        throw InputError("a line of {} has too many fields; continue it on the next line", name);
      mark_ = own.back();
      own.pop_back();
    }
    own.resize(std::max(own.size(), count));
    fields_.insert(fields_.end(), own.begin(), own.end());
  }

  [[nodiscard]] double real(std::size_t i) const {
    const auto value = text(i).empty() ? 0.0 : fortran_real(text(i));
    if (!value) refuse_field(i, "a number");
    return *value;
  }

  [[noreturn]] void refuse_field(std::size_t i, std::string_view needed) const {
    throw InputError("{} has {} where it needs {}; check its fields", name, quote(text(i)), needed);
  }
  [[noreturn]] void refuse_order() const {
    throw InputError("{} is not followed by its continuation {}; put that line next", name,
                     quote(mark_));
  }

  std::vector<std::string> fields_;
  std::string mark_;  ///< the last field of its latest line
};

Coordinates coordinates_of(const Card& card) {
  if (card.name.ends_with('R')) return Coordinates::rectangular;
  return card.name.ends_with('C') ? Coordinates::cylindrical : Coordinates::spherical;
}

void read_grid(const Card& card, Geometry& geometry) {
  geometry.grids.push_back(
      {card.id(0), card.point(2), card.id_or_blank(1), card.id_or_blank(5), card.line});
}

void read_grid_defaults(const Card& card, Geometry& geometry) {
  geometry.position_system = card.id_or_blank(1).value_or(0);
  geometry.result_system = card.id_or_blank(5).value_or(0);
}

void read_systems_by_grids(const Card& card, Geometry& geometry) {
  for (const std::size_t i : {0, 4}) {
    if (card.text(i).empty()) continue;
    geometry.systems[card.id(i)] = {
        .coordinates = coordinates_of(card),
        .grids = std::array{card.id(i + 1), card.id(i + 2), card.id(i + 3)}};
  }
}

void read_system_by_points(const Card& card, Geometry& geometry) {
  if (card.size() <= 8) throw InputError("{} has no third point; add its last line", card.name);
  geometry.systems[card.id(0)] = {coordinates_of(card),
                                  card.id_or_blank(1).value_or(0),
                                  {card.point(2), card.point(5), card.point(8)}};
}

void read_element(const Card& card, Geometry& geometry) {
  const ElementType& type =
      *std::ranges::find(element_types, std::string_view(card.name), &ElementType::name);
  const ShapeTraits traits = traits_of(type.quadratic);
  ElementEntry element{card.id(0), &type, {}, card.line};
  for (std::size_t i = 0; i < traits.nodes; ++i) {
    const std::size_t field = type.first_node + i;
    element.nodes[i] = static_cast<std::int32_t>(
        i < traits.corners ? card.id(field) : card.id_or_blank(field).value_or(0));
  }
  geometry.elements.push_back(element);
}

using CardReader = void (*)(const Card&, Geometry&);

/// Null for an entry that is no part of a mesh.
CardReader reader_of(std::string_view name) {
  if (name == "GRID") return read_grid;
  if (name == "GRDSET") return read_grid_defaults;
  if (name == "CORD1R" || name == "CORD1C" || name == "CORD1S") return read_systems_by_grids;
  if (name == "CORD2R" || name == "CORD2C" || name == "CORD2S") return read_system_by_points;
  if (std::ranges::count(element_types, name, &ElementType::name) > 0) return read_element;
  const auto* refused = std::ranges::find(refused_types, name, &RefusedType::name);
  if (refused != refused_types.end()) refused->refuse();
  return nullptr;
}

/// A whole input file, or a part of its bulk data that it includes.
class Deck {
 public:
  Deck(const std::filesystem::path& file, bool follows_nodes) : follows_nodes_(follows_nodes) {
    LineReader lines(file);
    try {
      while (section_ != Section::ended && lines.next()) {
        ++line_;
        const std::string text = plain_line(lines.text());
        if (trimmed(text).empty()) continue;
        read_line(text);
        if (card_ && lines.is_unended()) refuse_end();
      }
      end_card();
      check_whole();
    } catch (const InputError& error) {
      throw placed(error, file, card_ ? card_->line : line_);
    }
  }

  Geometry geometry;

 private:
  enum class Section { unknown, control, bulk_data, ended };

  void read_line(std::string_view text) {
    std::string_view first = first_field(text);
    if (card_ && first.starts_with('='))
      throw InputError("{} is repeated by \"=\", which is not read; write each out", card_->name);
    if (card_ && is_continuation(first)) {
      card_->add_line(text);
      return;
    }
    end_card();
    read_statement(trimmed(text));
    if (first.ends_with('*')) first = trimmed(first.substr(0, first.size() - 1));
    if (section_ != Section::control && reader_of(first) != nullptr)
      card_.emplace(first, line_).add_line(text);
  }

  void read_statement(std::string_view text) {
    if (text.starts_with("INCLUDE")) has_includes_ = true;
    if (text.starts_with("ENDDATA")) section_ = Section::ended;
    if (text.starts_with("CEND") && section_ == Section::unknown) section_ = Section::control;
    if (text.starts_with("BEGIN")) {
      if (folded(text.substr(0, 72)) != "beginbulk") refuse_superelements();
      section_ = Section::bulk_data;
    }
    if (text.starts_with("SOL ") && (folded(text) == "sol105" || folded(text) == "solsebuckl")) {
      throw InputError(
          "this deck solves for buckling, whose punched shapes look like modes; give the deck "
          "and the results of SOL 103");
    }
  }

  void end_card() {
    if (!card_) return;
    card_->check_whole();
    reader_of(card_->name)(*card_, geometry);
    card_.reset();
  }

  void check_whole() const {
    if (section_ == Section::bulk_data && !has_includes_) refuse_end();
    if (geometry.grids.empty() && geometry.elements.empty() && !has_includes_) {
      throw InputError(
          "it has no GRID and no element of Nastran's bulk data; check that this is the right "
          "file");
    }
    if ((geometry.position_system != 0 || geometry.result_system != 0) &&
        (has_includes_ || follows_nodes_)) {
      throw InputError(
          "its GRDSET cannot reach the nodes of other files; put all nodes in this file, or give "
          "CP and CD in each GRID");
    }
  }

  [[noreturn]] static void refuse_end() {
    throw InputError("the file seems cut short; copy it again, or end it with a line ENDDATA");
  }

  Section section_ = Section::unknown;
  std::optional<Card> card_;  ///< the entry that is being read, if it is part of a mesh
  long line_ = 0;
  bool has_includes_ = false, follows_nodes_;
};

}  // namespace
}  // namespace viaduct::fe::nastran

void viaduct::fe::read_bulk_data_mesh(const std::filesystem::path& file, Mesh& mesh) {
  add_geometry(nastran::Deck(file, mesh.size() > 0).geometry, file, mesh);
}
