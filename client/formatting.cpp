// The client's own copy of {fmt}, whose shared library would need the system's libstdc++. The build
// keeps this file's inline functions, which the client's other parts then link to.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
