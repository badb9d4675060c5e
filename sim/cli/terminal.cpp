#include "sim/cli/terminal.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace fauxlet::sim {

reports::Colour output_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  const bool allowed = refusal == nullptr || *refusal == '\0';
  return allowed && isatty(STDOUT_FILENO) != 0 ? reports::Colour::On : reports::Colour::Off;
}

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void print_error(const InputError& error) {
  const reports::Place place = error.place.file.empty() ? reports::Place{"fauxlet"} : error.place;
  std::fputs(reports::to_text({.place = place, .message = "error: " + error.message}, reports::Colour::Off).c_str(),
             stderr);
}

}  // namespace fauxlet::sim
