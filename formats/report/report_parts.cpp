// Parts that all reports share.
#include "formats/report/report_parts.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>

#include "formats/casefile/document.hpp"
#include "formats/report/wording.hpp"

namespace viaduct {

void add_heading(std::string_view title, const RunFacts& run, std::string_view subject,
                 Page& page) {
  page.open("header").add("h1", title);
  page.add("p", fmt::format("{} · viaduct {} · {:%Y-%m-%d %H:%M} UTC", subject, run.version,
                            fmt::gmtime(std::time(nullptr))));
  page.close();
}

void add_figure(std::string_view id, const std::string& caption, Page& page) {
  page.open("figure").add(fmt::format("div#{}", id)).add("figcaption", caption).close();
}

void add_warnings(const std::vector<std::string>& warnings, Page& page) {
  for (const std::string& warning : warnings) page.add("p.warning", "Warning: " + warning + ".");
}

void add_source(const CaseSource& source, Page& page) {
  if (!source.text.empty()) page.add("h3", "The case file").add("pre", source.text);
  if (!source.changes.empty()) {
    page.add("h3", "Changes on the command line");
    std::string lines;
    for (std::string option : source.changes) {
      option = as_option(option);
      lines += option.replace(option.find('='), 1, " ") + "\n";
    }
    page.add("pre", lines);
  }
  std::vector<Cells> rows;
  for (const auto& file : source.files) {
    std::error_code gone;
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(file, gone));
    rows.push_back({{file.string(), "name"}, {gone ? "gone" : counted(size, "byte"), "number"}});
  }
  page.add("h3", "Files read").table("table", {}, rows);
}

}  // namespace viaduct
