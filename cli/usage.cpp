// The command line's help in other forms than --help.
#include "cli/usage.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include "base/version.hpp"

namespace viaduct {
namespace {

constexpr std::string_view man_page_form = R"roff(.TH VIADUCT 1 "" "viaduct {}"
.SH NAME
viaduct - railway bridges under high-speed trains, with their uncertainty
.SH SYNOPSIS
.B viaduct
.I command
.RI [ argument ]...
.SH DESCRIPTION
viaduct sends every train of a case over its bridge at every speed, for many random variations of
the bridge, and says whether it is safe and how sure that is.
To start:
.PP
.EX
viaduct init span.toml && viaduct run span.toml
.EE
.SH COMMANDS
{}.SH EXIT STATUS
0 if done, also when the bridge fails its checks;
1 if failed;
2 for bad input or usage;
3 with
.B --require-pass
unless every verdict is "passes";
75 if stopped by a signal, after which
.B --resume
goes on.
.SH SEE ALSO
The manual is in
.I share/doc/viaduct
and the examples are in
.IR share/viaduct/configs ,
beside the folder of the program.
)roff";

// With no words to offer, bash offers files. It makes a word of the "=" after an option.
constexpr std::string_view completion_form = R"bash(_viaduct() {{
  local now=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  [[ $before != = ]] || before=${{COMP_WORDS[COMP_CWORD - 2]}}
  case "${{COMP_WORDS[1]}} $before ${{now#=}}" in
{}  esac
  ((COMP_CWORD > 1)) || words='{}--help --version'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "${{now#=}}")
}}
complete -o default -F _viaduct viaduct
)bash";

}  // namespace

std::string man_page(std::span<const CommandUsage> commands) {
  std::string text;
  for (const CommandUsage& command : commands) {
    text += fmt::format(".SS viaduct {}\n{}.\n", command.name, command.help);
    for (const auto& [options, value, help] : command.arguments) {
      text += fmt::format(".TP\n\\fB{}\\fI{}{}\\fR\n{}\n", fmt::join(options, ", "),
                          options.empty() || value.empty() ? "" : " ", value, help);
    }
  }
  return boost::replace_all_copy(fmt::format(man_page_form, version, text), "-", "\\-");
}

std::string completion_script(std::span<const CommandUsage> commands) {
  std::string names;
  std::string offers;
  for (const CommandUsage& command : commands) {
    names += command.name + " ";
    std::string all;
    for (const auto& [options, value, help] : command.arguments) {
      for (const std::string& option : options) all += option + " ";
      if (options.empty() || value.find('|') == std::string::npos) continue;
      offers += fmt::format(
          "    '{} {} '*) words='{}' ;;\n", command.name, options.front(),
          boost::replace_all_copy(boost::replace_first_copy(value, "N|", ""), "|", " "));
    }
    offers += fmt::format("    '{} '*' -'*) words='{}--help' ;;\n", command.name, all);
  }
  return fmt::format(completion_form, offers, names);
}

}  // namespace viaduct
