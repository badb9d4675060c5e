#include "src/wire/io/descriptor.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <system_error>

namespace fauxlet::wire {

void Descriptor::close() {
  if (number_ >= 0) ::close(release());
}

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return system_error("pipe");
  return Pipe{.reader = Descriptor(ends[0]), .writer = Descriptor(ends[1])};
}

Result<std::pair<Descriptor, Descriptor>> make_socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return system_error("socketpair");
  return std::pair(Descriptor(ends[0]), Descriptor(ends[1]));
}

Result<Descriptor> make_memory_file(std::string_view text) {
  Descriptor file(::memfd_create("fauxlet", MFD_CLOEXEC));
  if (!file || ::pwrite(file.get(), text.data(), text.size(), 0) != std::ssize(text))
    return system_error("write a file in memory");
  return file;
}

void make_non_blocking(int descriptor) { ::fcntl(descriptor, F_SETFL, ::fcntl(descriptor, F_GETFL) | O_NONBLOCK); }

bool is_same_file(const Descriptor& one, const Descriptor& other) {
  struct stat first{};
  struct stat second{};
  return ::fstat(one.get(), &first) == 0 && ::fstat(other.get(), &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

std::size_t raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{.rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max};
  return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

Error system_error(std::string_view action) { return system_error(action, errno); }

Error system_error(std::string_view action, int number) {
  std::string cause = std::generic_category().message(number);
  cause.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(cause.front())));
  return Error{std::string(action) + ": " + cause};
}

}  // namespace fauxlet::wire
