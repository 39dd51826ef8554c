// The JSON Schema of a bridge's case, for editors and forms.
#pragma once

#include <string>

namespace viaduct::bridge {

std::string case_schema();

}  // namespace viaduct::bridge
