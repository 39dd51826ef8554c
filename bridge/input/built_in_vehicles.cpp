// The trains of vehicles that are built in.
#include "bridge/input/vehicle_table.hpp"
#include "texts/ice3_vehicles.hpp"
#include "texts/manchester_vehicle.hpp"

namespace viaduct::bridge {

const std::array<VehicleFile, 2> built_in_vehicles{{
    {"ICE3-vehicles", ice3_vehicles},
    {"Manchester", manchester_vehicle},
}};

}  // namespace viaduct::bridge
