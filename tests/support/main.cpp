// The test program. Under mpiexec its second rank is a real server, unless all are a team.
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "base/error.hpp"
#include "compute/discovery.hpp"
#include "gpuserver/server.hpp"
#include "protocol/server_client.hpp"
#include "protocol/world.hpp"
#include "tests/support/rig.hpp"

namespace {

constexpr int skipped = 77;
std::unique_ptr<viaduct::Device> device;
viaduct::DeviceInfo info;

int run_under_mpi(Catch::Session& session, bool is_gpu, bool as_team) {
  const viaduct::World world;
  if (as_team) return session.run();
  if (world.link().rank() == viaduct::test_server) {
    viaduct::serve(world.link(), *device, is_gpu, 1);
    return 0;
  }
  const int failures = session.run();
  viaduct::ServerClient(world.link(), viaduct::test_server).close();
  return failures;
}

}  // namespace

viaduct::Device& viaduct::test_device() { return *device; }
const viaduct::DeviceInfo& viaduct::test_device_info() { return info; }

int main(int argc, char** argv) try {
  Catch::Session session;
  std::string kind = "cpu";
  bool as_team = false;
  session.cli(session.cli() | Catch::clara::Opt(kind, "kind")["--device"]("cpu, opencl or cuda") |
              Catch::clara::Opt(as_team)["--team"]("every rank runs the tests"));
  if (session.applyCommandLine(argc, argv) != 0) return 1;
  info = viaduct::find_devices(kind).front();
  device = viaduct::open_device(info);
  const bool under_mpi = std::getenv("PMI_RANK") != nullptr || std::getenv("PMIX_RANK") != nullptr;
  const int failures = under_mpi ? run_under_mpi(session, info.is_gpu, as_team) : session.run();
  device.reset();
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return viaduct::exit_status(error) == 2 ? skipped : 1;
}
