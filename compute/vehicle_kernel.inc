// Vehicles on their suspension, in the language that C++, CUDA and OpenCL C share.
//
// The includer defines what oscillators.inc needs, less MODES; and STRIDE, the distance between two
// rows of a lane's values, with `fetch` and `put`, which reach them.
//
// Masses advance by Zhai's explicit method, which is of second order also with dampers
// (docs/method.md). Movements count from the position at rest.

// A point of a mass: its place, its speed over the last step, and its speed now.
typedef struct {
  Real x, w, v;
} Point;

// The profile under a wheel: the slopes of three cells, and how far into the first it has come.
typedef struct {
  Real slopes[3];
  float t;
} Spot;

// All that an axle's step reads. It is fetched together, so that a GPU waits for it only once.
typedef struct {
  int number;
  Point above;  // the bogie over this axle, or the sprung mass
  Point rail;   // if the track has a layer
  Real level;   // of the profile, half a step ago
  Spot spot;
  Real per_lost_load;
  bool on_deck;
  Real sinking, rate, acceleration;  // of the deck under it
} Axle;

// What the wheels run on. Where these are constants, their tests cost nothing.
typedef struct {
  bool uneven, layer;
  bool near;  // whether a wheel may be on the deck
} Way;

// Where a vehicle is in its train.
typedef struct {
  int number, first_axle;
} Vehicle;

// A vehicle's rows of its sample.
typedef struct {
  Real of[VEHICLE_ROWS];
} Numbers;

// What one crossing reads and writes.
typedef struct {
  RidePlan plan;
  GLOBAL const float* shared;
  GLOBAL const float* samples;
  GLOBAL const float* profiles;
  GLOBAL float* states;
  unsigned sample, profile, state;  // its own in those; a GPU adds offsets faster than addresses
  float step, per_step;
  Real speed, time_step, first_row, last_row;
  Real bed_stiffness, bed_damping;
  Real body_acceleration, unloading;  // the peaks so far
  int first_on, last_on;              // the axles on the deck, without the last
} Scene;

// What all wheels share in one step.
typedef struct {
  Real rate, change;  // turn a slope into a speed, and its change per cell into an acceleration
  Real counts;        // 1 while peaks count, else 0
} Moment;

ROUTINE GLOBAL float* state_of(const Scene* s, int axle) {
  return s->states + (s->state + axle * (UNDER + s->plan.modes) * STRIDE);
}

ROUTINE GLOBAL const float* sample_from(const Scene* s, int row) {
  return s->samples + (s->sample + row * STRIDE);
}

ROUTINE void start_scene(Scene* s) {
  s->bed_stiffness = fetch(sample_from(s, 0), BED_STIFFNESS);
  s->bed_damping = fetch(sample_from(s, 0), BED_DAMPING);
  s->body_acceleration = s->unloading = splat(0.0F);
  s->first_on = s->last_on = 0;
}

ROUTINE Real axle_number(const Scene* s, int axle, int row) {
  return fetch(sample_from(s, BRIDGE_ROWS + axle * AXLE_ROWS), row);
}

ROUTINE Numbers numbers_of(const Scene* s, int vehicle) {
  GLOBAL const float* rows =
      sample_from(s, BRIDGE_ROWS + s->plan.axles * AXLE_ROWS + vehicle * VEHICLE_ROWS);
  Numbers n;
  FULLY_UNROLLED for (int row = 0; row < VEHICLE_ROWS; ++row) n.of[row] = fetch(rows, row);
  return n;
}

ROUTINE Point still() {
  const Point p = {splat(0.0F), splat(0.0F), splat(0.0F)};
  return p;
}

ROUTINE Point fetch_point(const Scene* s, int axle, int row) {
  GLOBAL const float* from = state_of(s, axle);
  const Point p = {fetch(from, row), fetch(from, row + 1), fetch(from, row + 2)};
  return p;
}

ROUTINE void put_point(const Scene* s, int axle, int row, Point p) {
  GLOBAL float* to = state_of(s, axle);
  put(to, row, p.x);
  put(to, row + 1, p.w);
  put(to, row + 2, p.v);
}

ROUTINE Spot spot_under(const Scene* s, int axle, int row) {
  const float first = s->plan.entry_cell + (float)row * s->step * s->plan.cells_per_metre;
  const float cell = first - s->shared[s->plan.cells_behind + axle];
  const float whole = floor(cell);
  GLOBAL const float* slopes =
      s->profiles + (s->profile + ((int)whole & (s->plan.cells - 1)) * STRIDE);
  const Spot spot = {{fetch(slopes, 0), fetch(slopes, 1), fetch(slopes, 2)}, cell - whole};
  return spot;
}

ROUTINE Axle fetch_axle(const Scene* s, int number, int row, Way way) {
  const Spot even = {{splat(0.0F), splat(0.0F), splat(0.0F)}, 0.0F};
  GLOBAL const float* state = state_of(s, number);
  Axle axle;
  axle.number = number;
  axle.above = fetch_point(s, number, ABOVE);
  axle.rail = way.layer ? fetch_point(s, number, RAIL) : still();
  axle.level = fetch(state, LEVEL);
  axle.spot = way.uneven ? spot_under(s, number, row) : even;
  axle.per_lost_load = axle_number(s, number, PER_LOST_LOAD);
  axle.on_deck = way.near && number >= s->first_on && number < s->last_on;
  axle.sinking = axle.on_deck ? fetch(state, DECK_SINKING) : splat(0.0F);
  axle.rate = axle.on_deck ? fetch(state, DECK_RATE) : splat(0.0F);
  axle.acceleration = axle.on_deck ? fetch(state, DECK_ACCELERATION) : splat(0.0F);
  return axle;
}

ROUTINE void put_axle(const Scene* s, const Axle* axle, Way way) {
  put_point(s, axle->number, ABOVE, axle->above);
  if (way.layer) put_point(s, axle->number, RAIL, axle->rail);
  put(state_of(s, axle->number), LEVEL, axle->level);
}

ROUTINE Real counts_at(const Scene* s, int row) {
  return where_above(splat((float)row), s->last_row, splat(0.0F), splat(row < 0 ? 0.0F : 1.0F));
}

// Until its first row a lane feels no profile, and so stays at rest whatever its neighbours do.
ROUTINE Moment moment_at(const Scene* s, int row) {
  Moment now;
  const Real speed = where_above(s->first_row, splat((float)row), splat(0.0F), s->speed);
  now.rate = speed * splat(s->plan.cells_per_metre < 0 ? -1.0F : 1.0F);
  now.change = now.rate * speed * splat(s->plan.cells_per_metre);
  now.counts = counts_at(s, row);
  return now;
}

ROUTINE void move(const Scene* s, Point* p, Real acceleration) {
  p->w = add_product(acceleration, s->time_step, p->w);
  p->x = add_product(p->w, s->time_step, p->x);
  p->v = add_product(acceleration, splat(0.5F) * s->time_step, p->w);
}

// With which a spring and its damper push their two ends apart.
ROUTINE Real thrust(Real stiffness, Real damping, Point upper, Real x, Real v) {
  return add_product(stiffness, upper.x - x, damping * (upper.v - v));
}

// How fast the profile takes a wheel down, and how that speed changes.
ROUTINE Real descent(Moment now, Spot spot, Real* acceleration) {
  const Real t = splat(spot.t);
  const Real rise = spot.slopes[1] - spot.slopes[0];
  const Real change = add_product(t, spot.slopes[2] - spot.slopes[1] - rise, rise);
  *acceleration = now.change * change;
  return now.rate * add_product(splat(0.5F), add_product(t, change + rise, rise), spot.slopes[0]);
}

// Leads a wheel along the rail, and gives the thrust of the spring above it.
ROUTINE Real roll(Scene* s, const Numbers* n, Moment now, Axle* axle, Way way) {
  Real x = splat(0.0F);
  Real v = splat(0.0F);
  Real a = splat(0.0F);
  if (way.uneven) {
    v = descent(now, axle->spot, &a);
    x = add_product(v, splat(0.5F) * s->time_step, axle->level);
    axle->level = add_product(v, s->time_step, axle->level);
  }
  if (way.layer) {
    x = x + axle->rail.x;
    v = v + axle->rail.v;
  } else if (axle->on_deck) {
    x = x + axle->sinking;
    v = v + axle->rate;
    a = a + axle->acceleration;
  }
  const Real spring = thrust(n->of[PRIMARY_STIFFNESS], n->of[PRIMARY_DAMPING], axle->above, x, v);
  Real contact = subtract_product(n->of[WHEELSET_MASS], a, spring);
  if (way.layer) {
    const Real bed =
        thrust(s->bed_stiffness, s->bed_damping, axle->rail, axle->sinking, axle->rate);
    const Real falling = (contact - bed) * n->of[PER_MOVING_MASS];
    move(s, &axle->rail, falling);
    contact = subtract_product(n->of[WHEELSET_MASS], falling, contact);
    if (axle->on_deck) put(state_of(s, axle->number), DECK_FORCE, bed);
  } else if (axle->on_deck) {
    // The deck's own acceleration is still to be found, and the wheel's unloading with it.
    put(state_of(s, axle->number), DECK_FORCE, contact);
    return spring;
  }
  s->unloading = larger(s->unloading, contact * (axle->per_lost_load * now.counts));
  return spring;
}

ROUTINE Real secondary_thrust(const Numbers* n, Point end, const Axle* axles) {
  const Real x = subtract_product(splat(0.5F), axles[0].above.x + axles[1].above.x, end.x);
  const Real v = subtract_product(splat(0.5F), axles[0].above.v + axles[1].above.v, end.v);
  return add_product(n->of[SECONDARY_STIFFNESS], x, n->of[SECONDARY_DAMPING] * v);
}

// Moves the ends of a body or a bogie under these forces. Gives the larger acceleration.
ROUTINE Real move_ends(const Scene* s, Real near, Real far, Point* front, Real on_front,
                       Point* rear, Real on_rear) {
  const Real of_front = add_product(near, on_front, far * on_rear);
  const Real of_rear = add_product(near, on_rear, far * on_front);
  move(s, front, of_front);
  move(s, rear, of_rear);
  return larger(magnitude(of_front), magnitude(of_rear));
}

ROUTINE void move_bogie(Scene* s, const Numbers* n, Moment now, Axle* axles, Real from_bodies,
                        Way way) {
  const Real on_front = subtract_product(splat(0.5F), from_bodies, roll(s, n, now, &axles[0], way));
  const Real on_rear = subtract_product(splat(0.5F), from_bodies, roll(s, n, now, &axles[1], way));
  move_ends(s, n->of[BOGIE_NEAR], n->of[BOGIE_FAR], &axles[0].above, on_front, &axles[1].above,
            on_rear);
}

ROUTINE void move_body(Scene* s, const Numbers* n, Moment now, Point* ends, Real under_front,
                       Real under_rear) {
  const Real most =
      move_ends(s, n->of[BODY_NEAR], n->of[BODY_FAR], &ends[0], under_front, &ends[1], under_rear);
  s->body_acceleration = larger(s->body_acceleration, most * now.counts);
}

ROUTINE int coaches_of(const Scene* s, Vehicle vehicle) {
  return (int)s->shared[s->plan.coaches + vehicle.number];
}

ROUTINE Vehicle behind(const Scene* s, Vehicle vehicle) {
  const int coaches = coaches_of(s, vehicle);
  const Vehicle next = {vehicle.number + 1,
                        vehicle.first_axle + (coaches == 0 ? 1 : 2 * coaches + 2)};
  return next;
}

// One step of any vehicle. Gives the one behind it.
ROUTINE Vehicle step_vehicle(Scene* s, Vehicle vehicle, int row, Moment now) {
  const Way way = {s->plan.cells > 0, s->plan.has_layer != 0, true};
  const int coaches = coaches_of(s, vehicle);
  const Numbers n = numbers_of(s, vehicle.number);
  if (coaches == 0) {
    Axle axle = fetch_axle(s, vehicle.first_axle, row, way);
    const Real falling = n.of[BODY_NEAR] * roll(s, &n, now, &axle, way);
    move(s, &axle.above, falling);
    s->body_acceleration = larger(s->body_acceleration, magnitude(falling) * now.counts);
    put_axle(s, &axle, way);
    const Vehicle next = {vehicle.number + 1, vehicle.first_axle + 1};
    return next;
  }
  Point ends[2] = {still(), still()};
  Real under_front = splat(0.0F);
  int number = vehicle.first_axle;
  ROLLED for (int bogie = 0; bogie <= coaches; ++bogie, number += 2) {
    Axle axles[2] = {fetch_axle(s, number, row, way), fetch_axle(s, number + 1, row, way)};
    Real from_bodies = splat(0.0F);
    if (bogie > 0) {  // it carries the rear of the body ahead, which can now move
      from_bodies = secondary_thrust(&n, ends[1], axles);
      move_body(s, &n, now, ends, under_front, from_bodies);
      put_point(s, number - 1, BODY_END, ends[0]);
      put_point(s, number, BODY_END, ends[1]);
    }
    if (bogie < coaches) {
      ends[0] = fetch_point(s, number + 1, BODY_END);
      ends[1] = fetch_point(s, number + 2, BODY_END);
      under_front = secondary_thrust(&n, ends[0], axles);
      from_bodies = from_bodies + under_front;
    }
    move_bogie(s, &n, now, axles, from_bodies, way);
    put_axle(s, &axles[0], way);
    put_axle(s, &axles[1], way);
  }
  const Vehicle next = {vehicle.number + 1, number};
  return next;
}

// The same for a car that is off the deck, through many steps, with its state in registers.
ROUTINE void run_car(Scene* s, Vehicle car, int from, int to, bool uneven, bool layer) {
  const Way way = {uneven, layer, false};
  const Numbers n = numbers_of(s, car.number);
  Point ends[2] = {fetch_point(s, car.first_axle + 1, BODY_END),
                   fetch_point(s, car.first_axle + 2, BODY_END)};
  Axle axles[4];
  FULLY_UNROLLED for (int i = 0; i < 4; ++i) {
    axles[i] = fetch_axle(s, car.first_axle + i, from, way);
  }
  for (int row = from; row < to; ++row) {
    const Moment now = moment_at(s, row);
    FULLY_UNROLLED for (int i = 0; uneven && i < 4; ++i) {
      axles[i].spot = spot_under(s, car.first_axle + i, row);
    }
    const Real under_front = secondary_thrust(&n, ends[0], axles);
    const Real under_rear = secondary_thrust(&n, ends[1], axles + 2);
    move_body(s, &n, now, ends, under_front, under_rear);
    move_bogie(s, &n, now, axles, under_front, way);
    move_bogie(s, &n, now, axles + 2, under_rear, way);
  }
  FULLY_UNROLLED for (int i = 0; i < 4; ++i) put_axle(s, &axles[i], way);
  put_point(s, car.first_axle + 1, BODY_END, ends[0]);
  put_point(s, car.first_axle + 2, BODY_END, ends[1]);
}

// Off the deck a vehicle feels no other, and so takes all its steps at a time.
APART void run_alone(Scene* scene, Vehicle vehicle, int from, int to) {
  Scene s = *scene;
  s.first_on = s.last_on = 0;
  const bool layer = s.plan.has_layer != 0;
  if (coaches_of(&s, vehicle) != 1) {
    for (int row = from; row < to; ++row) step_vehicle(&s, vehicle, row, moment_at(&s, row));
  } else if (s.plan.cells > 0) {
    layer ? run_car(&s, vehicle, from, to, true, true)
          : run_car(&s, vehicle, from, to, true, false);
  } else {
    layer ? run_car(&s, vehicle, from, to, false, true)
          : run_car(&s, vehicle, from, to, false, false);
  }
  scene->body_acceleration = s.body_acceleration;
  scene->unloading = s.unloading;
}
