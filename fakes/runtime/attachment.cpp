#include "fakes/runtime/attachment.hpp"

#include <utility>

#include "fakes/runtime/sandbox/console.hpp"

namespace fauxlet::fakes::runtime {
namespace {

class Attachment final : public ExecSession {
 public:
  Attachment(Container& container, std::weak_ptr<sandbox::Console> console, ExecRequest request)
      : console_(std::move(console)),
        writes_(request.wants_input && container.config.keeps_input),
        ends_input_(writes_ && container.config.input_once),
        following_(container.log.follow(
            {.on_end = [tell = std::move(request.on_exit)] { tell(0); }, .on_bytes = std::move(request.on_output)})) {
    if (const auto held = console_.lock()) held->on_input_taken(following_.token(), std::move(request.on_input_taken));
  }
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  ~Attachment() override {
    hold_output(false);
    close_input();
  }

  std::size_t write_input(std::string_view bytes) override {
    const auto console = console_.lock();
    return console && writes_ ? console->write_input(bytes) : 0;
  }
  void close_input() override {
    if (const auto console = console_.lock(); console && std::exchange(ends_input_, false)) console->close_input();
  }
  void resize(int columns, int rows) override {
    if (const auto console = console_.lock()) console->resize(columns, rows);
  }
  void hold_output(bool held) override {
    if (const auto console = console_.lock(); console && std::exchange(holds_, held) != held)
      console->hold_output(held);
  }

 private:
  std::weak_ptr<sandbox::Console> console_;
  bool writes_;
  bool ends_input_;
  bool holds_ = false;
  Subscription following_;
};

}  // namespace

std::unique_ptr<ExecSession> attach_to(Container& container, std::weak_ptr<sandbox::Console> console,
                                       ExecRequest request) {
  return std::make_unique<Attachment>(container, std::move(console), std::move(request));
}

}  // namespace fauxlet::fakes::runtime
