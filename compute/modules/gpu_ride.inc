// The ride for CUDA and OpenCL. It follows the other kernels.
//
// It runs the three stages of `ride_crossing` one after the other, each for all lanes. In the
// approach and the departure a thread has one vehicle, which stays in its registers. In between, a
// thread has a lane's deck and the vehicles near that.

typedef struct {
  RidePlan plan;
  GLOBAL const float* shared;
  GLOBAL const float* samples;
  GLOBAL const float* profiles;
  GLOBAL const RideLane* lanes;
  GLOBAL float* states;
  GLOBAL float* peaks;  // which start at 0
} Batch;

// As in ride.hpp.
ROUTINE unsigned start_of(unsigned column, int rows) {
  return column / TILE * TILE * rows + column % TILE;
}

ROUTINE void lay_column(int sample, RidePlan plan, GLOBAL const float* shared, Phases phases,
                        GLOBAL float* profiles) {
  lay_profile(plan, shared, phases + (size_t)sample * plan.harmonics,
              profiles + start_of(sample, plan.cells + 2));
}

ROUTINE Scene scene_of(Batch batch, int index) {
  const RideLane lane = batch.lanes[index];
  Scene s;
  s.plan = batch.plan;
  s.shared = batch.shared;
  s.samples = batch.samples;
  s.profiles = batch.profiles;
  s.states = batch.states;
  s.sample = start_of(lane.sample, s.plan.sample_rows);
  s.profile = s.plan.harmonics == 0 ? 0 : start_of(lane.sample, s.plan.cells + 2);
  s.state = start_of(index, s.plan.state_rows);
  s.step = lane.step;
  s.per_step = lane.per_step;
  s.speed = lane.speed;
  s.time_step = lane.time_step;
  s.first_row = lane.first_row;
  s.last_row = lane.last_row;
  start_scene(&s);
  return s;
}

ROUTINE void raise_vehicle_peaks(const Scene* s, GLOBAL float* peaks) {
  RAISE(GLOBAL, &peaks[BODY_ACCELERATION], s->body_acceleration);
  RAISE(GLOBAL, &peaks[UNLOADING], s->unloading);
}

ROUTINE void ride_vehicle(Batch batch, int index, int number, bool departs) {
  const RideLane lane = batch.lanes[index];
  Scene s = scene_of(batch, index);
  Vehicle vehicle = {0, 0};
  ROLLED while (vehicle.number < number) vehicle = behind(&s, vehicle);
  if (departs) {
    depart(&s, vehicle, (int)lane.last_row);
  } else {
    approach(&s, vehicle, lane.stride, (int)lane.first_row, arrival_of(&s, vehicle));
  }
  raise_vehicle_peaks(&s, batch.peaks + (size_t)index * RIDE_PEAKS);
}

ROUTINE void ride_deck(Batch batch, int index) {
  Scene s = scene_of(batch, index);
  Real found[RIDE_PEAKS];
  carry_train(&s, (int)batch.lanes[index].last_row, found);
  GLOBAL float* peaks = batch.peaks + (size_t)index * RIDE_PEAKS;
  peaks[DISPLACEMENT] = first_lane(found[DISPLACEMENT]);
  peaks[ACCELERATION] = first_lane(found[ACCELERATION]);
  raise_vehicle_peaks(&s, peaks);
}
