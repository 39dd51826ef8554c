// One crossing of a modal deck by vehicles, in the language that C++, CUDA and OpenCL C share.
// It follows ride_train.inc and peak_search.inc.
// The includer defines `first_lane`, which gives that one's float.
// Here their motion has its gain and is in metres, though time is still counted in steps.

// Few modes are padded with idle ones, which lets them stay in registers.
#define EACH_MODE(s) UNROLLED for (int m = 0; m < (MODES <= 3 ? MODES : (s)->plan.modes); ++m)
#define EACH_AXLE_ON_DECK(s) ROLLED for (int axle = (s)->first_on; axle < (s)->last_on; ++axle)

// Finds the axles on the deck. One within half a step of an end counts in part.
ROUTINE void find_axles(Scene* s, int row) {
  const float start = s->shared[s->plan.breaks] - 0.5F * s->step;
  const float end = s->shared[s->plan.breaks + s->plan.pieces] + 0.5F * s->step;
  while (s->last_on < s->plan.axles && distance_of(s, s->last_on, row) > start) ++s->last_on;
  while (s->first_on < s->last_on && distance_of(s, s->first_on, row) >= end) ++s->first_on;
}

// A place on the deck: the modes' cubics there, how far into them it lies, and the share of an axle
// there that counts.
typedef struct {
  GLOBAL const float* cubics;
  float t, share;
} Place;

ROUTINE Place place_at(const Scene* s, float distance) {
  GLOBAL const float* breaks = s->shared + s->plan.breaks;
  const int last = s->plan.pieces - 1;
  const float inside = fmin(distance - breaks[0], breaks[last + 1] - distance);
  const float x = fmin(fmax(distance, breaks[0]), breaks[last + 1]);
  int piece = (int)fmin((x - breaks[0]) * breaks[last + 2], (float)last);
  while (x < breaks[piece]) --piece;
  while (piece < last && x >= breaks[piece + 1]) ++piece;
  const Place place = {s->shared + s->plan.cubics + 4 * piece * s->plan.modes, x - breaks[piece],
                       fmax(0.0F, fmin(1.0F, 0.5F + inside * s->per_step))};
  return place;
}

ROUTINE float shape_at(Place place, int mode) {
  GLOBAL const float* c = place.cubics + 4 * mode;
  return c[0] + place.t * (c[1] + place.t * (c[2] + place.t * c[3]));
}

// Notes the shapes under an axle, and how the deck moves there as the wheel sees it. Of the
// acceleration, that is all but the modes' own. `per_row` is 1 over the time step.
ROUTINE void look_under(const Scene* s, const Oscillators* deck, int axle, int row, Real per_row) {
  const Place place = place_at(s, distance_of(s, axle, row));
  GLOBAL const float* c = place.cubics;
  GLOBAL float* state = state_of(s, axle);
  const Real t = splat(place.t);
  Real sinking = splat(0.0F);
  Real rate = splat(0.0F);
  Real slope = splat(0.0F);
  Real turning = splat(0.0F);
  Real half_curvature = splat(0.0F);
  EACH_MODE(s) {
    // Horner's scheme, thrice over.
    const Real cube = splat(c[4 * m + 3]);
    const Real first = add_product(cube, t, splat(c[4 * m + 2]));
    const Real second = add_product(first, t, splat(c[4 * m + 1]));
    const Real shape = add_product(second, t, splat(c[4 * m])) * splat(place.share);
    const Real again = add_product(cube, t, first);
    const Real rise = add_product(again, t, second);
    const Real v = add_product(splat(0.5F), deck->a[m], deck->v[m]);
    put(state, UNDER + m, shape);
    sinking = add_product(shape, deck->q[m], sinking);
    rate = add_product(shape, v, rate);
    slope = add_product(rise, deck->q[m], slope);
    turning = add_product(rise, v, turning);
    half_curvature = add_product(add_product(cube, t, again), deck->q[m], half_curvature);
  }
  const Real speed = s->speed * splat(place.share);
  put(state, DECK_SINKING, sinking);
  put(state, DECK_RATE, add_product(rate, per_row, speed * slope));
  put(state, DECK_ACCELERATION,
      (speed + speed) * add_product(turning, per_row, s->speed * half_curvature));
}

ROUTINE void push_deck(const Scene* s, Oscillators* deck, int axle, Real force) {
  GLOBAL const float* state = state_of(s, axle);
  EACH_MODE(s) {
    deck->a[m] = add_product(deck->gain[m] * fetch(state, UNDER + m), force, deck->a[m]);
  }
}

// A wheel on a bare deck accelerates with it. Sweeps of Gauss and Seidel find the force that this
// takes, starting from the last step's. A lane that has converged is left alone.
ROUTINE void carry_wheels(const Scene* s, Oscillators* deck) {
  const Real tolerance = splat(3e-4F);  // of the axle's load, in the last change
  Real going = splat(1.0F);
  for (int sweep = 0; sweep < 100 && any_above(going, tolerance); ++sweep) {
    Real most = splat(0.0F);
    EACH_AXLE_ON_DECK(s) {
      GLOBAL float* state = state_of(s, axle);
      Real a = splat(0.0F);
      EACH_MODE(s) a = add_product(fetch(state, UNDER + m), deck->a[m], a);
      const Real inertia = fetch(state, WHEEL_INERTIA);
      const Real mass = fetch(state, WHEEL_MASS);
      const Real excess = subtract_product(mass, a, inertia) * fetch(state, WHEEL_RELAXATION);
      const Real change = where_above(going, tolerance, excess, splat(0.0F));
      put(state, WHEEL_INERTIA, inertia - change);
      push_deck(s, deck, axle, change);
      most = larger(most, magnitude(change * fetch(state, WHEEL_PER_LOST_LOAD)));
    }
    going = most;
  }
}

// Leaves the modes' accelerations in this row.
ROUTINE void load_deck(Scene* s, Oscillators* deck, Real counts) {
  EACH_MODE(s) {
    deck->a[m] =
        splat(0.0F) - add_product(deck->stiffness[m], deck->q[m], deck->damping[m] * deck->v[m]);
  }
  EACH_AXLE_ON_DECK(s) {
    GLOBAL const float* state = state_of(s, axle);
    const Real dynamic = fetch(state, DECK_FORCE) - fetch(state, WHEEL_INERTIA);
    push_deck(s, deck, axle, axle_number(s, axle, AXLE_LOAD) + dynamic);
  }
  if (s->plan.has_layer != 0 || s->first_on == s->last_on) return;
  carry_wheels(s, deck);
  EACH_AXLE_ON_DECK(s) {
    GLOBAL const float* state = state_of(s, axle);
    const Real contact = fetch(state, DECK_FORCE) - fetch(state, WHEEL_INERTIA);
    s->unloading = larger(s->unloading, contact * (fetch(state, WHEEL_PER_LOST_LOAD) * counts));
  }
}

// Adds what the chord between two rows misses of an axle's static force, `back` steps before the
// later one. There the axle is on the deck, or is not.
ROUTINE void add_missed(const Scene* s, const Oscillators* deck, int axle, int row, float back,
                        bool on_deck, Real* a) {
  const float distance = distance_of(s, axle, row);
  const Place now = place_at(s, distance);
  const Place before = place_at(s, distance - s->step);
  const Place between = place_at(s, distance - back * s->step);
  const Real load = axle_number(s, axle, AXLE_LOAD);
  EACH_MODE(s) {
    const float chord =
        (1 - back) * now.share * shape_at(now, m) + back * before.share * shape_at(before, m);
    const float missed = (on_deck ? shape_at(between, m) : 0.0F) - chord;
    a[m] = add_product(deck->gain[m] * load, splat(missed), a[m]);
  }
}

// The search for the deck's peaks.
typedef struct {
  Real displacement, acceleration;
  Real last_a[MODES];
  Real gain[MODES];   // all 1, since the motion has its own
  int entered, left;  // axles
} Search;

// The deck's acceleration has a corner or a jump as an axle passes one of its ends, and often peaks
// there, between two rows. All but the axles' static forces is smooth, and is taken from the chord.
ROUTINE Real keep_corner(const Scene* s, const Oscillators* deck, const Search* search, int row,
                         float back, Real peak) {
  const float end = s->shared[s->plan.breaks + s->plan.pieces];
  for (int side = -1; side <= 1; side += 2) {
    Real a[MODES];
    UNROLLED for (int m = 0; m < MODES; ++m) a[m] = splat(0.0F);
    EACH_MODE(s) a[m] = add_product(splat(back), search->last_a[m] - deck->a[m], deck->a[m]);
    int axle = s->first_on;
    while (axle > 0 && distance_of(s, axle - 1, row - 2) < end) --axle;
    for (; axle < s->last_on; ++axle) {
      const float x = distance_of(s, axle, row) - (back + 0.02F * (float)side) * s->step;
      add_missed(s, deck, axle, row, back, x > 0 && x < end, a);
    }
    peak = keep_row(peak, a, search->gain, s->shared + s->plan.shapes, s->plan.points);
  }
  return peak;
}

// A layer leads each axle on smoothly, and so leaves no corners.
ROUTINE void search_row(const Scene* s, const Oscillators* deck, int row, Search* search) {
  GLOBAL const float* shapes = s->shared + s->plan.shapes;
  const Real q = keep_row(search->displacement, deck->q, search->gain, shapes, s->plan.points);
  Real a = keep_row(search->acceleration, deck->a, search->gain, shapes, s->plan.points);
  const float end = s->shared[s->plan.breaks + s->plan.pieces];
  while (search->left < s->plan.axles && s->plan.has_layer == 0) {
    const float since_entry =
        search->entered < s->plan.axles ? distance_of(s, search->entered, row) : -1.0F;
    const float since_exit = distance_of(s, search->left, row) - end;
    if (since_entry < 0 && since_exit < 0) break;
    a = keep_corner(s, deck, search, row, fmax(since_entry, since_exit) * s->per_step, a);
    since_entry > since_exit ? ++search->entered : ++search->left;
  }
  const Real counts = counts_at(s, row);
  search->displacement = where_above(counts, splat(0.0F), q, search->displacement);
  search->acceleration = where_above(counts, splat(0.0F), a, search->acceleration);
  EACH_MODE(s) search->last_a[m] = deck->a[m];
}

// A row of the first lane's record: each mode's displacement, each one's acceleration, and the
// vehicles' peaks in that step alone.
ROUTINE void record_row(Scene* s, const Oscillators* deck, int row, GLOBAL float* record) {
  const int modes = s->plan.modes;
  if (row >= 0) {
    GLOBAL float* to = record + (size_t)row * (2 * modes + 2);
    EACH_MODE(s) {
      to[m] = first_lane(deck->q[m]);
      to[modes + m] = first_lane(deck->a[m]);
    }
    to[2 * modes] = first_lane(s->body_acceleration);
    to[2 * modes + 1] = first_lane(s->unloading);
  }
  s->body_acceleration = s->unloading = splat(0.0F);
}

ROUTINE void start_deck(const Scene* s, Oscillators* deck, Search* search) {
  GLOBAL const float* bridge = sample_from(s, 0);
  start(deck, fetch(bridge, FIRST_FREQUENCY) * s->time_step, fetch(bridge, DAMPING_RATIO),
        s->shared + s->plan.frequency_ratios, s->shared + s->plan.extra_damping);
  for (int m = 0; m < MODES; ++m) {
    deck->gain[m] = deck->gain[m] * fetch(bridge, PER_DECK_MASS) * s->time_step * s->time_step;
    search->gain[m] = splat(1.0F);
    search->last_a[m] = splat(0.0F);
  }
  search->displacement = search->acceleration = splat(0.0F);
  search->entered = search->left = 0;
}

// Takes the deck and the vehicles near it through their rows. Given a record, this fills that in
// and finds no peaks.
APART void cross_deck(Scene* s, Near near, int first_row, int last_row, GLOBAL float* record,
                      Real* peaks) {
  Oscillators deck;
  Search search;
  start_deck(s, &deck, &search);
  const Real per_row = s->speed * splat(s->per_step);
  for (int row = first_row; row <= last_row; ++row) {
    find_near(s, &near, row);
    find_axles(s, row);
    EACH_AXLE_ON_DECK(s) look_under(s, &deck, axle, row, per_row);
    step_near_vehicles(s, &near, row);
    load_deck(s, &deck, counts_at(s, row));
    record ? record_row(s, &deck, row, record) : search_row(s, &deck, row, &search);
    EACH_MODE(s) {
      deck.v[m] = deck.v[m] + deck.a[m];
      deck.q[m] = deck.q[m] + deck.v[m];
    }
  }
  peaks[DISPLACEMENT] = search.displacement;
  peaks[ACCELERATION] = search.acceleration * per_row * per_row;
}

// The same once every vehicle has approached to its own arrival. They are then to depart.
ROUTINE void carry_train(Scene* s, int last_row, Real* peaks) {
  const Vehicle head = {0, 0};
  const Near near = {head, head, departure_of(s, head), arrival_of(s, head)};
  cross_deck(s, near, near.arrival, last_row, 0, peaks);
}

// The rows reach over those of every lane.
ROUTINE void ride_crossing(Scene* s, int stride, int first_row, int last_row, Real* peaks) {
  EACH_VEHICLE(s, vehicle) approach(s, vehicle, stride, first_row, arrival_of(s, vehicle));
  carry_train(s, last_row, peaks);
  EACH_VEHICLE(s, vehicle) depart(s, vehicle, last_row);
  peaks[BODY_ACCELERATION] = s->body_acceleration;
  peaks[UNLOADING] = s->unloading;
}

// Each row of a record tells of all vehicles, so all count as near throughout.
ROUTINE void record_crossing(Scene* s, int stride, int first_row, int last_row,
                             GLOBAL float* record) {
  const Near all = {{0, 0}, {s->plan.vehicles, s->plan.axles}, NEVER, NEVER};
  const int arrival = arrival_of(s, all.first);
  const int from = arrival < 0 ? arrival : 0;
  EACH_VEHICLE(s, vehicle) approach(s, vehicle, stride, first_row, from);
  Real unused[RIDE_PEAKS];
  cross_deck(s, all, from, last_row, record, unused);
}
