// Building a page. Whatever is given as text is escaped, so it stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace viaduct {

/// One cell of an HTML table: its text and its CSS class.
struct Cell {
  Cell(std::string its_text, std::string_view its_class = {})  // NOLINT(*-explicit-*)
      : text(std::move(its_text)), style(its_class) {}
  Cell(std::string_view its_text) : text(its_text) {}  // NOLINT(*-explicit-*)
  Cell(const char* its_text) : text(its_text) {}       // NOLINT(*-explicit-*)

  std::string text;
  std::string_view style;
};
using Cells = std::vector<Cell>;

inline Cell number(std::string text) { return {std::move(text), "number"}; }

/// JSON that a page's script finds by this id.
std::string data_block(std::string_view id, std::string json);

/// A page of HTML that is being built.
class Page {
 public:
  /// A tag may have a class or an id, as in "p.note" or "div#charts".
  Page& open(std::string_view tag);
  Page& close();
  Page& add(std::string_view tag, std::string_view text = {});
  Page& table(std::string_view tag, const Cells& head, const std::vector<Cells>& rows);

  /// One file that needs no other. `data` is the JSON that `script` draws with charts.js.
  [[nodiscard]] std::string finish(std::string_view title, std::string data,
                                   std::string_view script) const {
    return opening(title) + ending(std::move(data), script);
  }
  /// Its two halves, for a page that has blocks of data between them, or needs more than others.
  [[nodiscard]] std::string opening(std::string_view title, std::string_view own_style = {},
                                    bool has_scripts_beside = false) const;
  static std::string ending(std::string data, std::string_view script);

 private:
  std::string body_;
  std::vector<std::string> open_;
};

}  // namespace viaduct
