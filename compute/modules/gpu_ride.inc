// The ride with one lane to a thread, for CUDA and OpenCL. It follows the other kernels.

// As in ride.hpp.
ROUTINE size_t start_of(int column, int rows) {
  return (size_t)(column / TILE) * TILE * rows + column % TILE;
}

ROUTINE void lay_column(int sample, RidePlan plan, GLOBAL const float* shared, Phases phases,
                        GLOBAL float* profiles) {
  lay_profile(plan, shared, phases + (size_t)sample * plan.harmonics,
              profiles + start_of(sample, plan.cells + 2));
}

ROUTINE void ride_lane(int index, RidePlan plan, GLOBAL const float* shared,
                       GLOBAL const float* samples, GLOBAL const float* profiles,
                       GLOBAL const RideLane* lanes, GLOBAL float* states, GLOBAL float* peaks) {
  const RideLane lane = lanes[index];
  Scene s;
  s.plan = plan;
  s.shared = shared;
  s.sample = samples + start_of(lane.sample, plan.sample_rows);
  s.profile = profiles + (plan.harmonics == 0 ? 0 : start_of(lane.sample, plan.cells + 2));
  s.state = states + start_of(index, plan.state_rows);
  s.step = lane.step;
  s.per_step = lane.per_step;
  s.speed = lane.speed;
  s.time_step = lane.time_step;
  s.first_row = lane.first_row;
  s.last_row = lane.last_row;
  Real found[RIDE_PEAKS];
  ride_crossing(&s, lane.stride, (int)lane.first_row, (int)lane.last_row, 0, found);
  for (int i = 0; i < RIDE_PEAKS; ++i) peaks[(size_t)index * RIDE_PEAKS + i] = first_lane(found[i]);
}
