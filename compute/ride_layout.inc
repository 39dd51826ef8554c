// Where the numbers of a ride lie, for the host that writes them and the kernel that reads them.
// Forces and movements count downwards, in SI.

// What all crossings share. An offset leads into one array of floats, which holds counts too.
typedef struct {
  int frequency_ratios, extra_damping, shapes;  // offsets: as a Sweep has them
  int breaks;        // offset: the pieces' ends, and then their number per metre
  int cubics;        // offset: by piece, mode and rising power of the distance into the piece
  int positions;     // offset: of each axle
  int cells_behind;  // offset: the same, in cells of the profile
  int coaches;       // offset: of each vehicle
  int modes;         // three or more, of which some may be idle
  int points, pieces, axles, vehicles;
  int sample_rows, state_rows;
  int has_layer;
  int cells;      // of the profile, a power of two; 0 on a smooth track
  int harmonics;  // that each sample has phases for; 0 if all share a measured profile
  // Offset: the measured slopes. Or the harmonics' amplitudes, CIRCLE sines in steps of a 256th of
  // a turn, and the cosines of a quarter turn in steps of one turn over the cells.
  int profile;
  float entry_cell;       // where the deck starts in the profile
  float cells_per_metre;  // negative if the train runs against the profile
} RidePlan;

// One crossing. Row 0 is the first axle's entry, and peaks count from there to the last row.
typedef struct {
  int sample;
  int stride;            // 1, 2 or 4: the rows in one step of the far approach
  float step, per_step;  // in metres, and 1 over that
  float speed, time_step, first_row, last_row;
} RideLane;

// A sample's rows: these, then those of each axle, then those of each vehicle.
enum { FIRST_FREQUENCY, DAMPING_RATIO, PER_DECK_MASS, BED_STIFFNESS, BED_DAMPING, BRIDGE_ROWS };
// PER_LOST_LOAD is -1 over the load. RELAXATION is 1 / (1 + m / 2), where m is the wheelset's mass
// over the least that the deck has under it.
enum { AXLE_LOAD, PER_LOST_LOAD, RELAXATION, AXLE_ROWS };
// The moving mass is the wheelset's and the layer's. A body or a bogie is given by its two ends:
// how each accelerates under a unit of upward force at the near end, and under one at the far end.
enum {
  WHEELSET_MASS,
  PER_MOVING_MASS,
  PRIMARY_STIFFNESS,
  PRIMARY_DAMPING,
  SECONDARY_STIFFNESS,
  SECONDARY_DAMPING,
  BODY_NEAR,
  BODY_FAR,
  BOGIE_NEAR,
  BOGIE_FAR,
  VEHICLE_ROWS
};

// A crossing's state has these rows for each axle, and then the modes' shapes under it. The end of
// a body is kept with the axle that is nearest to its middle.
enum {
  POINT_ROWS = 3,
  ABOVE = 0,
  RAIL = POINT_ROWS,
  BODY_END = 2 * POINT_ROWS,
  LEVEL = 3 * POINT_ROWS,
  DECK_SINKING,
  DECK_RATE,
  DECK_ACCELERATION,
  DECK_FORCE,
  WHEEL_INERTIA,
  UNDER
};
// A wheel on a bare deck has no rail. It keeps there what the search for its inertia reads again
// and again, which a GPU finds faster than a sample's rows. The mass is over the time step squared.
enum { WHEEL_MASS = RAIL, WHEEL_RELAXATION, WHEEL_PER_LOST_LOAD };

enum { DISPLACEMENT, ACCELERATION, BODY_ACCELERATION, UNLOADING, RIDE_PEAKS };

// Rows of values by sample, and on a GPU by lane, lie in tiles of so many columns.
enum { TILE = 32 };
enum { CIRCLE = 256 + 64 };
