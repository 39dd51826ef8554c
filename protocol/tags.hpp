// Every message tag. Those of the matmul conversation are fixed; a new message takes the next one.
#pragma once

namespace viaduct {

/// The MPI tag that tells each type of message from the others.
enum class Tag {
  // The matmul conversation (docs/architecture.md).
  acknowledge = 0,
  request = 1,
  dimensions = 2,
  matrices = 3,
  a = 4,
  b = 5,
  result = 6,
  close = 7,
  // Any rank's answer to anything.
  failure = 8,
  // Other requests to a server.
  reserve = 9,
  store = 10,
  fetch = 11,
  exponentiate = 12,
  release = 13,
  sweep = 14,
  ride = 15,
  factorise = 16,
  invert = 17,
  // Between the master and the others, for any case.
  hello = 18,
  probe = 19,
  probed = 20,
  assignment = 21,
  ready = 22,
  open_case = 23,
  close_case = 24,
  statistics = 25,
  pulse = 26,
  // For bridges.
  library = 27,
  calibrate = 28,
  calibration = 29,
  start_study = 30,
  task = 31,
  task_done = 32,
  collect = 33,
  share = 34,
  replay = 35,
  replayed = 36,
  appraise = 37,
  appraised = 38,
  // For the matrices that servers hold together.
  create_process_grid = 39,
  perform = 40,
  performed = 41,
  store_block = 42,
  fetch_block = 43,
  // For a network.
  load_network = 44,
  training_request = 45,
  training_reply = 46,
  // For wavelets and methylation.
  transform_tile = 47,
  search_chromosome = 48,
  chromosome_searched = 49,
  // For reliability.
  try_out = 50,
  tried = 51,
  // For a task whose crossings are shared out.
  solve_crossings = 52,
  crossings_solved = 53,
};

}  // namespace viaduct
