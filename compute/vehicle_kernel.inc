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

typedef struct {
  Point above;  // the bogie over this axle, or the sprung mass
  Point rail;   // if the track has a layer
  Real level;   // of the profile, half a step ago
} Axle;

// A vehicle's rows of its sample.
typedef struct {
  Real of[VEHICLE_ROWS];
} Numbers;

// What one crossing reads and writes.
typedef struct {
  RidePlan plan;
  GLOBAL const float* shared;
  GLOBAL const float* sample;
  GLOBAL const float* profile;
  GLOBAL float* state;
  float step, per_step;
  Real speed, time_step, first_row, last_row;
  Real bed_stiffness, bed_damping;
  Real body_acceleration, unloading;  // the peaks so far
  int first_on, last_on;              // the axles on the deck, without the last
} Scene;

// What all wheels share in one step.
typedef struct {
  float cell;         // of the first axle
  Real rate, change;  // turn a slope into a speed, and its change per cell into an acceleration
  Real counts;        // 1 while peaks count, else 0
} Moment;

ROUTINE GLOBAL float* state_of(const Scene* s, int axle) {
  return s->state + axle * (UNDER + s->plan.modes) * STRIDE;
}

ROUTINE Real axle_number(const Scene* s, int axle, int row) {
  return fetch(s->sample, BRIDGE_ROWS + axle * AXLE_ROWS + row);
}

ROUTINE Real vehicle_number(const Scene* s, int vehicle, int row) {
  return fetch(s->sample, BRIDGE_ROWS + s->plan.axles * AXLE_ROWS + vehicle * VEHICLE_ROWS + row);
}

ROUTINE Numbers numbers_of(const Scene* s, int vehicle) {
  Numbers n;
  FULLY_UNROLLED for (int row = 0; row < VEHICLE_ROWS; ++row) {
    n.of[row] = vehicle_number(s, vehicle, row);
  }
  return n;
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

ROUTINE Axle fetch_axle(const Scene* s, int number, bool layer) {
  const Point still = {splat(0.0F), splat(0.0F), splat(0.0F)};
  const Axle axle = {fetch_point(s, number, ABOVE), layer ? fetch_point(s, number, RAIL) : still,
                     fetch(state_of(s, number), LEVEL)};
  return axle;
}

ROUTINE void put_axle(const Scene* s, int number, const Axle* axle, bool layer) {
  put_point(s, number, ABOVE, axle->above);
  if (layer) put_point(s, number, RAIL, axle->rail);
  put(state_of(s, number), LEVEL, axle->level);
}

ROUTINE Real counts_at(const Scene* s, int row) {
  return where_above(splat((float)row), s->last_row, splat(0.0F), splat(row < 0 ? 0.0F : 1.0F));
}

// Until its first row a lane feels no profile, and so stays at rest whatever its neighbours do.
ROUTINE Moment moment_at(const Scene* s, int row) {
  Moment now;
  const Real speed = where_above(s->first_row, splat((float)row), splat(0.0F), s->speed);
  now.cell = s->plan.entry_cell + (float)row * s->step * s->plan.cells_per_metre;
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
ROUTINE Real descent(const Scene* s, Moment now, int axle, Real* acceleration) {
  const float cell = now.cell - s->shared[s->plan.cells_behind + axle];
  const float whole = floor(cell);
  GLOBAL const float* slopes = s->profile + ((int)whole & (s->plan.cells - 1)) * STRIDE;
  const Real t = splat(cell - whole);
  const Real rise = fetch(slopes, 1) - fetch(slopes, 0);
  const Real change = add_product(t, fetch(slopes, 2) - fetch(slopes, 1) - rise, rise);
  *acceleration = now.change * change;
  return now.rate * add_product(splat(0.5F), add_product(t, change + rise, rise), fetch(slopes, 0));
}

// Leads a wheel along the rail, and gives the thrust of the spring above it. Only a wheel that is
// `near` the deck can be on it.
ROUTINE Real roll(Scene* s, const Numbers* n, Moment now, int number, Axle* axle, bool layer,
                  bool near) {
  Real x = splat(0.0F);
  Real v = splat(0.0F);
  Real a = splat(0.0F);
  if (s->plan.cells > 0) {
    v = descent(s, now, number, &a);
    x = add_product(v, splat(0.5F) * s->time_step, axle->level);
    axle->level = add_product(v, s->time_step, axle->level);
  }
  GLOBAL float* state = state_of(s, number);
  const bool on_deck = near && number >= s->first_on && number < s->last_on;
  const Real sinking = on_deck ? fetch(state, DECK_SINKING) : splat(0.0F);
  const Real rate = on_deck ? fetch(state, DECK_RATE) : splat(0.0F);
  if (layer) {
    x = x + axle->rail.x;
    v = v + axle->rail.v;
  } else if (on_deck) {
    x = x + sinking;
    v = v + rate;
    a = a + fetch(state, DECK_ACCELERATION);
  }
  const Real spring = thrust(n->of[PRIMARY_STIFFNESS], n->of[PRIMARY_DAMPING], axle->above, x, v);
  Real contact = subtract_product(n->of[WHEELSET_MASS], a, spring);
  if (layer) {
    const Real bed = thrust(s->bed_stiffness, s->bed_damping, axle->rail, sinking, rate);
    const Real falling = (contact - bed) * n->of[PER_MOVING_MASS];
    move(s, &axle->rail, falling);
    contact = subtract_product(n->of[WHEELSET_MASS], falling, contact);
    if (on_deck) put(state, DECK_FORCE, bed);
  } else if (on_deck) {
    // The deck's own acceleration is still to be found, and the wheel's unloading with it.
    put(state, DECK_FORCE, contact);
    return spring;
  }
  s->unloading =
      larger(s->unloading, contact * (axle_number(s, number, PER_LOST_LOAD) * now.counts));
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

ROUTINE void move_bogie(Scene* s, const Numbers* n, Moment now, int number, Axle* axles,
                        Real from_bodies, bool layer, bool near) {
  const Real on_front =
      subtract_product(splat(0.5F), from_bodies, roll(s, n, now, number, &axles[0], layer, near));
  const Real on_rear = subtract_product(splat(0.5F), from_bodies,
                                        roll(s, n, now, number + 1, &axles[1], layer, near));
  move_ends(s, n->of[BOGIE_NEAR], n->of[BOGIE_FAR], &axles[0].above, on_front, &axles[1].above,
            on_rear);
}

ROUTINE void move_body(Scene* s, const Numbers* n, Moment now, Point* ends, Real under_front,
                       Real under_rear) {
  const Real most =
      move_ends(s, n->of[BODY_NEAR], n->of[BODY_FAR], &ends[0], under_front, &ends[1], under_rear);
  s->body_acceleration = larger(s->body_acceleration, most * now.counts);
}

// One step of any vehicle, whose first axle has this number.
ROUTINE void step_vehicle(Scene* s, int vehicle, int number, Moment now) {
  const bool layer = s->plan.has_layer != 0;
  const int coaches = (int)s->shared[s->plan.coaches + vehicle];
  const Numbers n = numbers_of(s, vehicle);
  Axle axles[4];
  axles[2] = fetch_axle(s, number, layer);
  if (coaches == 0) {
    const Real falling = n.of[BODY_NEAR] * roll(s, &n, now, number, &axles[2], layer, true);
    move(s, &axles[2].above, falling);
    s->body_acceleration = larger(s->body_acceleration, magnitude(falling) * now.counts);
    put_axle(s, number, &axles[2], layer);
    return;
  }
  axles[3] = fetch_axle(s, number + 1, layer);
  Real from_ahead = splat(0.0F);
  for (int bogie = 0; bogie <= coaches; ++bogie, number += 2) {
    Real from_bodies = from_ahead;
    axles[0] = axles[2];
    axles[1] = axles[3];
    if (bogie < coaches) {
      axles[2] = fetch_axle(s, number + 2, layer);
      axles[3] = fetch_axle(s, number + 3, layer);
      Point ends[2] = {fetch_point(s, number + 1, BODY_END), fetch_point(s, number + 2, BODY_END)};
      const Real under_front = secondary_thrust(&n, ends[0], axles);
      from_ahead = secondary_thrust(&n, ends[1], axles + 2);
      from_bodies = from_bodies + under_front;
      move_body(s, &n, now, ends, under_front, from_ahead);
      put_point(s, number + 1, BODY_END, ends[0]);
      put_point(s, number + 2, BODY_END, ends[1]);
    }
    move_bogie(s, &n, now, number, axles, from_bodies, layer, true);
    put_axle(s, number, &axles[0], layer);
    put_axle(s, number + 1, &axles[1], layer);
  }
}

// The same for a car that is off the deck, through many steps, with its state in registers.
ROUTINE void run_car(Scene* s, int vehicle, int number, int from, int to, bool layer) {
  const Numbers n = numbers_of(s, vehicle);
  Point ends[2] = {fetch_point(s, number + 1, BODY_END), fetch_point(s, number + 2, BODY_END)};
  Axle axles[4];
  FULLY_UNROLLED for (int i = 0; i < 4; ++i) axles[i] = fetch_axle(s, number + i, layer);
  for (int row = from; row < to; ++row) {
    const Moment now = moment_at(s, row);
    const Real under_front = secondary_thrust(&n, ends[0], axles);
    const Real under_rear = secondary_thrust(&n, ends[1], axles + 2);
    move_body(s, &n, now, ends, under_front, under_rear);
    move_bogie(s, &n, now, number, axles, under_front, layer, false);
    move_bogie(s, &n, now, number + 2, axles + 2, under_rear, layer, false);
  }
  FULLY_UNROLLED for (int i = 0; i < 4; ++i) put_axle(s, number + i, &axles[i], layer);
  put_point(s, number + 1, BODY_END, ends[0]);
  put_point(s, number + 2, BODY_END, ends[1]);
}

ROUTINE int axles_of(const Scene* s, int vehicle) {
  const int coaches = (int)s->shared[s->plan.coaches + vehicle];
  return coaches == 0 ? 1 : 2 * coaches + 2;
}

// How far an axle is beyond the deck's start.
ROUTINE float distance_of(const Scene* s, int axle, int row) {
  return (float)row * s->step - s->shared[s->plan.positions + axle];
}

// Some rows, and the vehicles that come near the deck in them.
typedef struct {
  int from, to;
  int first_near, last_near;  // without the last
  int first_axle;             // of the first
} Block;

// Takes the vehicles that do not come near the deck through the block, and notes those that do.
APART void run_far_vehicles(Scene* scene, Block* block) {
  Scene s = *scene;
  s.first_on = s.last_on = 0;
  const float start = s.shared[s.plan.breaks] - s.step;
  const float end = s.shared[s.plan.breaks + s.plan.pieces] + s.step;
  block->first_near = block->last_near = block->first_axle = 0;
  for (int vehicle = 0, number = 0; vehicle < s.plan.vehicles; ++vehicle) {
    const int axles = axles_of(&s, vehicle);
    const bool has_come = distance_of(&s, number, block->to) > start;
    if (has_come && distance_of(&s, number + axles - 1, block->from) < end) {
      if (block->last_near == 0) {
        block->first_near = vehicle;
        block->first_axle = number;
      }
      block->last_near = vehicle + 1;
    } else if (!has_come && s.plan.cells == 0) {
      break;  // nothing has moved it yet, or those behind it
    } else if (axles != 4) {
      for (int row = block->from; row < block->to; ++row) {
        step_vehicle(&s, vehicle, number, moment_at(&s, row));
      }
    } else if (s.plan.has_layer != 0) {
      run_car(&s, vehicle, number, block->from, block->to, true);
    } else {
      run_car(&s, vehicle, number, block->from, block->to, false);
    }
    number += axles;
  }
  scene->body_acceleration = s.body_acceleration;
  scene->unloading = s.unloading;
}

// The far part of the approach has only to settle the bodies, which longer steps do as well. They
// end at this row, and the motion is then restated for the true step.
#define NEAR_APPROACH (-256)

ROUTINE void approach(Scene* s, int first_row, int stride) {
  Scene coarse = *s;
  coarse.step = s->step * (float)stride;
  coarse.time_step = s->time_step * splat((float)stride);
  const Real share = splat(stride == 2 ? 0.5F : 0.25F);
  coarse.first_row = s->first_row * share;
  Block block = {first_row / stride, NEAR_APPROACH / stride, 0, 0, 0};
  run_far_vehicles(&coarse, &block);

  const Moment now = moment_at(s, NEAR_APPROACH);
  for (int axle = 0; axle < s->plan.axles; ++axle) {
    for (int row = ABOVE; row <= BODY_END; row += POINT_ROWS) {
      Point p = fetch_point(s, axle, row);
      p.w = subtract_product(share, p.v - p.w, p.v);
      put_point(s, axle, row, p);
    }
    Real acceleration;
    const Real rate = descent(s, now, axle, &acceleration);
    const Real later = splat(0.5F) * (coarse.time_step - s->time_step);
    put(state_of(s, axle), LEVEL, add_product(rate, later, fetch(state_of(s, axle), LEVEL)));
  }
}

APART void step_near_vehicles(Scene* s, const Block* block, int row) {
  const Moment now = moment_at(s, row);
  for (int vehicle = block->first_near, number = block->first_axle; vehicle < block->last_near;
       number += axles_of(s, vehicle++)) {
    step_vehicle(s, vehicle, number, now);
  }
}
