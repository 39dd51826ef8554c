// The workbench's page, from the files in page/.
#include "workbench/page.hpp"

#include <fmt/format.h>

#include "bridge/input/traffic.hpp"
#include "formats/report/html.hpp"
#include "texts/chart_helpers.hpp"
#include "texts/chart_library.hpp"
#include "texts/workbench_body.hpp"
#include "texts/workbench_examples.hpp"
#include "texts/workbench_script.hpp"
#include "texts/workbench_style.hpp"
#include "workbench/form.hpp"
#include "workbench/work_folder.hpp"

namespace viaduct::workbench {

std::string page_html(const std::string& nonce) {
  Json examples = Json::array();
  for (const auto& [name, text] : workbench_examples)
    examples.push_back({{"name", name}, {"text", text}});
  const Json data{{"keys", form_keys()},
                  {"examples", examples},
                  {"trains", bridge::known_train_names()},
                  {"uploadMebibytes", max_upload_mebibytes}};
  return fmt::format(
      "{0}<style>\n{1}</style>\n{2}<script nonce=\"{3}\">\n{4}\n</script>\n"
      "<script nonce=\"{3}\">\n{5}{6}</script>\n",
      workbench_body, workbench_style, data_block("data", text_of(data, -1)), nonce, chart_library,
      chart_helpers, workbench_script);
}

}  // namespace viaduct::workbench
