// The client's side of each conversation with a server.
#include "protocol/server_client.hpp"

namespace viaduct {

void ServerClient::multiply(ProductShape shape, Operand a, Operand b, Operand c,
                            double beta) const {
  const auto [m, n, k] = shape;
  link_.send(server_, ProductRequest{});
  link_.send(server_, Dimensions{shape});
  link_.send(server_, Matrices{a.handle, b.handle, c.handle, beta});
  if (a.handle == travelling || b.handle == travelling) link_.await<Acknowledge>(server_);
  if (a.handle == travelling) link_.send_array(server_, Tag::a, std::span(a.values, m * k));
  if (b.handle == travelling) link_.send_array(server_, Tag::b, std::span(b.values, k * n));
  if (c.handle == travelling) link_.receive_array(server_, Tag::result, std::span(c.values, m * n));
}

Handle ServerClient::reserve(std::int64_t count) {
  link_.send(server_, Reserve{++last_handle_, count});
  return last_handle_;
}

void ServerClient::store(Handle handle, std::span<const double> values) const {
  link_.send(server_, Store{handle, std::ssize(values)});
  link_.await<Acknowledge>(server_);
  link_.send_array(server_, Tag::a, values);
}

void ServerClient::fetch(Handle handle, std::span<double> values) const {
  link_.send(server_, Fetch{handle, std::ssize(values)});
  link_.receive_array(server_, Tag::result, values);
}

void ServerClient::release(Handle handle) const { link_.send(server_, Release{handle, 0}); }

void ServerClient::factorise(Handle handle, bool upper, std::span<int> pivots) const {
  link_.send(server_, Factorise{handle, static_cast<int>(pivots.size()) - 1, upper});
  link_.receive_array(server_, Tag::result, pivots);
}

void ServerClient::invert(Handle handle, int order) const {
  link_.send(server_, Invert{handle, order});
}

void ServerClient::exponentiate(Handle handle, int order) const {
  link_.send(server_, Exponentiate{handle, order});
}

void ServerClient::sweep(const Sweep& sweep, std::span<float> peaks) const {
  link_.send(server_, SweepRequest{sweep});
  link_.receive_array(server_, Tag::result, peaks);
}

void ServerClient::ride(const InteractionBatch& ride, std::span<float> peaks) const {
  link_.send(server_, InteractionRequest{ride});
  link_.receive_array(server_, Tag::result, peaks);
}

void ServerClient::close() const { link_.send(server_, Close{}); }

}  // namespace viaduct
