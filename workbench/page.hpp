// The workbench's page.
#pragma once

#include <string>

namespace viaduct::workbench {

/// One file, which needs no other. Its scripts bear that nonce.
std::string page_html(const std::string& nonce);

}  // namespace viaduct::workbench
