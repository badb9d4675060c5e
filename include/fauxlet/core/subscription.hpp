#pragma once

#include <memory>
#include <utility>

namespace fauxlet {

/// Keeps a timer, a watch or a listener alive. Dropping it only clears a flag that the other side checks, so it
/// is safe in a crashed component's frames, whatever else is gone by then.
class [[nodiscard]] Subscription {
 public:
  /// The other side's view of a subscription.
  class Token {
   public:
    Token() = default;
    bool active() const { return active_ && *active_; }
    /// Ends the subscription from the serving side.
    void finish() const {
      if (active_) *active_ = false;
    }

   private:
    friend class Subscription;
    std::shared_ptr<bool> active_;
  };

  /// An inactive one.
  Subscription() = default;
  static Subscription open() {
    Subscription opened;
    opened.token_.active_ = std::make_shared<bool>(true);
    return opened;
  }

  Subscription(Subscription&&) noexcept = default;
  Subscription& operator=(Subscription other) noexcept {
    std::swap(token_, other.token_);
    return *this;
  }
  ~Subscription() { cancel(); }

  bool active() const { return token_.active(); }
  void cancel() { token_.finish(); }
  Token token() const { return token_; }

 private:
  Token token_;
};

}  // namespace fauxlet
