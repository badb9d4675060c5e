#include "fauxlet/simulation.hpp"

// jemalloc reads this. Huge pages spare a large cluster a tenth of its time.
extern "C" {
const char* malloc_conf =
    "thp:always";  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables,misc-use-internal-linkage)
}

int main(int argc, char** argv) { return fauxlet::run_command_line(argc, argv, {}); }
