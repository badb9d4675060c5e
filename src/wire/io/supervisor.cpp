#include "src/wire/io/supervisor.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

namespace fauxlet::wire {

int Supervisor::reap(int child) {
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
  return status;
}

void Supervisor::pause(Duration length) { std::this_thread::sleep_for(length); }

}  // namespace fauxlet::wire
