// Lets the service's clients start in a third of the time.
//
// As they are loaded, OpenBLAS starts a spinning thread on each core, and UCX waits 40 ms for its
// memory hooks. Only the environment can stop either, so a client starts again with one that does.
#pragma once

namespace viaduct {

/// For the program's `.preinit_array`, which runs before any library's own start.
void start_quickly(int argc, char** argv, char** variables);

}  // namespace viaduct
