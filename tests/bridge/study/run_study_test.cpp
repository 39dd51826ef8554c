// A study on threads, beside the same study by the program on its MPI workers.
#include <catch2/catch.hpp>

#include "base/environment.hpp"
#include "bridge/local/local_study.hpp"
#include "cluster/child_process.hpp"
#include "formats/input_file.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/scratch.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

TEST_CASE("run_study gives the same tables on threads as under MPI") {
  const std::string mass =
      "added_mass_kg_per_m = { distribution = 'uniform', low = 0, high = 5e3 }\n";
  const std::string stiffness = "EI_Nm2 = { distribution = 'lognormal', mean = 6e10, cov = 0.1 }\n";
  const std::string text = GENERATE_COPY(
      beam_keys + stiffness + "[sampling]\nsamples = 20\n[output]\neffects = 'all'\n",
      beam_keys + stiffness + "[sampling]\nmethod = 'monte_carlo'\nsamples = 20\nprecision = 0.3\n",
      beam_keys + stiffness + "[sampling]\nmethod = 'subset'\n[limits]\nacceleration_ms2 = 10\n",
      span_keys + "[sampling]\nfile = 'masses.csv'\n",
      plate_keys + mass +
          "[sampling]\nsamples = 3\n[analysis]\nmodes = 4\nrefine_speeds = false\n");
  CAPTURE(text);
  Scratch scratch;
  scratch.write("masses.csv", "mass_kg_per_m\n19000\n20000\n21000\n22000\n");
  const auto file =
      scratch.write("deck.toml",
                    "traffic = { trains = ['HSLM-A1', 'ICE3'], speeds_kmh = [250, 260, 270] }\n"
                    "[bridge]\ndamping_percent = 1\n" +
                        text);
  const Finished program = run_command({own_executable().replace_filename("viaduct"), "run", file,
                                        "--workers=2", "--out", scratch.path() / "mpi"});
  CAPTURE(program.output);
  REQUIRE(program.status == 0);

  const HeldFiles files = StudiedBridge(read_bridge_case(file), {.threads = 3}).files();

  int compared = 0;
  for (const std::filesystem::path& table :
       std::filesystem::directory_iterator(scratch.path() / "mpi")) {
    if (table.extension() != ".csv") continue;
    CAPTURE(table);
    CHECK((read_whole(table) == files.at(table.filename())));
    ++compared;
  }
  CHECK(compared >= 6);
}
