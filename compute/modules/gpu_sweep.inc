// The sweep with one lane to a thread, for CUDA and OpenCL. It follows gpu_operations.inc and
// sweep_kernel.inc.

// `run` points at a RunLayout (gpu_layout.hpp).
ROUTINE void sweep_lane(int lane, GLOBAL const int* run, GLOBAL const float* inputs, int points,
                        int all_lanes, GLOBAL float* peaks) {
  const int lanes = run[4];
  if (lane >= lanes) return;
  GLOBAL const float* shapes = inputs + 2 * MODES;
  GLOBAL const float* phase_steps = shapes + (size_t)(points + 2 * REGIONS(points)) * MODES;
  const int own = run[3] + lane;
  Real displacement = splat(0.0F);
  Real acceleration = splat(0.0F);
  run_crossing(phase_steps[own], phase_steps[all_lanes + own], inputs, inputs + MODES, shapes,
               points, inputs + run[0], run[1], run[2], &displacement, &acceleration);
  peaks[run[5] + lane] = first_lane(displacement);
  peaks[run[5] + lanes + lane] = first_lane(acceleration);
}
