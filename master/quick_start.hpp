// Lets the launcher and the service's clients start in a third of the time.
//
// As they are loaded, OpenBLAS starts a spinning thread on each core, and UCX waits 40 ms for its
// memory hooks. Only the environment can stop either, so they start again with one that does.
#pragma once

namespace viaduct {

/// For the program's `.preinit_array`, which runs before any library's own start.
void start_quickly(int argc, char** argv, char** variables);

/// For the processes that are started from here. A network card or a GPU may need the hooks.
void restore_memory_hooks();

}  // namespace viaduct
