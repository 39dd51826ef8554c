// Every message tag. Numbers are fixed: a new message takes the next one.
#pragma once

namespace viaduct {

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
  copy = 12,
  release = 13,
  sweep = 14,
  // Between the master and the others.
  assignment = 15,
  hello = 16,
  calibrate = 17,
  calibration = 18,
  start_study = 19,
  task = 20,
  task_done = 21,
  finish_study = 22,
  study_done = 23,
  appraise = 24,
  appraised = 25,
  // More of both kinds.
  ride = 26,
  factorise = 27,
  invert = 28,
  replay = 29,
  replayed = 30,
};

}  // namespace viaduct
