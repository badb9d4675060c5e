#include "sim/clock/tracer/clock_patch.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <sys/auxv.h>

#include <climits>
#include <cstring>

// This code is copied into the vDSO of each program, and is followed there by the three ClockWords.
// The masks have a bit for each clock ID: 0x8f3 is kTimeClocks, and 0xd2 is kMonotonicClocks.
asm(R"(.pushsection .rodata
  .balign 8
fauxlet_vdso_code:
1:  mov 7f+16(%rip), %rcx
    mov $1, %eax
    lock xadd %rax, (%rcx)
    add 7f(%rip), %rax
    ret
2:  xor %edx, %edx
    mov $1000000000, %ecx
    div %rcx
    ret
fauxlet_vdso_clock_gettime:
    cmp $11, %edi
    ja 4f
    mov $0x8f3, %ecx
    bt %edi, %ecx
    jnc 4f
    call 1b
    mov $0xd2, %ecx
    bt %edi, %ecx
    jnc 3f
    sub 7f+8(%rip), %rax
3:  call 2b
    mov %rax, (%rsi)
    mov %rdx, 8(%rsi)
    xor %eax, %eax
    ret
4:  mov $228, %eax
    syscall
    ret
fauxlet_vdso_gettimeofday:
    test %rsi, %rsi
    jz 41f
    movq $0, (%rsi)
41: test %rdi, %rdi
    jz 5f
    call 1b
    call 2b
    mov %rax, (%rdi)
    mov %edx, %eax
    xor %edx, %edx
    mov $1000, %ecx
    div %ecx
    mov %rax, 8(%rdi)
5:  xor %eax, %eax
    ret
fauxlet_vdso_time:
    call 1b
    call 2b
    test %rdi, %rdi
    jz 6f
    mov %rax, (%rdi)
6:  ret
  .balign 8
7:
fauxlet_vdso_end:
  .popsection)");

// NOLINTBEGIN(*-avoid-c-arrays)
extern "C" [[gnu::visibility("hidden")]] const char fauxlet_vdso_code[];
extern "C" [[gnu::visibility("hidden")]] const char fauxlet_vdso_clock_gettime[];
extern "C" [[gnu::visibility("hidden")]] const char fauxlet_vdso_gettimeofday[];
extern "C" [[gnu::visibility("hidden")]] const char fauxlet_vdso_time[];
extern "C" [[gnu::visibility("hidden")]] const char fauxlet_vdso_end[];
// NOLINTEND(*-avoid-c-arrays)

namespace fauxlet::sim::tracer {
namespace {

constexpr std::uint64_t kMonotonicClocks =
    1U << CLOCK_MONOTONIC | 1U << CLOCK_MONOTONIC_RAW | 1U << CLOCK_MONOTONIC_COARSE | 1U << CLOCK_BOOTTIME;
constexpr std::uint64_t kTimeClocks =
    kMonotonicClocks | 1U << CLOCK_REALTIME | 1U << CLOCK_REALTIME_COARSE | 1U << CLOCK_TAI;
static_assert(kMonotonicClocks == 0xd2 && kTimeClocks == 0x8f3);
constexpr char kJump = '\xe9';
constexpr std::size_t kJumpBytes = 5;

struct ClockWords {
  Time now;
  Time boot;
  /// The vDSO cannot be written by its process, so readings are counted in the unused last word of the first stack.
  Address readings;
};

Address auxiliary_value(std::string_view vector, std::uint64_t type) {
  for (Elf64_auxv_t entry{}; vector.size() >= sizeof entry; vector.remove_prefix(sizeof entry)) {
    std::memcpy(&entry, vector.data(), sizeof entry);
    if (entry.a_type == type) return entry.a_un.a_val;
  }
  return 0;
}

/// The kernel puts the program's path right below that word.
Address last_word_of_stack(const Memory& memory, Address path) {
  for (Address end = (path | (PATH_MAX - 1)) + 1; end < path + 3 * Address{PATH_MAX}; end += PATH_MAX) {
    if (end > path + sizeof(Address) && memory.get<Address>(end - sizeof(Address)) == 0) return end - sizeof(Address);
  }
  return 0;
}

}  // namespace

std::optional<Time> Clocks::origin_of(std::uint64_t clock) const {
  const auto id = static_cast<std::uint32_t>(clock);
  if (id > CLOCK_TAI || (kTimeClocks >> id & 1U) == 0) return std::nullopt;
  return (kMonotonicClocks >> id & 1U) != 0 ? boot : Time();
}

Result<ClockPatch> ClockPatch::make() {
  const auto* own = reinterpret_cast<const char*>(::getauxval(AT_SYSINFO_EHDR));  // NOLINT(performance-no-int-to-ptr)
  void* library = ::dlopen("linux-vdso.so.1", RTLD_NOLOAD | RTLD_LAZY);
  if (own == nullptr || library == nullptr) return Error{"this kernel has no vDSO"};

  // The code takes the place of the section headers, which no loader reads.
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(own);
  const std::size_t start = (header.e_shoff + 7) / 8 * 8;
  const std::string_view code(fauxlet_vdso_code, fauxlet_vdso_end);
  if (start + code.size() + sizeof(ClockWords) > header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize)
    return Error{"this kernel's vDSO has no room for another clock"};
  ClockPatch patch;
  patch.image_.append(own, start).append(code);
  patch.words_ = patch.image_.size();

  for (const auto& [name, replacement] : {std::pair("__vdso_clock_gettime", &fauxlet_vdso_clock_gettime[0]),
                                          std::pair("__vdso_gettimeofday", &fauxlet_vdso_gettimeofday[0]),
                                          std::pair("__vdso_time", &fauxlet_vdso_time[0])}) {
    const auto* function = static_cast<const char*>(::dlsym(library, name));
    if (function == nullptr) return Error{std::string("this kernel's vDSO lacks ") + name};
    const auto entry = static_cast<std::size_t>(function - own);
    const auto distance =
        static_cast<std::int32_t>(start + static_cast<std::size_t>(replacement - code.data()) - entry - kJumpBytes);
    patch.image_[entry] = kJump;
    std::memcpy(&patch.image_[entry + 1], &distance, sizeof distance);
  }
  return patch;
}

bool ClockPatch::install(pid_t process, const Memory& memory, const Clocks& clocks) const {
  const std::string vector = proc_file(process, "auxv");
  const Address vdso = auxiliary_value(vector, AT_SYSINFO_EHDR);
  const ClockWords words{clocks.now, clocks.boot, last_word_of_stack(memory, auxiliary_value(vector, AT_EXECFN))};
  return vdso != 0 && words.readings != 0 && memory.get<char>(vdso + EI_CLASS) == ELFCLASS64 &&
         memory.put(vdso + words_, words) && memory.write(vdso, image_.data(), image_.size());
}

Address ClockPatch::time_word(pid_t process) const {
  const Address vdso = auxiliary_value(proc_file(process, "auxv"), AT_SYSINFO_EHDR);
  return vdso == 0 ? 0 : vdso + words_;
}

}  // namespace fauxlet::sim::tracer
