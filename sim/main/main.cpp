#include "fauxlet/simulation.hpp"

// jemalloc reads this. Huge pages spare a large cluster a tenth of its time, and a deep cache holds all that one small
// run frees for the next.
extern "C" {
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables,misc-use-internal-linkage)
const char* malloc_conf = "thp:always,tcache_nslots_small_max:2048,lg_tcache_nslots_mul:4";
}

int main(int argc, char** argv) { return fauxlet::run_command_line(argc, argv, {}); }
