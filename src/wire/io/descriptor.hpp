#pragma once

#include <string_view>
#include <utility>

#include "fauxlet/core/result.hpp"

namespace fauxlet::wire {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  /// A negative number gives an empty one.
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  void close();

 private:
  int number_ = -1;
};

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

/// Both ends block, and close on exec.
Result<Pipe> make_pipe();
/// Two connected Unix stream sockets that block, and close on exec.
Result<std::pair<Descriptor, Descriptor>> make_socket_pair();
/// A file in memory with this text, to be read from its start.
Result<Descriptor> make_memory_file(std::string_view text);
void make_non_blocking(int descriptor);
/// False if either is empty.
bool is_same_file(const Descriptor& one, const Descriptor& other);
/// Lets this process open as many descriptors as the system allows it, and returns that number.
std::size_t raise_descriptor_limit();

/// "ACTION: no such file or directory", as Go words it. Reads `errno` unless given a number.
Error system_error(std::string_view action);
Error system_error(std::string_view action, int number);

}  // namespace fauxlet::wire
