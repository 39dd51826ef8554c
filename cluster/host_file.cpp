// A list of hosts.
#include "cluster/host_file.hpp"

#include <boost/algorithm/string.hpp>

#include <charconv>
#include <map>

#include "base/names.hpp"
#include "formats/text_file.hpp"

namespace viaduct {
namespace {

constexpr int max_mebibytes = 16;
constexpr int max_cores = 100'000;
constexpr std::string_view example =
    R"(write a line such as "node7:16" or "node7 slots=16 gpus=2")";

std::vector<std::string> words_of(std::string line) {
  line.erase(std::min(line.find('#'), line.size()));

  boost::replace_all(line, "\u00A0", " ");
  std::vector<std::string> words;
  boost::split(words, line, boost::is_any_of(" \t:=,;\""));
  std::erase(words, "");
  return words;
}

// One that starts with a dash would be an option to ssh.
bool is_host_name(const std::string& name) {
  return name.size() < 256 && std::isalnum(static_cast<unsigned char>(name[0])) != 0 &&
         boost::all(name, boost::is_alnum() || boost::is_any_of("-._"));
}

Host read_line(const std::vector<std::string>& words, const std::string& place) {
  if (!is_host_name(words[0]))
    throw InputError("{}: {} is not a host's name; {}", place, quote(words[0]), example);
  constexpr std::array<std::string_view, 4> keys{"gpus", "slots", "cores", "max_slots"};
  Host host{words[0], {}, {}, {}, place};
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const auto known = word + 1 == words.end() ? std::nullopt : find_name(*word, keys);
    const std::string_view key = known ? keys.at(*known) : "cores";
    if (known) ++word;
    std::optional<int> ignored;
    std::optional<int>& count = key == "gpus"        ? host.gpus
                                : key == "max_slots" ? ignored
                                                     : host.cores;
    int value = -1;
    const char* end = word->data() + word->size();
    const bool whole = std::from_chars(word->data(), end, value).ptr == end;
    if (!whole || count || value < (key == "gpus" ? 0 : 1) || value > max_cores)
      throw InputError("{}: cannot read {} after {}; {}", place, quote(*word), host.name, example);
    count = value;
  }
  return host;
}

}  // namespace

std::vector<Host> read_host_file(const std::filesystem::path& file) {
  std::string text = read_text(file, max_mebibytes).utf8;
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');

  std::vector<Host> hosts;
  std::map<std::string, std::size_t> numbers;
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::vector<std::string> words = words_of(line);
    if (words.empty()) continue;
    const Host host = read_line(words, fmt::format("{}:{}", file.string(), number));
    const auto [known, is_new] = numbers.try_emplace(boost::to_lower_copy(host.name), hosts.size());
    if (is_new) {
      if (hosts.size() == max_hosts)
        throw InputError("{}: a job takes at most {} hosts", host.place, max_hosts);
      hosts.push_back(host);
      continue;
    }
    Host& first = hosts[known->second];
    first.cores = std::min(max_cores, first.cores.value_or(1) + host.cores.value_or(1));
    if (host.gpus) first.gpus = std::min(max_cores, first.gpus.value_or(0) + *host.gpus);
  }
  if (hosts.empty()) throw InputError("{}: it names no host; {}", file.string(), example);
  return hosts;
}

}  // namespace viaduct
