// A queue between threads.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace viaduct {

/// A blocking first-in, first-out queue between threads.
template <class T>
class Mailbox {
 public:
  void post(T item) {
    {
      const std::scoped_lock lock(mutex_);
      items_.push_back(std::move(item));
    }
    posted_.notify_one();
  }

  T take() {
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [this] { return !items_.empty(); });
    return pop();
  }

  std::optional<T> take_within(std::chrono::microseconds patience) {
    std::unique_lock lock(mutex_);
    if (items_.empty() && patience.count() > 0) posted_.wait_for(lock, patience);
    if (items_.empty()) return std::nullopt;
    return pop();
  }

 private:
  T pop() {
    T item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<T> items_;
};

}  // namespace viaduct
