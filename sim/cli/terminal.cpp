#include "sim/cli/terminal.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {
namespace {

std::string why_output_was_lost;

}  // namespace

reports::Colour output_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  const bool allowed = refusal == nullptr || *refusal == '\0';
  return allowed && isatty(STDOUT_FILENO) != 0 ? reports::Colour::On : reports::Colour::Off;
}

void print(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) why_output_was_lost = to_lower(std::strerror(errno));
}

const std::string& lost_output() { return why_output_was_lost; }

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

void print_error(const InputError& error) {
  const reports::Place place = error.place.file.empty() ? reports::Place{"fauxlet"} : error.place;
  std::fputs(reports::to_text({.place = place, .message = "error: " + error.message}, reports::Colour::Off).c_str(),
             stderr);
}

}  // namespace fauxlet::sim
