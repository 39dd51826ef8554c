// Lets Fortran's time loops see the watch on their thread.
#include "base/watch.hpp"

extern "C" bool viaduct_is_abandoned() { return viaduct::is_abandoned(); }
