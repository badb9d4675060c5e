#include "sim/sweep/trace_spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "sim/input/field.hpp"

namespace fauxlet::sim {

Result<> TracePart::drain(const std::function<void(std::string_view lines)>& take) const {
  constexpr off_t kBytesAtOnce = off_t{1} << 20U;
  std::string lines;
  for (off_t at = begin; at < end; at += kBytesAtOnce) {
    const off_t wanted = std::min(kBytesAtOnce, end - at);
    const std::size_t kept = lines.size();
    lines.resize(kept + static_cast<std::size_t>(wanted));
    if (::pread(file->get(), &lines[kept], lines.size() - kept, at) != wanted)
      return wire::system_error("cannot be written");
    const std::size_t whole = lines.rfind('\n') + 1;
    take(std::string_view(lines).substr(0, whole));
    lines.erase(0, whole);
    // Where the file system cannot do this, the room is freed when the sweep ends.
    ::fallocate(file->get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, at, wanted);
  }
  return {};
}

TraceSpool::TraceSpool(const std::string& folder) {
  std::string path = folder + "/.fauxlet-XXXXXX";
  file_ = std::make_shared<wire::Descriptor>(::mkostemp(path.data(), O_CLOEXEC | O_APPEND));
  if (!*file_) throw InputError{{folder}, wire::system_error("cannot hold the trace").message};
  ::unlink(path.c_str());
}

Result<> TraceSpool::add(std::string_view line) const {
  const ssize_t written = ::write(file_->get(), line.data(), line.size());
  if (written == std::ssize(line)) return {};
  return wire::system_error("cannot be written", written < 0 ? errno : ENOSPC);
}

TracePart TraceSpool::take() {
  const off_t end = ::lseek(file_->get(), 0, SEEK_END);
  return {file_, std::exchange(taken_, end), end};
}

}  // namespace fauxlet::sim
