// What is kept of a task's peaks.
#pragma once

#include "railway/envelope.hpp"
#include "railway/study.hpp"
#include "railway/task.hpp"
#include "simulation/peaks.hpp"

namespace viaduct {

/// Adds them to the envelope, and gives the result each sample's worst and the failures.
void add_statistics(const Study& study, const Task& task, const Peaks& peaks, Envelope& envelope,
                    TaskResult& result);

}  // namespace viaduct
