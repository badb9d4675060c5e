#include "sim/clock/programs.hpp"

namespace fauxlet::sim {

#ifndef __x86_64__
Result<std::unique_ptr<Programs>> trace_programs(Time /*start*/) { return Error{"the virtual clock needs x86-64"}; }
#endif

}  // namespace fauxlet::sim
