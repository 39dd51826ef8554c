// What a checkpoint holds by name.
#include "bridge/output/stored_names.hpp"

#include <catch2/catch.hpp>

#include "bridge/parallel/messages.hpp"
#include "protocol/link.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

TEST_CASE("stored quantities are found by name, whichever a version has") {
  std::stringstream bytes;
  cereal::BinaryOutputArchive{bytes}(std::uint32_t{3}, std::string("acceleration_ms2"), 2.5,
                                     std::string("of_a_later_version"), 7.0,
                                     std::string("displacement_m"), 0.01);
  ByQuantity<double> values;
  cereal::BinaryInputArchive{bytes}(values);
  CHECK(values[Quantity::acceleration] == 2.5);
  CHECK(values[Quantity::displacement] == 0.01);
  CHECK(values[Quantity::wheel_unloading] == 0);
}

TEST_CASE("effects and checks are stored by name") {
  std::stringstream bytes;
  cereal::BinaryOutputArchive{bytes}(Effect::twist, std::string("uplift"), std::string("unheard"));
  cereal::BinaryInputArchive archive(bytes);
  std::string name;
  Rule rule{};
  archive(name, rule);
  CHECK(name == "twist");
  CHECK(rule == Rule::uplift);
  CHECK_THROWS_WITH(archive(rule), Catch::Contains("unheard"));
}
