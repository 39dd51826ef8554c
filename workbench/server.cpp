// The workbench over HTTP.
//
// Other users of this machine can reach its port, and so can any page in the user's browser. The
// token keeps both out. Host and Origin are checked too, so that a token which has leaked is of no
// use to a page, also not by a name that leads to this machine.
#include "workbench/server.hpp"

#include <fmt/format.h>
#include <httplib.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

#include "base/stop.hpp"
#include "formats/output_file.hpp"
#include "formats/scratch_folder.hpp"
#include "workbench/page.hpp"
#include "workbench/workbench.hpp"

namespace viaduct::workbench {
namespace {

using httplib::ContentReader;
using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr std::uint64_t max_question_mebibytes = 16;
constexpr int token_digits = 32;

/// The library would take longer to compress a plain body than loopback takes to carry it.
void send(std::string body, const char* type, Response& response) {
  const auto held = std::make_shared<std::string>(std::move(body));
  response.set_content_provider(
      held->size(), type, [held](std::size_t from, std::size_t size, httplib::DataSink& sink) {
        return from + size <= held->size() && sink.write(held->data() + from, size);
      });
}

void refuse(int status, const std::string& why, Response& response) {
  response.status = status;
  send(why + "\n", "text/plain; charset=utf-8", response);
}

/// In a time that does not tell how much of it is right.
bool is_token(const std::string& given, const std::string& token) {
  unsigned differences = given.size() == token.size() ? 0 : 1;
  for (std::size_t i = 0; i < std::min(given.size(), token.size()); ++i)
    differences |= static_cast<unsigned>(given[i] != token[i]);
  return differences == 0;
}

/// Any port will do, since a tunnel to another machine may have its own.
std::optional<std::string> reason_to_refuse(const Request& request, const std::string& token) {
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.rfind(':'));
  if (name != loopback && name != "localhost")
    return "The workbench answers only at its own address.";
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
    return "The workbench answers only its own page.";
  if (!is_token(request.get_param_value("token"), token))
    return "Open the whole address that viaduct workbench printed, with its token.";
  return std::nullopt;
}

/// A body that is too large is refused by its stated length, and else as soon as it passes the
/// limit.
Pieces body_of(const Request& request, const ContentReader& reader, std::uint64_t mebibytes) {
  const std::uint64_t most = mebibytes << 20U;
  const InputError too_large(
      "it is larger than {} MiB, which is the workbench's limit; copy such a file into the folder "
      "yourself",
      mebibytes);
  if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) > most)
    throw too_large;
  if (request.is_multipart_form_data()) throw InputError("the workbench takes no forms");
  return [&reader, most, too_large](const std::function<void(std::string_view)>& take) {
    std::uint64_t bytes = 0;
    const bool is_whole = reader([&](const char* piece, std::size_t size) {
      bytes += size;
      if (bytes <= most) take({piece, size});
      return bytes <= most;
    });
    if (!is_whole)
      throw bytes > most ? too_large : InputError("it did not arrive whole; try again");
  };
}

Json parse_question(const Pieces& body) {
  constexpr int max_depth = 100;
  std::string text;
  body([&](std::string_view piece) { text += piece; });
  return Json::parse(text, [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > max_depth) throw InputError("the question nests more than {} deep", max_depth);
    return true;
  });
}

void report_failure(const Request& /*request*/, Response& response,
                    const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const InputError& error) {
    refuse(400, error.what(), response);
  } catch (const Json::exception& error) {
    refuse(400, error.what(), response);
  } catch (const std::exception& error) {
    refuse(500, message_of(error), response);
  }
}

void add_routes(Workbench& bench, httplib::Server& server) {
  server.Get("/", [](const Request& /*request*/, Response& response) {
    const std::string nonce = random_digits(token_digits);
    response.set_header(
        "Content-Security-Policy",
        fmt::format("default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; "
                    "connect-src 'self'; frame-src 'self'; img-src data:; base-uri 'none'; "
                    "form-action 'none'; frame-ancestors 'none'",
                    nonce));
    send(page_html(nonce), "text/html; charset=utf-8", response);
  });
  server.Get(R"(/(report\.html|model\.html|results\.xlsx))", [&](const Request& request,
                                                                 Response& response) {
    const std::string name = request.matches[1];
    response.set_header("Content-Security-Policy", "sandbox allow-scripts; frame-ancestors 'self'");
    send(bench.file(request.get_param_value("job"), name),
         name.ends_with("html") ? "text/html; charset=utf-8" : "application/octet-stream",
         response);
  });
  server.Post(
      "/upload", [&](const Request& request, Response& response, const ContentReader& reader) {
        const std::string name =
            bench.folder().receive(request.get_param_value("case"), request.get_param_value("name"),
                                   body_of(request, reader, max_upload_mebibytes));
        send(text_of({{"name", name}}), "application/json", response);
      });
  server.Post(
      "/([a-z]+)", [&](const Request& request, Response& response, const ContentReader& reader) {
        const Json question = parse_question(body_of(request, reader, max_question_mebibytes));
        send(text_of(bench.answer(request.matches[1], question), -1), "application/json", response);
      });
}

void add_guards(const std::string& token, httplib::Server& server) {
  constexpr std::size_t threads = 32;  // of which a browser's spare connections hold some
  server.new_task_queue = [] { return new httplib::ThreadPool(threads); };
  server.set_keep_alive_max_count(1);  // so that a refused body is never read as a request
  server.set_keep_alive_timeout(1);
  server.set_tcp_nodelay(true);
  server.set_payload_max_length(max_upload_mebibytes << 20U);
  // By default the library lets a second server share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"Referrer-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"}});
  server.set_exception_handler(report_failure);
  server.set_pre_routing_handler([&token](const Request& request, Response& response) {
    const auto reason = reason_to_refuse(request, token);
    if (reason) refuse(403, *reason, response);
    return reason ? httplib::Server::HandlerResponse::Handled
                  : httplib::Server::HandlerResponse::Unhandled;
  });
}

/// Any user can read a command line, so the browser is given a private file that leads to the
/// address.
void open_browser(const std::string& address, const std::filesystem::path& folder) {
  std::string file = folder / "workbench.html";
  write_file(
      file,
      fmt::format(R"(<meta http-equiv="refresh" content="0;url={0}"><a href="{0}">viaduct</a>)",
                  address));
  std::string opener = "xdg-open";
  const std::array<char*, 3> arguments{opener.data(), file.data(), nullptr};
  posix_spawnattr_t own_session{};  // so that Ctrl-C here does not close the browser
  posix_spawnattr_init(&own_session);
  posix_spawnattr_setflags(&own_session, POSIX_SPAWN_SETSID);
  pid_t child = 0;
  if (posix_spawnp(&child, opener.c_str(), nullptr, &own_session, arguments.data(), environ) == 0)
    std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  posix_spawnattr_destroy(&own_session);
}

}  // namespace

void serve(const std::optional<std::filesystem::path>& opened, int port, bool opens_browser) {
  Workbench bench(opened);
  const std::string token = random_digits(token_digits);
  httplib::Server server;
  add_guards(token, server);
  add_routes(bench, server);
  const int bound = port == 0                             ? server.bind_to_any_port(loopback)
                    : server.bind_to_port(loopback, port) ? port
                                                          : -1;
  if (bound < 0) throw InputError("cannot listen on port {}; choose another --port, or none", port);

  catch_stop_signals();
  const std::string address = fmt::format("http://{}:{}/?token={}", loopback, bound, token);
  std::optional<ScratchFolder> lead;
  if (opens_browser) open_browser(address, lead.emplace(bench.folder().own_folder()).path());
  fmt::print("{}\n", address);
  std::fflush(stdout);
  fmt::print(
      stderr,
      "Open that address in a browser. The workbench uses the files under {}. Ctrl-C ends it.\n",
      bench.folder().root().string());
  const std::future<bool> serving =
      std::async(std::launch::async, [&] { return server.listen_after_bind(); });
  while (serving.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout) {
    if (stop_requested() && server.is_running()) server.stop();
  }
}

}  // namespace viaduct::workbench
