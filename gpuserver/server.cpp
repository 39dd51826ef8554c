// The server's request loop. This thread talks to MPI while others drive the device.
#include "gpuserver/server.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <thread>
#include <vector>

#include "gpuserver/busy_clock.hpp"
#include "gpuserver/mailbox.hpp"
#include "gpuserver/residents.hpp"
#include "protocol/crew_messages.hpp"
#include "protocol/server_messages.hpp"

namespace viaduct {
namespace {

/// Runs on the MPI thread. Empty when the client waits for nothing.
using Reply = std::function<void()>;
/// Runs on a device thread. Empty to end that thread.
using Job = std::function<Reply()>;

/// Whether the client waits for a job's reply.
enum class Client { waits, goes_on };

/// Unlike a want of memory for a message itself, this leaves the conversation in step.
struct NoRoom : std::bad_alloc {};

/// Memory for an array in transit, which nobody pays to clear.
template <class T>
class Cargo {
 public:
  Cargo() = default;
  explicit Cargo(std::size_t count) : count_(count), values_(new (std::nothrow) T[count]) {
    if (!values_) throw NoRoom();
  }

  [[nodiscard]] std::span<T> span() const { return {values_.get(), count_}; }

 private:
  std::size_t count_ = 0;
  std::shared_ptr<T[]> values_;  // NOLINT(modernize-avoid-c-arrays)
};

class Server {
 public:
  // Algebra must keep its order, so it has one thread. A GPU takes sweeps from several, so that
  // it never waits for a copy, and small ones together fill it.
  Server(const Link& link, Device& device, bool is_gpu)
      : link_(link), device_(&device), sweepers_(is_gpu ? 6 : 1) {
    threads_.emplace_back([this] {
      work(algebra_);
      residents_.clear();
    });
    for (int i = 0; i < sweepers_; ++i) threads_.emplace_back([this] { work(sweeps_); });
  }

  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  ~Server() {
    algebra_.post({});
    for (int i = 0; i < sweepers_; ++i) sweeps_.post({});
  }

  void run(int clients) {
    for (Backoff backoff; clients > 0;) {
      const auto arrival = link_.look(Link::anyone);
      if (arrival && arrival->tag == Close::tag) {
        link_.await<Close>(arrival->from);
        --clients;
      } else if (arrival) {
        accept(*arrival);
      }
      const auto reply =
          replies_.take_within(arrival ? std::chrono::microseconds() : backoff.pause());
      if (reply) (*reply)();
      if (arrival || reply) backoff = {};
    }
  }

 private:
  void work(Mailbox<Job>& jobs) {
    while (const Job job = jobs.take()) {
      busy_.enter();
      Reply reply = job();
      busy_.leave();
      if (reply) replies_.post(std::move(reply));
    }
  }

  // What this thread has not spent on messages is the device's work, or else waiting.
  Timings take_timings() {
    const auto [other, waiting, moving] = Timesheet::own().take();
    const double computing = busy_.take();
    return {computing, std::max(0.0, other + waiting - computing), moving};
  }

  void accept(const Arrival& arrival) {
    const int client = arrival.from;
    try {
      switch (arrival.tag) {
        case ProductRequest::tag:
          return accept_product(client);
        case OpenCase::tag:
          link_.await<OpenCase>(client);
          std::ignore = take_timings();
          return;
        case CloseCase::tag:
          link_.await<CloseCase>(client);
          return link_.send(client, Account{take_timings()});
        case Reserve::tag:
          return accept_reserve(client);
        case Store::tag:
          return accept_store(client);
        case Fetch::tag:
          return accept_fetch(client);
        case Copy::tag:
          return accept_copy(client);
        case Release::tag:
          return accept_release(client);
        case Factorise::tag:
          return accept_factorise(client);
        case Invert::tag:
          return accept_invert(client);
        case RideRequest::tag:
          return accept_ride(client);
        case SweepRequest::tag:
          return accept_sweep(client);
        default:
          break;
      }
    } catch (const NoRoom& error) {
      return failure(client, error, Client::waits)();
    }
    link_.reject(arrival);
  }

  void accept_product(int client) {
    link_.await<ProductRequest>(client);
    const ProductShape shape = link_.receive<Dimensions>(client).shape;
    const auto where = link_.receive<Matrices>(client);
    const auto room = [](Handle handle, std::int64_t count) {
      return handle == travelling ? Cargo<double>(count) : Cargo<double>();
    };
    const auto a = room(where.a, shape.m * shape.k);
    const auto b = room(where.b, shape.k * shape.n);
    const auto c = room(where.c, shape.m * shape.n);
    if (where.a == travelling || where.b == travelling) link_.send(client, Acknowledge{});
    if (where.a == travelling) link_.receive_array(client, Tag::a, a.span());
    if (where.b == travelling) link_.receive_array(client, Tag::b, b.span());
    queue(algebra_, client, where.c == travelling ? Client::waits : Client::goes_on, [=, this] {
      residents(client).multiply(shape, where, a.span(), b.span(), c.span());
      return where.c == travelling ? result(client, c) : Reply();
    });
  }

  void accept_reserve(int client) {
    queue(algebra_, client, Client::goes_on,
          [this, client, request = link_.receive<Reserve>(client)] {
            residents(client).reserve(request.handle, request.count);
            return Reply();
          });
  }

  void accept_store(int client) {
    const auto request = link_.receive<Store>(client);
    const Cargo<double> values(request.count);
    link_.send(client, Acknowledge{});
    link_.receive_array(client, Tag::a, values.span());
    queue(algebra_, client, Client::goes_on, [=, this] {
      residents(client).at(request.handle, request.count).upload(values.span());
      return Reply();
    });
  }

  void accept_fetch(int client) {
    queue(algebra_, client, Client::waits, [this, client, request = link_.receive<Fetch>(client)] {
      const Buffer& matrix = residents(client).at(request.handle, request.count);
      const Cargo<double> values(request.count);
      matrix.download(values.span());
      return result(client, values);
    });
  }

  void accept_copy(int client) {
    queue(algebra_, client, Client::goes_on, [this, client, request = link_.receive<Copy>(client)] {
      Residents& own = residents(client);
      own.at(request.to, request.count).copy(own.at(request.from, request.count), request.count);
      return Reply();
    });
  }

  void accept_release(int client) {
    queue(algebra_, client, Client::goes_on,
          [this, client, request = link_.receive<Release>(client)] {
            if (request.handle != travelling) {
              residents(client).release(request.handle);
              return Reply();
            }
            residents_.erase(client);
            return Reply([this, client] { failures_.erase(client); });
          });
  }

  void accept_factorise(int client) {
    queue(algebra_, client, Client::waits,
          [this, client, request = link_.receive<Factorise>(client)] {
            const auto [handle, order, upper] = request;
            Buffer& matrix = residents(client).at(handle, std::int64_t{order} * order);
            const Cargo<int> pivots(order + 1);
            std::ranges::copy(device_->factorise(order, upper, matrix), pivots.span().begin());
            return result(client, pivots);
          });
  }

  void accept_invert(int client) {
    queue(
        algebra_, client, Client::goes_on, [this, client, request = link_.receive<Invert>(client)] {
          const auto [handle, order] = request;
          if (!device_->invert(order, residents(client).at(handle, std::int64_t{order} * order))) {
            throw std::runtime_error("a matrix is singular");
          }
          return Reply();
        });
  }

  void accept_ride(int client) {
    queue(sweeps_, client, Client::waits,
          [this, client, request = link_.receive<RideRequest>(client)] {
            const Cargo<float> peaks(RIDE_PEAKS * request.ride.lanes.size());
            device_->ride(request.ride, peaks.span());
            return result(client, peaks);
          });
  }

  void accept_sweep(int client) {
    queue(sweeps_, client, Client::waits,
          [this, client, request = link_.receive<SweepRequest>(client)] {
            const Cargo<float> peaks(2 * request.sweep.crossings());
            device_->sweep(request.sweep, peaks.span());
            return result(client, peaks);
          });
  }

  void queue(Mailbox<Job>& jobs, int client, Client state, Job job) {
    jobs.post([this, client, state, job = std::move(job)] {
      try {
        return job();
      } catch (const std::exception& error) {
        return failure(client, error, state);
      }
    });
  }

  template <class T>
  Reply result(int client, const Cargo<T>& values) {
    return [this, client, values] {
      if (!refused(client)) link_.send_array(client, Tag::result, values.span());
    };
  }

  /// The first failure is kept until the client waits for something, and is then the answer.
  Reply failure(int client, const std::exception& error, Client state) {
    const bool full = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    return [=, this, cause = std::string(full ? "out of memory" : error.what())] {
      failures_.try_emplace(client, cause);
      if (state == Client::waits) refused(client);
    };
  }

  bool refused(int client) {
    const auto kept = failures_.extract(client);
    if (kept) link_.send_failure(client, std::runtime_error("its server failed: " + kept.mapped()));
    return !kept.empty();
  }

  Residents& residents(int client) {
    return residents_.try_emplace(client, *device_).first->second;
  }

  Link link_;
  Device* device_;
  int sweepers_;
  std::map<int, Residents> residents_;   // the algebra thread's
  std::map<int, std::string> failures_;  // the MPI thread's
  BusyClock busy_;
  Mailbox<Job> algebra_, sweeps_;
  Mailbox<Reply> replies_;
  std::vector<std::jthread> threads_;
};

}  // namespace

void serve(const Link& link, Device& device, bool is_gpu, int clients) {
  Server(link, device, is_gpu).run(clients);
}

}  // namespace viaduct
