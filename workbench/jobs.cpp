// Work that runs behind the page.
#include "workbench/jobs.hpp"

namespace viaduct::workbench {

bool Job::is_current() const {
  const std::scoped_lock turn(turn_);
  return std::ranges::all_of(
      stamps_, [](const auto& file) { return FileStamp::of(file.first) == file.second; });
}

// One that failed is tried again, since a file that it could not read may have been mended.
bool Job::answers(const std::string& question) const {
  return question == question_ && watch_.stop == 0 && !has_failed_ && is_current();
}

Json Job::news(const Json& known) {
  constexpr std::chrono::milliseconds moment(120);
  std::unique_lock turn(turn_);
  const Json had = known.value("job", Json()) == name_ ? known.at("findings") : Json::array();
  const auto is_new = [&](const std::string& name) {
    return findings_.contains(name) && std::ranges::count(had, Json(name)) == 0;
  };
  changed_.wait_for(turn, moment,
                    [&] { return status_["state"] != "running" || is_new("result"); });
  Json news = status_;
  news.emplace("job", name_);
  news.emplace("share", watch_.share.load());
  news.emplace("seconds", time_.seconds());
  news["findings"] = Json::object();
  for (const auto& [name, finding] : findings_) {
    if (is_new(name)) news["findings"][name] = finding;
  }
  return news;
}

void Job::publish(const std::string& name, Json finding) {
  const std::scoped_lock turn(turn_);
  findings_[name] = std::move(finding);
  changed_.notify_all();
}

void Job::depend_on(const CaseSource& source) {
  const std::scoped_lock turn(turn_);
  stamps_.insert(source.stamps.begin(), source.stamps.end());
}

void Job::run() {
  const Watched watched(&watch_);
  Json ending{{"state", "done"}};
  try {
    work();
  } catch (const Stopped&) {
    ending["state"] = "stopped";
  } catch (const std::exception& error) {
    has_failed_ = true;
    ending = {{"state", "failed"}, {"error", message_of(error)}};
  }
  const std::scoped_lock turn(turn_);
  status_.update(ending);
  status_["seconds"] = time_.seconds();
  changed_.notify_all();
}

Lanes::~Lanes() {
  for (const auto& [lane, job] : entries_) job->watch_.stop = 1;
}

std::shared_ptr<Job> Lanes::ask(const std::string& lane, const std::string& question,
                                const std::function<std::shared_ptr<Job>()>& make) {
  constexpr std::size_t max_lanes = 24;  // so that closed tabs do not keep their results for ever
  const std::scoped_lock turn(turn_);
  const auto fitting = std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.second->answers(question); });
  const std::shared_ptr<Job> known = fitting == entries_.end() ? nullptr : fitting->second;
  if (known) entries_.erase(fitting);
  if (const auto own = std::ranges::find(entries_, lane, &Entry::first); own != entries_.end()) {
    own->second->watch_.stop = 1;
    entries_.erase(own);
  }
  if (known) return entries_.emplace_front(lane, known).second;
  if (entries_.size() == max_lanes) {
    entries_.back().second->watch_.stop = 1;
    entries_.pop_back();
  }
  std::erase_if(threads_, [](const std::future<void>& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  const std::shared_ptr<Job> job = entries_.emplace_front(lane, make()).second;
  threads_.push_back(
      std::async(std::launch::async, [own = job]() mutable { std::exchange(own, {})->run(); }));
  return job;
}

std::shared_ptr<Job> Lanes::job_named(const std::string& name) {
  const std::scoped_lock turn(turn_);
  const auto own =
      std::ranges::find(entries_, name, [](const Entry& entry) { return entry.second->name_; });
  return own == entries_.end() ? nullptr : own->second;
}

void Lanes::stop(const std::string& name) {
  if (const std::shared_ptr<Job> job = job_named(name)) job->watch_.stop = 1;
}

}  // namespace viaduct::workbench
