#include "src/wire/io/stream.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>

namespace fauxlet::wire {

namespace {

class PlainTransport final : public Transport {
 public:
  explicit PlainTransport(int descriptor) : descriptor_(descriptor) {}

  Step read(std::span<char> into) override {
    const ssize_t count = ::read(descriptor_, into.data(), into.size());
    return count == 0 ? Step{.state = State::Ended} : outcome(count, State::WantsRead, "read");
  }
  Step write(std::string_view bytes) override {
    return outcome(::write(descriptor_, bytes.data(), bytes.size()), State::WantsWrite, "write");
  }
  void end() override {}

 private:
  static Step outcome(ssize_t count, State blocked, std::string_view action) {
    if (count >= 0) return {.bytes = static_cast<std::size_t>(count)};
    if (errno == EAGAIN || errno == EINTR) return {.state = blocked};
    return {.state = State::Failed, .failure = system_error(action).message};
  }

  int descriptor_;
};

constexpr std::size_t kReadBytes = std::size_t{64} << 10U;
/// Reads in one poll, so that a fast writer does not starve the others.
constexpr int kReadsInATurn = 16;

}  // namespace

/// Shared with the callbacks under way, so that a handler may destroy the Stream.
class Stream::Pump : public std::enable_shared_from_this<Pump> {
 public:
  using State = Transport::State;

  Pump(Reactor& reactor, Descriptor descriptor, Handlers handlers, std::unique_ptr<Transport> transport)
      : reactor_(reactor),
        descriptor_(std::move(descriptor)),
        transport_(transport ? std::move(transport) : std::make_unique<PlainTransport>(descriptor_.get())),
        handlers_(std::move(handlers)) {
    make_non_blocking(descriptor_.get());
  }

  std::size_t unsent() const { return outgoing_.size() - sent_; }

  void write(std::string_view bytes) {
    if (ending_ || write_failure_ || !descriptor_) return;
    outgoing_ += bytes;
    drain_unreported_ = true;
    if (write_state_ == State::Moved) schedule();
  }

  void end() {
    ending_ = true;
    schedule();
  }

  void pause(bool paused) {
    if (std::exchange(paused_, paused) == paused) return;
    // The transport may hold bytes that the descriptor no longer shows.
    if (!paused) schedule_read();
    watch();
  }

  void close() {
    readable_.reset();
    writable_.reset();
    descriptor_.close();
  }

  void flush() {
    send();
    schedule();
  }

  void send() {
    while (descriptor_ && unsent() > 0) {
      Transport::Step step = transport_->write(std::string_view(outgoing_).substr(sent_));
      write_state_ = step.state;
      if (step.state == State::WantsRead) shaking_hands_ = true;
      if (step.state == State::WantsRead || step.state == State::WantsWrite) break;
      if (step.state != State::Moved) {
        write_failure_ = Error{step.failure.empty() ? "write: broken pipe" : std::move(step.failure)};
        step.bytes = unsent();
        // The peer may have said why before it left.
        schedule_read();
      }
      sent_ += step.bytes;
      if (std::exchange(shaking_hands_, false)) schedule_read();
    }
    compact();
    watch();
  }

  void watch() {
    if (!descriptor_) return;
    const bool blocked = unsent() > 0;
    const bool for_read =
        (reading() && read_state_ != State::WantsWrite) || (blocked && write_state_ == State::WantsRead);
    const bool for_write =
        (reading() && read_state_ == State::WantsWrite) || (blocked && write_state_ == State::WantsWrite);
    if (!for_read) readable_.reset();
    if (!for_write) writable_.reset();
    if (for_read && !readable_) readable_ = reactor_.on_readable(descriptor_.get(), turn_callback(true));
    if (for_write && !writable_) {
      writable_ = reactor_.on_writable(descriptor_.get(), turn_callback(false));
    }
  }

 private:
  bool reading() const { return descriptor_ && handlers_.on_data && !paused_ && !end_reported_; }

  std::function<void()> turn_callback(bool readable) {
    return [weak = weak_from_this(), readable] {
      const auto self = weak.lock();
      if (!self) return;
      self->read_due_ = self->read_due_ || readable || self->read_state_ == State::WantsWrite;
      self->turn();
    };
  }

  void schedule() {
    if (std::exchange(scheduled_, true)) return;
    reactor_.post([weak = weak_from_this()] {
      const auto self = weak.lock();
      if (!self) return;
      self->scheduled_ = false;
      self->turn();
    });
  }

  void schedule_read() {
    read_due_ = true;
    schedule();
  }

  void turn() {
    send();
    if (std::exchange(read_due_, false)) {
      receive();
      if (write_state_ == State::WantsRead) send();
    }
    if (!descriptor_) return;
    if (write_failure_ && !read_due_) return report_end(*write_failure_);
    watch();
    if (unsent() > 0 || write_failure_) return;
    if (ending_ && !std::exchange(ended_, true)) shut();
    if (std::exchange(drain_unreported_, false) && handlers_.on_drained) handlers_.on_drained();
  }

  void receive() {
    std::array<char, kReadBytes> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): read fills it
    for (int reads = 0; reading(); ++reads) {
      if (reads == kReadsInATurn) return schedule_read();
      Transport::Step step = transport_->read(buffer);
      read_state_ = step.state;
      if (step.state == State::Ended) return report_end(write_failure_ ? Result<>(*write_failure_) : Result<>());
      if (step.state == State::Failed) return report_end(write_failure_.value_or(Error{std::move(step.failure)}));
      if (step.state != State::Moved) return;
      handlers_.on_data(std::string_view(buffer.data(), step.bytes));
    }
  }

  void report_end(Result<> how) {
    const bool reported = std::exchange(end_reported_, true);
    watch();
    if (!reported && handlers_.on_end) handlers_.on_end(std::move(how));
  }

  void shut() {
    transport_->end();
    if (::shutdown(descriptor_.get(), SHUT_WR) != 0 && errno == ENOTSOCK) close();
  }

  void compact() {
    if (sent_ < unsent() || sent_ == 0) return;
    outgoing_.erase(0, std::exchange(sent_, 0));
    if (outgoing_.empty() && outgoing_.capacity() > kReadBytes) outgoing_.shrink_to_fit();
  }

  Reactor& reactor_;
  Descriptor descriptor_;
  std::unique_ptr<Transport> transport_;
  Handlers handlers_;
  Handle readable_;
  Handle writable_;

  std::string outgoing_;
  std::size_t sent_ = 0;
  State read_state_ = State::Moved;
  State write_state_ = State::Moved;
  std::optional<Error> write_failure_;
  /// A write that finishes a handshake may have taken in what follows it.
  bool shaking_hands_ = true;
  bool scheduled_ = false;
  bool read_due_ = false;
  bool paused_ = false;
  bool ending_ = false;
  bool ended_ = false;
  bool end_reported_ = false;
  bool drain_unreported_ = false;
};

Stream::Stream(Reactor& reactor, Descriptor descriptor, Handlers handlers, std::unique_ptr<Transport> transport)
    : pump_(std::make_shared<Pump>(reactor, std::move(descriptor), std::move(handlers), std::move(transport))) {
  pump_->watch();
}

Stream::~Stream() { pump_->close(); }

void Stream::write(std::string_view bytes) { pump_->write(bytes); }

void Stream::flush() { pump_->flush(); }
std::size_t Stream::unsent() const { return pump_->unsent(); }
void Stream::end() { pump_->end(); }
void Stream::pause() { pump_->pause(true); }
void Stream::resume() { pump_->pause(false); }

}  // namespace fauxlet::wire
