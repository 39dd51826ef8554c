// Work that runs behind the page, which asks how far it is, and may stop it.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <memory>

#include "base/stopwatch.hpp"
#include "base/watch.hpp"
#include "workbench/drafts.hpp"

namespace viaduct::workbench {

/// One piece of work on a thread of its own, and what it has found so far.
class Job {
 public:
  /// `question` tells it from any other.
  explicit Job(std::string question) : question_(std::move(question)) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  /// Whether its files are still as it read them.
  [[nodiscard]] bool is_current() const;
  /// Waits a moment for its end, or for a "result" that the page lacks. It has a `state`, `share`
  /// and `seconds`, any `error`, and those of its findings that the page does not have yet.
  Json news(const Json& known);

 protected:
  virtual void work() = 0;
  void publish(const std::string& name, Json finding);
  /// It holds no longer once one of them changes.
  void depend_on(const CaseSource& source);

 private:
  friend class Lanes;
  [[nodiscard]] bool answers(const std::string& question) const;
  void run();

  std::string question_, name_ = random_digits(8);
  std::atomic<bool> has_failed_ = false;
  Watch watch_;
  Stopwatch time_;
  mutable std::mutex turn_;
  std::condition_variable changed_;
  Json status_{{"state", "running"}};
  std::map<std::string, Json> findings_;
  std::map<std::filesystem::path, FileStamp> stamps_;
};

/// The latest job of each part of each page. A new one stops that before it.
class Lanes {
 public:
  Lanes() = default;
  Lanes(const Lanes&) = delete;
  Lanes& operator=(const Lanes&) = delete;
  /// Stops them all, and waits for them.
  ~Lanes();

  /// Any job that answers the question, such as a closed tab's, and else one that `make` gives.
  std::shared_ptr<Job> ask(const std::string& lane, const std::string& question,
                           const std::function<std::shared_ptr<Job>()>& make);
  /// By the name in its news. Null if another has taken its place.
  std::shared_ptr<Job> job_named(const std::string& name);
  void stop(const std::string& name);

 private:
  using Entry = std::pair<std::string, std::shared_ptr<Job>>;

  std::mutex turn_;
  std::list<Entry> entries_;  // the last that was asked for first
  std::list<std::future<void>> threads_;
};

}  // namespace viaduct::workbench
