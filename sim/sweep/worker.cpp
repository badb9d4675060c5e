#include "sim/sweep/worker.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <utility>

namespace fauxlet::sim {
namespace {

/// False if the other side has gone.
bool send_all(int socket, const void* data, std::size_t size) {
  for (const char* rest = static_cast<const char*>(data); size > 0;) {
    const ssize_t sent = send(socket, rest, size, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent <= 0) return false;
    rest += sent;
    size -= static_cast<std::size_t>(sent);
  }
  return true;
}

bool receive_all(int socket, void* data, std::size_t size) {
  for (char* rest = static_cast<char*>(data); size > 0;) {
    const ssize_t received = recv(socket, rest, size, 0);
    if (received < 0 && errno == EINTR) continue;
    if (received <= 0) return false;
    rest += received;
    size -= static_cast<std::size_t>(received);
  }
  return true;
}

bool send_text(int socket, const std::string& text) {
  const std::size_t size = text.size();
  return send_all(socket, &size, sizeof size) && send_all(socket, text.data(), size);
}

bool receive_text(int socket, std::string& text) {
  std::size_t size = 0;
  if (!receive_all(socket, &size, sizeof size)) return false;
  text.resize(size);
  return receive_all(socket, text.data(), size);
}

bool send_batch(int socket, const Batch& batch) {
  const std::uint64_t numbers[] = {batch.scenario, batch.first_seed, batch.seeds};
  return send_all(socket, numbers, sizeof numbers) && send_text(socket, batch.place);
}

bool receive_batch(int socket, Batch& batch) {
  std::uint64_t numbers[3] = {};
  if (!receive_all(socket, numbers, sizeof numbers)) return false;
  batch = {numbers[0], numbers[1], numbers[2]};
  return receive_text(socket, batch.place);
}

void require_success(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot start a worker process");
}

}  // namespace

void Worker::Progress::begin(std::uint64_t next) {
  since = std::chrono::steady_clock::now();
  seed = next;
}

Worker::Worker(const Job& job, std::optional<TraceSpool> trace) : trace_(std::move(trace)) {
  void* shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require_success(shared != MAP_FAILED);
  progress_ = new (shared) Progress();
  int ends[2] = {-1, -1};
  require_success(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);

  std::fflush(nullptr);
  child_ = fork();
  require_success(child_ >= 0);
  socket_ = ends[child_ == 0 ? 1 : 0];
  close(ends[child_ == 0 ? 0 : 1]);
  if (child_ == 0) serve(job);
}

Worker::~Worker() {
  const auto grace = std::chrono::ceil<std::chrono::milliseconds>(end_of_grace_ - std::chrono::steady_clock::now());
  pollfd reply{.fd = socket_, .events = POLLIN};
  if (progress_->stop_asked && grace.count() > 0) poll(&reply, 1, static_cast<int>(grace.count()));
  // An idle child leaves by itself, so that coverage counters are written and leaks are reported.
  shutdown(socket_, SHUT_RDWR);
  if (child_ > 0 && batch_) kill(child_, SIGKILL);
  reap();
  close(socket_);
  munmap(progress_, sizeof(Progress));
}

void Worker::serve(const Job& job) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The parent decides what an interruption ends.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  const Oversight oversight{.begin = [this](std::uint64_t seed) { progress_->begin(seed); },
                            .stop_asked = [this] { return progress_->stop_asked.load(); },
                            .trace = trace_ ? &*trace_ : nullptr};
  const auto play = [&](const Batch& batch) noexcept { return job(batch, oversight); };
  for (Batch batch; receive_batch(socket_, batch);) {
    if (!send_text(socket_, play(batch))) break;
  }
  std::exit(0);
}

void Worker::assign(const Batch& batch) {
  batch_ = batch;
  progress_->begin(batch.first_seed);
  // If the child is dead, waiting for its reply will tell.
  send_batch(socket_, batch);
}

std::chrono::steady_clock::duration Worker::time_on_seed() const {
  return std::chrono::steady_clock::now() - progress_->since.load();
}

std::optional<std::string> Worker::take_reply() {
  std::string reply;
  if (!receive_text(socket_, reply)) return std::nullopt;
  batch_.reset();
  return reply;
}

void Worker::ask_to_stop(std::chrono::steady_clock::duration grace) {
  progress_->stop_asked = true;
  end_of_grace_ = std::chrono::steady_clock::now() + grace;
}

std::string Worker::end() {
  if (child_ > 0) kill(child_, SIGKILL);
  const int status = reap();
  if (WIFSIGNALED(status)) return fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return fmt::format("exit code {}", WEXITSTATUS(status));
}

int Worker::reap() {
  int status = 0;
  const pid_t child = std::exchange(child_, 0);
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace fauxlet::sim
