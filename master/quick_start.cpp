// Lets the launcher and the service's clients start in a third of the time.
#include "master/quick_start.hpp"

#include <sys/auxv.h>
#include <unistd.h>

#include <string_view>
#include <vector>

#include "base/environment.hpp"

namespace viaduct {

void start_quickly(int argc, char** argv, char** variables) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command != "run" && command != "submit" && command != "status" && command != "cancel") return;
  std::vector<const char*> all{"OPENBLAS_NUM_THREADS=1", "UCX_MEM_EVENTS=no", "VIADUCT_UNHOOKED=1"};
  for (; *variables != nullptr; ++variables) {
    const std::string_view variable = *variables;
    if (variable.starts_with("UCX_MEM_EVENTS=") || variable.starts_with("PMI")) return;
    all.push_back(*variables);
  }
  all.push_back(nullptr);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  execve(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), argv, const_cast<char**>(all.data()));
}

void restore_memory_hooks() {
  if (environment("VIADUCT_UNHOOKED")) unsetenv("UCX_MEM_EVENTS");
}

}  // namespace viaduct
