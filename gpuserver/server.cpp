// The server's request loop. This thread talks to MPI while others drive the device.
#include "gpuserver/server.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <thread>
#include <vector>

#include "gpuserver/busy_clock.hpp"
#include "gpuserver/mailbox.hpp"
#include "gpuserver/network_work.hpp"
#include "gpuserver/residents.hpp"
#include "gpuserver/team_work.hpp"
#include "protocol/pool_messages.hpp"
#include "protocol/server_messages.hpp"

namespace viaduct {
namespace {

/// Whether the client waits for a job's reply.
enum class Client { waits, goes_on };

/// The loop that receives requests by MPI and queues them for the threads that drive the device.
class Server {
 public:
  // Algebra must keep its order, so it has one thread. A GPU takes sweeps from several, so that
  // it never waits for a copy, and small ones together fill it.
  Server(const Link& link, Device& device, bool is_gpu, std::span<const MakeHandler> handlers)
      : link_(link),
        device_(&device),
        alone_(device),
        team_work_(link, device),
        network_work_(link),
        sweepers_(is_gpu ? 6 : 1) {
    for (const MakeHandler make : handlers) handlers_.push_back(make(link, device, is_gpu));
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
    const auto [other, waiting, moving] = RankTimers::own().take();
    const double computing = busy_.take();
    return {computing, std::max(0.0, other + waiting - computing), moving};
  }

  void accept(const Arrival& arrival) {
    const int client = arrival.from;
    if (arrival.tag != CloseCase::tag && arrival.tag != Release::tag) ++requests_;
    if (Job job = team_work_.accept(arrival)) return algebra_.post(std::move(job));
    if (Job job = network_work_.accept(arrival)) return algebra_.post(std::move(job));
    for (const RequestHandler& handler : handlers_) {
      if (Job job = handler(arrival)) return queue(algebra_, client, Client::waits, std::move(job));
    }
    try {
      switch (arrival.tag) {
        case ProductRequest::tag:
          return accept_product(client);
        case OpenCase::tag:
          link_.await<OpenCase>(client);
          std::ignore = take_timings();
          requests_ = 0;
          return;
        case CloseCase::tag:
          link_.await<CloseCase>(client);
          algebra_.post(team_work_.adjourn());
          algebra_.post(network_work_.adjourn());
          return link_.send(client, RankStatistics{take_timings(), requests_});
        case Reserve::tag:
          return accept_reserve(client);
        case Store::tag:
          return accept_store(client);
        case Fetch::tag:
          return accept_fetch(client);
        case Release::tag:
          return accept_release(client);
        case Factorise::tag:
          return accept_factorise(client);
        case Invert::tag:
          return accept_replace<Invert>(client, &Residents::invert);
        case Exponentiate::tag:
          return accept_replace<Exponentiate>(client, &Residents::exponentiate);
        case InteractionRequest::tag:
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
      return handle == travelling ? TransferBuffer<double>(count) : TransferBuffer<double>();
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
    const TransferBuffer<double> values(request.count);
    link_.send(client, Acknowledge{});
    link_.receive_array(client, Tag::a, values.span());
    queue(algebra_, client, Client::goes_on, [=, this] {
      put(*alone_.stream, values.span().data(),
          residents(client).at(request.handle, request.count));
      return Reply();
    });
  }

  void accept_fetch(int client) {
    queue(algebra_, client, Client::waits, [this, client, request = link_.receive<Fetch>(client)] {
      const DeviceMatrix matrix = residents(client).at(request.handle, request.count);
      const TransferBuffer<double> values(request.count);
      get(*alone_.stream, matrix, values.span().data());
      return result(client, values);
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
            const DeviceMatrix matrix = residents(client).at(handle, order, order);
            const TransferBuffer<int> pivots(order + 1);
            std::ranges::copy(alone_.stream->ldl(matrix, upper), pivots.span().begin());
            return result(client, pivots);
          });
  }

  template <class Request>
  void accept_replace(int client, void (Residents::*replace)(Handle, int)) {
    queue(algebra_, client, Client::goes_on, [=, this, request = link_.receive<Request>(client)] {
      (residents(client).*replace)(request.handle, request.order);
      return Reply();
    });
  }

  void accept_ride(int client) {
    queue(sweeps_, client, Client::waits,
          [this, client, request = link_.receive<InteractionRequest>(client)] {
            const TransferBuffer<float> peaks(RIDE_PEAKS * request.ride.lanes.size());
            device_->ride(request.ride, peaks.span());
            return result(client, peaks);
          });
  }

  void accept_sweep(int client) {
    queue(sweeps_, client, Client::waits,
          [this, client, request = link_.receive<SweepRequest>(client)] {
            const TransferBuffer<float> peaks(2 * request.sweep.crossings());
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
  Reply result(int client, const TransferBuffer<T>& values) {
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

  Residents& residents(int client) { return residents_.try_emplace(client, alone_).first->second; }

  Link link_;
  Device* device_;
  ServerGrid alone_;
  TeamWork team_work_;
  NetworkWork network_work_;
  std::vector<RequestHandler> handlers_;
  int sweepers_;
  std::int64_t requests_ = 0;            // of this case
  std::map<int, Residents> residents_;   // the algebra thread's
  std::map<int, std::string> failures_;  // the MPI thread's
  BusyClock busy_;
  Mailbox<Job> algebra_, sweeps_;
  Mailbox<Reply> replies_;
  std::vector<std::jthread> threads_;
};

}  // namespace

void serve(const Link& link, Device& device, bool is_gpu, int clients,
           std::span<const MakeHandler> handlers) {
  Server(link, device, is_gpu, handlers).run(clients);
}

}  // namespace viaduct
