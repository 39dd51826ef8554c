// What any team can do, and the team of one.
#include "algebra/team.hpp"

namespace viaduct {
namespace {

/// The team of this process alone, whose collective operations do nothing.
class TeamOfOne final : public Team {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }
  [[nodiscard]] std::unique_ptr<Team> split(int /*colour*/) const override { return team_of_one(); }
  void meet() const override {}
  void sum(std::span<double> /*values*/) const override {}
  void sum(std::span<float> /*values*/) const override {}
  void broadcast(std::span<std::byte> /*bytes*/, int /*root*/) const override {}
  void send(std::span<const std::byte> /*bytes*/, int /*to*/) const override {}
  void receive(std::span<std::byte> /*bytes*/, int /*from*/) const override {}
};

}  // namespace

bool Team::all(bool agrees) const {
  double dissenters = agrees ? 0 : 1;
  sum({&dissenters, 1});
  return dissenters == 0;
}

std::vector<std::string> Team::gather(const std::string& own) const {
  std::vector<double> lengths(size());
  lengths[rank()] = static_cast<double>(own.size());
  sum(lengths);
  std::vector texts(size(), own);
  for (int member = 0; member < size(); ++member) {
    texts[member].resize(static_cast<std::size_t>(lengths[member]));
    broadcast(std::as_writable_bytes(std::span(texts[member])), member);
  }
  return texts;
}

std::unique_ptr<Team> team_of_one() { return std::make_unique<TeamOfOne>(); }

}  // namespace viaduct
