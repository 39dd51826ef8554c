// Reading and writing a job's record, job.json.
#include "service/record.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

#include "base/error.hpp"
#include "base/names.hpp"

namespace viaduct {
namespace {

using Json = nlohmann::ordered_json;
constexpr int format = 1;

}  // namespace

std::optional<JobRecord> read_record(const std::filesystem::path& file) {
  std::ifstream text(file);
  if (!text) return std::nullopt;
  JobRecord record;
  record.id = file.parent_path().filename();
  try {
    const Json json = Json::parse(text);
    if (json.at("format") != format) throw std::runtime_error("a later viaduct wrote it");
    record.state = static_cast<JobRecord::State>(
        find_name(json.at("state").get<std::string>(), JobRecord::state_names).value());
    json.at("user").get_to(record.user);
    json.at("submitted").get_to(record.submitted);
    json.at("percent").get_to(record.percent);
    json.at("attempts").get_to(record.attempts);
    json.at("resumed_crossings").get_to(record.resumed_crossings);
    json.at("exit_status").get_to(record.exit_status);
    json.at("message").get_to(record.message);
  } catch (const std::exception& error) {
    record.state = JobRecord::State::failed;
    record.exit_status = failed_status;
    record.message = fmt::format("cannot read {}: {}", file.string(), error.what());
  }
  return record;
}

void write_record(const JobRecord& record, const std::filesystem::path& file,
                  Durability durability) {
  const Json json{{"format", format},
                  {"state", record.state_name()},
                  {"user", record.user},
                  {"submitted", record.submitted},
                  {"percent", record.percent},
                  {"attempts", record.attempts},
                  {"resumed_crossings", record.resumed_crossings},
                  {"exit_status", record.exit_status},
                  {"message", record.message}};
  replace_file(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n", durability);
}

}  // namespace viaduct
