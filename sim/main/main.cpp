#ifdef FAUXLET_MIMALLOC
#include <mimalloc.h>
#endif

#include "fauxlet/simulation.hpp"

int main(int argc, char** argv) {
#ifdef FAUXLET_MIMALLOC
  // A large cluster is millions of small values, which huge pages reach with fewer address translations.
  mi_option_enable(mi_option_large_os_pages);
#endif
  return fauxlet::run_command_line(argc, argv, {});
}
