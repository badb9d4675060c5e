#include "fakes/runtime/sandbox/debugger.hpp"

#include <filesystem>
#include <fstream>
#include <string>

namespace fauxlet::fakes::runtime::sandbox {
namespace {

bool has_foreign_tracer(const std::filesystem::path& process) {
  std::ifstream status(process / "status");
  std::string word;
  while (status >> word && word != "TracerPid:") {
  }
  std::error_code gone;
  return status >> word && word != "0" && !std::filesystem::exists("/proc/self/task/" + word, gone);
}

bool tree_has_foreign_tracer(const std::filesystem::path& process) {
  if (has_foreign_tracer(process)) return true;
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(process / "task", gone); thread != end(thread);
       thread.increment(gone)) {
    std::ifstream children(thread->path() / "children");
    for (std::string child; children >> child;) {
      if (tree_has_foreign_tracer("/proc/" + child)) return true;
    }
  }
  return false;
}

}  // namespace

bool is_under_debugger(pid_t process) { return tree_has_foreign_tracer("/proc/" + std::to_string(process)); }

}  // namespace fauxlet::fakes::runtime::sandbox
