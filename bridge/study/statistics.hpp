// What is kept of a task's peaks.
#pragma once

#include "bridge/checks/envelope.hpp"
#include "bridge/checks/refinement.hpp"
#include "bridge/checks/task_result.hpp"
#include "bridge/model/study.hpp"
#include "bridge/solvers/peaks.hpp"

namespace viaduct::bridge {

/// Adds them to the envelope, and gives the result each sample's worst and the failures.
void add_statistics(const Study& study, const Task& task, const Peaks& peaks, Envelope& envelope,
                    TaskResult& result);

/// Adds what lies between the study's speeds, for the sample and the train of `crossing`.
void add_refined(const Study& study, Crossing crossing, const SpeedCurve& curve,
                 SampleResult& sample, TaskResult& result);

/// Gives a screened sample its worst peaks, from its curve under each train.
void add_screened(const Study& study, std::int64_t number,
                  std::span<const SpeedCurve* const> curves, SampleResult& sample,
                  TaskResult& result);

}  // namespace viaduct::bridge
