// Notices a rank that has stopped answering.
#include "protocol/heartbeat.hpp"

#include <condition_variable>
#include <mutex>

#include "base/stop.hpp"
#include "protocol/pool_messages.hpp"

namespace viaduct {
namespace {

/// A rank's periodic message that it lives, that it is ending, or that the job is to stop.
struct Pulse {
  static constexpr Tag tag = Tag::pulse;
  enum class Says { alive, last, stop } says = Says::alive;

  void serialize(auto& archive) { archive(says); }
};

constexpr std::chrono::duration<double> tick(0.25);
constexpr double pulses_per_patience = 8;

/// One rank's part in the heartbeat: it sends pulses to the next, and hears the one before.
class Ring {
 public:
  Ring(Link link, double patience_seconds)
      : link_(link), next_((link.rank() + 1) % link.size()), patience_seconds_(patience_seconds) {}

  /// False once the rank before has been silent for too long.
  bool run(const std::stop_token& ending) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!ending.stop_requested()) {
      never.wait_for(lock, ending, tick, [] { return false; });
      speak();
      if (!listen(tick.count())) return false;
    }
    link_.send(next_, Pulse{Pulse::Says::last});
    constexpr std::chrono::duration<double> moment(1e-3);
    for (; !heard_last_; std::this_thread::sleep_for(moment)) {
      if (!listen(moment.count())) return false;
    }
    return true;
  }

 private:
  void speak() {
    if (stop_requested() && link_.rank() != master_rank && !std::exchange(passed_stop_, true))
      link_.send(master_rank, Pulse{Pulse::Says::stop});
    if (since_pulse_.seconds() < patience_seconds_ / pulses_per_patience) return;
    since_pulse_ = {};
    link_.send(next_, Pulse{});
  }

  // Silence is counted in ticks, not by the clock, so a job that was suspended as a whole goes on.
  bool listen(double slept_seconds) {
    silent_seconds_ += slept_seconds;
    while (const auto arrival = link_.look(Link::anyone)) {
      const Pulse::Says says = link_.receive<Pulse>(arrival->from).says;
      if (says == Pulse::Says::stop) {
        request_stop();
      } else {
        silent_seconds_ = 0;
        heard_last_ = says == Pulse::Says::last;
      }
    }
    return heard_last_ || silent_seconds_ < patience_seconds_;
  }

  Link link_;
  int next_;
  double patience_seconds_, silent_seconds_ = 0;
  Stopwatch since_pulse_;
  bool passed_stop_ = false, heard_last_ = false;
};

}  // namespace

Heartbeat::Heartbeat(Link link, double patience_seconds, std::function<void()> on_silence)
    : thread_([=, on_silence = std::move(on_silence)](const std::stop_token& ending) {
        if (link.size() > 1 && !Ring(link, patience_seconds).run(ending)) on_silence();
      }) {}

}  // namespace viaduct
