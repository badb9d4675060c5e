#include "fakes/runtime/sandbox/system_calls.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/audit.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <sstream>
#include <utility>

#include "fakes/host/real/confined_root.hpp"
#include "fauxlet/core/files.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

#ifdef __aarch64__
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#endif

iovec remote_memory(std::uint64_t address, std::size_t size) {
  return {reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr)
}

sock_filter load_word(std::size_t offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(offset));
}

/// Goes on if the test holds, and otherwise skips that many instructions.
sock_filter require(std::uint16_t test, std::uint32_t value, std::uint8_t skipped) {
  return {static_cast<std::uint16_t>(BPF_JMP | test | BPF_K), 0, skipped, value};
}

bool meets(const SystemCall& call, const CallCondition& condition) {
  const auto value = static_cast<std::uint32_t>(call.argument(condition.index));
  return condition.test == CallCondition::Test::Equal ? value == condition.value : (value & condition.value) != 0;
}

}  // namespace

ProcFields::ProcFields(const std::string& file) {
  std::ostringstream text;
  text << '\n' << std::ifstream(file).rdbuf();
  text_ = std::move(text).str();
}

std::vector<std::int64_t> ProcFields::numbers(std::string_view name) const {
  const std::size_t start = text_.find(fmt::format("\n{}:", name));
  if (start == std::string::npos) return {};
  std::istringstream line(text_.substr(start + name.size() + 2));
  line >> std::setbase(0);
  return {std::istream_iterator<std::int64_t>(line), {}};
}

std::int64_t ProcFields::number(std::string_view name) const {
  const std::vector<std::int64_t> all = numbers(name);
  return all.empty() ? 0 : all.back();
}

std::string SystemCall::proc_file(std::string_view name) const { return fmt::format("/proc/{}/{}", thread(), name); }

bool SystemCall::waits() const { return ioctl(listener_, SECCOMP_IOCTL_NOTIF_ID_VALID, &notice_.id) == 0; }

bool SystemCall::read_at(std::uint64_t address, void* into, std::size_t size) const {
  const iovec here{into, size};
  const iovec there = remote_memory(address, size);
  return std::cmp_equal(process_vm_readv(thread(), &here, 1, &there, 1, 0), size) && waits();
}

bool SystemCall::write(std::size_t index, const void* from, std::size_t size) const {
  const iovec here{const_cast<void*>(from), size};
  const iovec there = remote_memory(argument(index), size);
  return waits() && std::cmp_equal(process_vm_writev(thread(), &here, 1, &there, 1, 0), size);
}

std::optional<std::string> SystemCall::text(std::size_t index) const {
  std::string bytes(PATH_MAX, '\0');
  const iovec here{bytes.data(), bytes.size()};
  const iovec there = remote_memory(argument(index), bytes.size());
  // The read stops short at a page that is not mapped.
  const ssize_t count = process_vm_readv(thread(), &here, 1, &there, 1, 0);
  const std::size_t length = bytes.find('\0');
  if (std::cmp_greater_equal(length, count) || !waits()) return std::nullopt;
  bytes.resize(length);
  return bytes;
}

std::optional<std::string> SystemCall::path(int directory, std::size_t index) const {
  const std::optional<std::string> given = text(index);
  if (!given || given->empty()) return std::nullopt;
  if (given->starts_with('/')) return clean_path(*given);
  const std::optional<std::string> start = path_of_descriptor(directory);
  return start ? std::optional(clean_path(*start + "/" + *given)) : std::nullopt;
}

std::optional<std::string> SystemCall::path_of_descriptor(int number) const {
  std::error_code gone;
  std::string path =
      std::filesystem::read_symlink(proc_file(number == AT_FDCWD ? "cwd" : fmt::format("fd/{}", number)), gone);
  return path.starts_with('/') ? std::optional(std::move(path)) : std::nullopt;
}

wire::Descriptor SystemCall::open(const std::string& path, int flags) const {
  const wire::Descriptor root(::open(proc_file("root").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!root || !waits()) return {};
  return host::open_beneath(root.get(), path, flags);
}

wire::Descriptor SystemCall::descriptor(std::size_t index) const {
  const auto process = static_cast<pid_t>(ProcFields(proc_file("status")).number("Tgid"));
  const wire::Descriptor handle(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
  if (!waits()) return {};
  return wire::Descriptor(static_cast<int>(syscall(SYS_pidfd_getfd, handle.get(), integer(index), 0)));
}

int SystemCall::give(const wire::Descriptor& descriptor, bool close_on_exec, std::optional<int> number) const {
  seccomp_notif_addfd added{};
  added.id = notice_.id;
  added.flags = number ? SECCOMP_ADDFD_FLAG_SETFD : 0;
  added.srcfd = static_cast<std::uint32_t>(descriptor.get());
  added.newfd = static_cast<std::uint32_t>(number.value_or(0));
  added.newfd_flags = close_on_exec ? O_CLOEXEC : 0;
  const auto given = static_cast<int>(TEMP_FAILURE_RETRY(ioctl(listener_, SECCOMP_IOCTL_NOTIF_ADDFD, &added)));
  return given < 0 ? -errno : given;
}

CallFilter::CallFilter(const CallHandlers& handlers) {
  constexpr sock_filter kAllow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  code_ = {load_word(offsetof(seccomp_data, arch)), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 1, 0), kAllow};
  for (const auto& [number, answer, condition] : handlers) {
    code_.push_back(load_word(offsetof(seccomp_data, nr)));
    code_.push_back(require(BPF_JEQ, static_cast<std::uint32_t>(number), condition ? 3 : 1));
    if (condition) {
      code_.push_back(load_word(offsetof(seccomp_data, args) + (condition->index * sizeof(std::uint64_t))));
      code_.push_back(require(condition->test == CallCondition::Test::Equal ? BPF_JEQ : BPF_JSET, condition->value, 1));
    }
    code_.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF));
  }
  code_.push_back(kAllow);
}

int CallFilter::install() const {
  const sock_fprog program{static_cast<std::uint16_t>(code_.size()), const_cast<sock_filter*>(code_.data())};
  // Without the second flag a signal can restart a call that has been carried out. Linux has it from 5.19 on.
  unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
  const auto attempt = [&] { return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program)); };
  int listener = attempt();
  if (listener < 0 && errno == EINVAL) {
    flags = SECCOMP_FILTER_FLAG_NEW_LISTENER;
    listener = attempt();
  }
  if (listener < 0 && errno == EACCES && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) listener = attempt();
  return listener;
}

CallInterceptor::CallInterceptor(wire::Reactor& reactor, wire::Descriptor listener, CallHandlers handlers,
                                 std::function<bool()> is_active)
    : listener_(std::move(listener)),
      handlers_(std::move(handlers)),
      is_active_(std::move(is_active)),
      called_(reactor.on_readable(listener_.get(), [this] { answer_next(); })) {}

void CallInterceptor::let_through() {
  handlers_.clear();
  is_active_ = nullptr;
  // A limit keeps a program that calls without end from holding the caller.
  for (int answered = 0; answered < 256 && answer_next();) ++answered;
}

bool CallInterceptor::answer_next() {
  // Receiving blocks if no call waits, whatever the descriptor's flags.
  pollfd waiting{listener_.get(), POLLIN, 0};
  poll(&waiting, 1, 0);
  if ((waiting.revents & POLLHUP) != 0) called_.reset();
  seccomp_notif notice{};
  if ((waiting.revents & POLLIN) == 0 || ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) return false;

  const Answer answer = ask_handlers(notice);
  seccomp_notif_resp response{};
  response.id = notice.id;
  if (!answer) {
    response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  } else if (*answer < 0) {
    response.error = static_cast<int>(*answer);
  } else {
    response.val = *answer;
  }
  ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
  return true;
}

Answer CallInterceptor::ask_handlers(const seccomp_notif& notice) const {
  if (is_active_ && !is_active_()) return std::nullopt;
  const SystemCall call(listener_.get(), notice);
  for (const CallHandler& handler : handlers_) {
    if (handler.number != notice.data.nr || (handler.condition && !meets(call, *handler.condition))) continue;
    if (const Answer answer = handler.answer(call)) return answer;
  }
  return std::nullopt;
}

}  // namespace fauxlet::fakes::runtime::sandbox
