#include "sim/live/private_folder.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>

#include "src/wire/tls/secrets.hpp"

namespace fauxlet::sim {
namespace {

// It first ends what the user's commands have left running outside their process groups, which it knows by a variable
// that they inherit. It tries again because programs that die with this process may still be writing, and may have
// locked folders.
constexpr const char* kJanitorScript = R"(
read -r line
[ -d "$1/kubectl-cache" ] && for attempt in 1 2 3; do
  left=$(grep -lszxF "FAUXLET_RUN=$1" /proc/[0-9]*/environ | cut -d/ -f3)
  [ -n "$left" ] || break
  kill -s KILL $left
done
for attempt in 1 2 3 4 5 6 7 8 9 10; do
  rm -rf -- "$1" && exit
  chmod -R u+rwX -- "$1"
  sleep 0.1
done)";

/// In a session of its own and deaf to signals, so that what ends this process's group does not end it too.
Result<pid_t> start_janitor(int input, std::string folder) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  std::array<std::string, 5> words{"sh", "-c", std::string("trap '' HUP INT TERM") + kJanitorScript, "janitor",
                                   "PATH=/usr/bin:/bin"};
  const std::array<char*, 6> arguments{words[0].data(), words[1].data(), words[2].data(),
                                       words[3].data(), folder.data(),   nullptr};
  const std::array<char*, 2> environment{words[4].data(), nullptr};
  pid_t janitor = 0;
  const int failure = posix_spawn(&janitor, "/bin/sh", &actions, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return wire::system_error("fork/exec /bin/sh", failure);
  return janitor;
}

/// Memory if it will do, since each container has some twenty folders, and a disk can take milliseconds to free one.
std::string usual_parent() {
  constexpr const char* kMemory = "/dev/shm";
  constexpr std::uint64_t kEnoughBytes = std::uint64_t{1} << 30U;
  struct statvfs memory{};
  const bool will_do = ::statvfs(kMemory, &memory) == 0 && (memory.f_flag & ST_NOEXEC) == 0 &&
                       memory.f_bavail * memory.f_frsize >= kEnoughBytes && ::access(kMemory, W_OK) == 0;
  return will_do ? kMemory : "/tmp";
}

}  // namespace

Result<std::unique_ptr<PrivateFolder>> PrivateFolder::make() {
  const char* chosen = std::getenv("TMPDIR");
  const std::string parent = chosen != nullptr && *chosen != '\0' ? chosen : usual_parent();
  const std::string action = "cannot make a folder in " + parent + " (see TMPDIR)";
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(parent, error);
  if (error) return wire::system_error(action, error.value());
  const std::string path = real / ("fauxlet-" + wire::tls::encode_hex(wire::tls::random_bytes(8)));

  // The janitor comes first, so that there is no moment at which the folder has none.
  auto ends = wire::make_socket_pair();
  if (!ends) return ends.error();
  const Result<pid_t> janitor = start_janitor(ends->first.get(), path);
  if (!janitor) return janitor.error();
  auto folder = std::make_unique<PrivateFolder>(path, *janitor, std::move(ends->second));
  if (::mkdir(path.c_str(), S_IRWXU) != 0) return wire::system_error(action);
  return folder;
}

PrivateFolder::~PrivateFolder() {
  // Closing would not do while a forked child still holds a copy.
  ::shutdown(lifeline_.get(), SHUT_RDWR);
  while (::waitpid(janitor_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace fauxlet::sim
