// Building a page.
#include "formats/report/html.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/replace.hpp>

#include "texts/chart_helpers.hpp"
#include "texts/chart_library.hpp"
#include "texts/report_style.hpp"

namespace viaduct {
namespace {

std::string escaped(std::string_view text) {
  std::string safe(text);
  boost::replace_all(safe, "&", "&amp;");
  boost::replace_all(safe, "<", "&lt;");
  boost::replace_all(safe, ">", "&gt;");
  return safe;
}

}  // namespace

Page& Page::open(std::string_view tag) {
  const std::size_t mark = tag.find_first_of(".#");
  const std::string& name = open_.emplace_back(tag.substr(0, mark));
  body_ += mark == std::string_view::npos
               ? fmt::format("<{}>", name)
               : fmt::format("<{} {}=\"{}\">", name, tag[mark] == '.' ? "class" : "id",
                             tag.substr(mark + 1));
  return *this;
}

Page& Page::close() {
  body_ += fmt::format("</{}>{}", open_.back(), open_.back() == "td" ? "" : "\n");
  open_.pop_back();
  return *this;
}

Page& Page::add(std::string_view tag, std::string_view text) {
  open(tag).body_ += escaped(text);
  return close();
}

Page& Page::table(std::string_view tag, const Cells& head, const std::vector<Cells>& rows) {
  const auto add_row = [&](std::string_view name, const Cells& cells) {
    open("tr");
    for (const auto& [text, style] : cells)
      add(fmt::format("{}{}{}", name, style.empty() ? "" : ".", style), text);
    close();
  };
  open(tag);
  if (!head.empty()) {
    open("thead");
    add_row("th", head);
    close();
  }
  open("tbody");
  for (const Cells& row : rows) add_row("td", row);
  return close().close();
}

std::string data_block(std::string_view id, std::string json) {
  boost::replace_all(json, "<", "\\u003c");  // so that no text in it can end its script
  return fmt::format("<script id=\"{}\" type=\"application/json\">{}</script>\n", id, json);
}

std::string Page::opening(std::string_view title, std::string_view own_style,
                          bool has_scripts_beside) const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src {}'unsafe-inline'">
<title>{}</title>
<style>
{}{}</style>
</head>
<body>
{})",
                     has_scripts_beside ? "'self' file: " : "", escaped(title), report_style,
                     own_style, body_);
}

std::string Page::ending(std::string data, std::string_view script) {
  return fmt::format(R"({}<script>
{}
</script>
<script>
{}{}document.body.dataset.drawn = "true";
</script>
</body>
</html>
)",
                     data_block("data", std::move(data)), chart_library, chart_helpers, script);
}

}  // namespace viaduct
