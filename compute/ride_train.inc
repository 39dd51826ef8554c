// A train's way to the deck, over it and away. It follows vehicle_kernel.inc.
//
// Each vehicle approaches alone, until its arrival. It then steps with the deck and the other
// vehicles near that, and from its departure on it is alone again.

#define EACH_VEHICLE(s, vehicle) \
  for (Vehicle vehicle = {0, 0}; vehicle.number < (s)->plan.vehicles; vehicle = behind(s, vehicle))

// How far an axle is beyond the deck's start.
ROUTINE float distance_of(const Scene* s, int axle, int row) {
  return (float)row * s->step - s->shared[s->plan.positions + axle];
}

// The last row before an axle passes the start of this piece of the deck.
ROUTINE int row_at(const Scene* s, int axle, int piece) {
  const float travel = s->shared[s->plan.positions + axle] + s->shared[s->plan.breaks + piece];
  return (int)floor(travel * s->per_step);
}

// A vehicle is off the deck before its arrival and from its departure on, even with rounding.
ROUTINE int arrival_of(const Scene* s, Vehicle vehicle) {
  return row_at(s, vehicle.first_axle, 0) - 1;
}

ROUTINE int departure_of(const Scene* s, Vehicle vehicle) {
  return row_at(s, behind(s, vehicle).first_axle - 1, s->plan.pieces) + 2;
}

ROUTINE void shorten_step(const Scene* s, int axle, int row, Real share) {
  Point p = fetch_point(s, axle, row);
  p.w = subtract_product(share, p.v - p.w, p.v);
  put_point(s, axle, row, p);
}

// The far part of the approach has only to settle the bodies, which longer steps do as well, if the
// track has no layer. They end at this row, and the motion is then restated for the true step.
#define NEAR_APPROACH (-256)

ROUTINE void settle(Scene* s, Vehicle vehicle, int first_row, int stride) {
  Scene coarse = *s;
  coarse.step = s->step * (float)stride;
  coarse.time_step = s->time_step * splat((float)stride);
  const Real share = splat(stride == 2 ? 0.5F : 0.25F);
  coarse.first_row = s->first_row * share;
  run_alone(&coarse, vehicle, first_row / stride, NEAR_APPROACH / stride);

  const Moment now = moment_at(s, NEAR_APPROACH);
  for (int axle = vehicle.first_axle; axle < behind(s, vehicle).first_axle; ++axle) {
    shorten_step(s, axle, ABOVE, share);
    shorten_step(s, axle, BODY_END, share);
    Real acceleration;
    const Real rate = descent(now, spot_under(s, axle, NEAR_APPROACH), &acceleration);
    const Real later = splat(0.5F) * (coarse.time_step - s->time_step);
    put(state_of(s, axle), LEVEL, add_product(rate, later, fetch(state_of(s, axle), LEVEL)));
  }
}

ROUTINE void start_vehicle(const Scene* s, Vehicle vehicle) {
  const Real per_row = s->speed * splat(s->per_step);
  const Real mass = numbers_of(s, vehicle.number).of[WHEELSET_MASS] * per_row * per_row;
  for (int axle = vehicle.first_axle; axle < behind(s, vehicle).first_axle; ++axle) {
    GLOBAL float* state = state_of(s, axle);
    ROLLED for (int row = 0; row < UNDER; ++row) put(state, row, splat(0.0F));
    if (s->plan.has_layer != 0) continue;
    put(state, WHEEL_MASS, mass);
    put(state, WHEEL_RELAXATION, axle_number(s, axle, RELAXATION));
    put(state, WHEEL_PER_LOST_LOAD, axle_number(s, axle, PER_LOST_LOAD));
  }
}

// Takes a vehicle from rest to the row `to`. On an even track nothing moves it.
ROUTINE void approach(Scene* s, Vehicle vehicle, int stride, int first_row, int to) {
  start_vehicle(s, vehicle);
  if (s->plan.cells == 0) return;
  if (stride > 1 && first_row < NEAR_APPROACH) {
    settle(s, vehicle, first_row, stride);
    first_row = NEAR_APPROACH;
  }
  run_alone(s, vehicle, first_row, to);
}

ROUTINE void depart(Scene* s, Vehicle vehicle, int last_row) {
  run_alone(s, vehicle, departure_of(s, vehicle), last_row + 1);
}

// The vehicles between their arrival and their departure, and the rows in which that next changes.
typedef struct {
  Vehicle first, coming;  // `coming` is not yet among them
  int departure, arrival;
} Near;

#define NEVER 0x7fffffff

ROUTINE void find_near(const Scene* s, Near* near, int row) {
  while (row >= near->arrival) {
    near->coming = behind(s, near->coming);
    near->arrival = near->coming.number < s->plan.vehicles ? arrival_of(s, near->coming) : NEVER;
  }
  while (row >= near->departure) {
    near->first = behind(s, near->first);
    near->departure = near->first.number < s->plan.vehicles ? departure_of(s, near->first) : NEVER;
  }
}

APART void step_near_vehicles(Scene* s, const Near* near, int row) {
  const Moment now = moment_at(s, row);
  for (Vehicle vehicle = near->first; vehicle.number < near->coming.number;) {
    vehicle = step_vehicle(s, vehicle, row, now);
  }
}
