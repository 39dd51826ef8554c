// One set of tests that every device must pass.
#include <catch2/catch.hpp>

#include <future>
#include <random>

#include "tests/support/cases.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

Peaks simulate_on_device(const Study& study) {
  return simulate(study, std::bind_front(&Device::sweep, &test_device()));
}

/// Equal to the bit where both fuse their multiply-adds, which an old processor does not.
void check_same(const std::vector<float>& device, const std::vector<float>& host) {
  if (host_vector_instructions().starts_with("AVX")) CHECK(device == host);
  CHECK_THAT(device, Catch::Matchers::Approx(host).epsilon(1e-3));
}

/// A steady load with noise. Each corner has a force of its own.
std::shared_ptr<ForceTable> noisy_forces(int width, const std::vector<int>& corner_rows) {
  std::minstd_rand random(width);
  ForceTable table{corner_rows.back() + 2, static_cast<int>(corner_rows.size()), {}};
  const auto add = [&](int count, float least, float most) {
    std::uniform_real_distribution<float> draw(least, most);
    for (int i = 0; i < count; ++i) table.values.push_back(draw(random));
  };
  add((table.steps - 1) * width, -0.5F, 1);
  table.values.resize(table.values.size() + width);
  for (const int row : corner_rows) {
    table.values.push_back(static_cast<float>(row));
    add(1, 0, 1);
    add(width, -1.5F, 1.5F);
  }
  return std::make_shared<ForceTable>(table);
}

/// Its shapes are waves, which turn by up to so many radians from point to point. The first run
/// has corners at no, few and many steps from each other. The second is over before its peaks.
Sweep wavy_sweep(int width, int points, float turn) {
  const auto share = [&](int mode) { return static_cast<float>(mode) / static_cast<float>(width); };
  Sweep sweep;
  for (int m = 0; m < width; ++m) {
    sweep.frequency_ratios.push_back(1 + 5 * share(m));
    sweep.extra_damping.push_back(0.01F * share(m));
  }
  std::vector<float> shapes;
  for (int p = 0; p < points; ++p) {
    const float height = p == 5 ? 1 : 0.85F;  // which no coarse point shows
    const float phase = turn * static_cast<float>(p);
    for (int m = 0; m < width; ++m)
      shapes.push_back(height * std::sin(phase * share(m + 1) + 99 * share(m) + 1));
  }
  sweep.set_shapes(shapes);
  for (float lane = 0; sweep.phase_steps.size() < 19; ++lane) {
    sweep.phase_steps.push_back(0.1F - 0.003F * lane);
    sweep.damping_ratios.push_back(0.002F * lane);
  }
  sweep.runs = {{noisy_forces(width, {1, 1, 2, 34, 71, 150}), 0, 19},
                {noisy_forces(width, {3}), 14, 5}};
  return sweep;
}

}  // namespace

TEST_CASE("a device's sweep gives a reference row", "[device]") {
  const Peaks peaks = simulate_on_device(crossing_study({20}, 3, {5, 10, 15}, "AVE", 300));
  CHECK(peaks.displacements[0] == Approx(0.0146556).epsilon(0.002));
  CHECK(peaks.accelerations[0] == Approx(8.76330).epsilon(0.01));
}

TEST_CASE("a device's sweep agrees with the host's", "[device]") {
  Study study = random_study(3);
  SECTION("over several groups of threads, the last one ragged") { study.samples = 150; }
  SECTION("with one mode") { study.analysis.modes = 1; }
  SECTION("on springs") { study.mean.set(Property::support_stiffness, 4e9); }
  SECTION("with many modes, padded") {
    set_spans(study, std::vector(12, 25.0));
    study.analysis.modes = 35;
    study.speeds_kmh = {400};
  }
  const Peaks host = simulate(study);
  const Peaks device = simulate_on_device(study);
  check_same(device.displacements, host.displacements);
  check_same(device.accelerations, host.accelerations);
}

TEST_CASE("a device's search finds the host's peaks at every width", "[device]") {
  const int width = GENERATE(from_range(kernel_widths));
  // With many points a team of threads takes several rounds, of all points or of the coarse ones.
  const int points = GENERATE_COPY(1, 9 * width + 14);
  const float turn = GENERATE(2.0F, 0.3F, 0.02F);
  const Sweep sweep = wavy_sweep(width, points, turn);
  std::vector<float> host(2 * sweep.crossings());
  std::vector<float> device(host.size());
  host_sweep(sweep, host);
  test_device().sweep(sweep, device);
  CAPTURE(width, points, turn);
  check_same(device, host);
}

TEST_CASE("a device gives each mode its own damping", "[device]") {
  const Study study = random_study(3);
  const auto with_extra = [&](const Sweeper& sweeper, float on_all, float on_each) {
    return simulate(study,
                    [&](Sweep sweep, std::span<float> peaks) {
                      for (float& ratio : sweep.damping_ratios) ratio += on_all;
                      sweep.extra_damping = {on_each, on_each, on_each};
                      sweeper(sweep, peaks);
                    })
        .accelerations;
  };
  const auto on_device = [](const Sweep& sweep, std::span<float> peaks) {
    test_device().sweep(sweep, peaks);
  };
  CHECK_THAT(with_extra(on_device, 0, 0.02F),
             Catch::Matchers::Approx(with_extra(host_sweep, 0.02F, 0)).epsilon(1e-4));
}

TEST_CASE("a device's ride agrees with the host's", "[device]") {
  const std::string train =
      "traffic.trains=['Manchester', {vehicles=["
      "{type='sprung_mass',mass_kg={distribution='normal',mean=9e3,cov=0.1},stiffness_N_per_m=1e6,"
      "damping_Ns_per_m=3e4},"
      "{type='articulated',position_m=5,coaches=2,bogie_centres_m=18,wheelbase_m=3,body_mass_kg="
      "3e4,body_pitch_inertia_kgm2=1e6,"
      "bogie_mass_kg=3e3,bogie_pitch_inertia_kgm2=2e3,wheelset_mass_kg=2e3,primary_stiffness_N_per_"
      "m=2e6,primary_damping_Ns_per_m=2e4,"
      "secondary_stiffness_N_per_m=4e5,secondary_damping_Ns_per_m=4e4}]}]";
  const std::string change = GENERATE("track={}", "track.layer=true", "track.irregularity=FRA6",
                                      "track={irregularity='german_low',layer=true}",
                                      "track.profile=p.csv", "analysis.modes=5");
  const BridgeCase input =
      case_of(span_keys,
              {train, change, "sampling.samples=35", "traffic.speeds_kmh=[300,400]",
               "traffic.both_directions=true", "output.effects=governing"},
              {{"p.csv", "x_m,level_mm\n-200,0\n3,5\n12,-5\n200,0"}});
  int batches = 0;
  const auto on_both = [&](const InteractionBatch& ride, std::span<float> peaks) {
    std::vector<float> device(peaks.size());
    test_device().ride(ride, device);
    host_ride(ride, peaks);
    check_same(device, {peaks.begin(), peaks.end()});
    std::ranges::fill(peaks, 0);  // or the direct method would repeat those where a wheel lifts
    ++batches;
  };
  peaks_of(input, {.ride = on_both});
  CHECK(batches > 0);
}

TEST_CASE("sweeps from several threads do not disturb each other", "[device]") {
  const Peaks alone = simulate_on_device(random_study(40));
  std::vector<std::future<Peaks>> others(3);
  for (auto& other : others)
    other = std::async(std::launch::async, simulate_on_device, random_study(40));
  for (auto& other : others) CHECK(other.get().accelerations == alone.accelerations);
}
