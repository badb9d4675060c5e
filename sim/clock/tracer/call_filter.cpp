#include "sim/clock/tracer/call_filter.hpp"

#include <linux/audit.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>

#include "sim/clock/tracer/timed_wait.hpp"

namespace fauxlet::sim::tracer {
namespace {

using Code = std::vector<sock_filter>;

constexpr sock_filter kAllow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
constexpr sock_filter kStop = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE);

sock_filter load(std::size_t offset) { return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<__u32>(offset)); }

sock_filter load_argument(std::size_t index, std::size_t half = 0) {
  return load(offsetof(seccomp_data, args) + 8 * index + 4 * half);
}

/// Skips `yes` or `no` instructions, by whether what was loaded equals the value.
sock_filter if_equal(long value, std::size_t yes, std::size_t no) {
  return BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<__u32>(value), static_cast<__u8>(yes), static_cast<__u8>(no));
}

Code stop_if_timed(const WaitingCall& call) {
  Code code;
  // The other operations of a futex keep a count where a wait has its time-out.
  if (call.number == SYS_futex) {
    code = {load_argument(1), BPF_STMT(BPF_ALU | BPF_AND | BPF_K, static_cast<__u32>(FUTEX_CMD_MASK)),
            if_equal(FUTEX_WAIT, 2, 0), if_equal(FUTEX_WAIT_BITSET, 1, 0), kAllow};
  }
  code.push_back(load_argument(call.timeout));
  if (call.unit == WaitingCall::Unit::Milliseconds) {
    code.insert(code.end(), {BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, 1U << 31U, 2, 0), if_equal(0, 1, 0), kStop, kAllow});
  } else {
    code.insert(code.end(), {if_equal(0, 0, 2), load_argument(call.timeout, 1), if_equal(0, 1, 0), kStop, kAllow});
  }
  return code;
}

}  // namespace

CallFilter::CallFilter()
    : code_{load(offsetof(seccomp_data, arch)), if_equal(AUDIT_ARCH_X86_64, 1, 0), kAllow,
            load(offsetof(seccomp_data, nr))} {
  const auto on = [this](long number, const Code& verdict) {
    code_.push_back(if_equal(number, 0, verdict.size()));
    code_.insert(code_.end(), verdict.begin(), verdict.end());
  };
  for (const WaitingCall& call : waiting_calls()) on(call.number, stop_if_timed(call));
  for (const long number :
       {SYS_clock_gettime, SYS_gettimeofday, SYS_time, SYS_alarm, SYS_setitimer, SYS_getitimer, SYS_timer_settime,
        SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_socket}) {
    on(number, {kStop});
  }
  on(SYS_setsockopt,
     {load_argument(1), if_equal(SOL_SOCKET, 0, 3), load_argument(2), if_equal(SO_RCVTIMEO, 0, 1), kStop, kAllow});
  code_.push_back(kAllow);
}

int CallFilter::install() const {
  const sock_fprog program{static_cast<unsigned short>(code_.size()), const_cast<sock_filter*>(code_.data())};
  // Without the flag, older kernels slow a filtered process down against speculative execution.
  const auto attempt = [&] {
    return ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0;
  };
  return attempt() || (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && attempt()) ? 0 : errno;
}

}  // namespace fauxlet::sim::tracer
