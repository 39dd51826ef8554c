// Sums the parts of a gradient over a team, on a thread of its own, while later ones are found.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "algebra/team.hpp"

namespace viaduct {

/// An all-reduce of a gradient's parts on its own thread, which overlaps the backward pass.
class GradientExchange {
 public:
  /// The team is for this alone.
  explicit GradientExchange(std::unique_ptr<Team> team)
      : team_(std::move(team)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  void start(std::span<float> part) {
    const std::scoped_lock lock(mutex_);
    parts_.push_back(part);
    changed_.notify_all();
  }

  void finish() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return summed_ == parts_.size(); });
    parts_.clear();
    summed_ = 0;
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return summed_ < parts_.size(); })) {
      const std::span<float> part = parts_[summed_];
      lock.unlock();
      team_->sum(part);
      lock.lock();
      ++summed_;
      changed_.notify_all();
    }
  }

  std::unique_ptr<Team> team_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::span<float>> parts_;
  std::size_t summed_ = 0;
  std::jthread thread_;
};

}  // namespace viaduct
