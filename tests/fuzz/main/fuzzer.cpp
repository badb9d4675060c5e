#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const fauxlet::fuzz::Target kTarget = fauxlet::fuzz::targets().at(std::getenv("FUZZ_TARGET"));
  kTarget({reinterpret_cast<const char*>(data), size});
  return 0;
}
