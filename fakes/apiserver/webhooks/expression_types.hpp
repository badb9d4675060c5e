#pragma once

#include <optional>
#include <string>
#include <vector>
#include "fauxlet/cel/program.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// What the expressions of a webhook or a policy may read, with the types by which they are checked.
class ExpressionScope {
 public:
  /// `params` is absent for a policy without a `paramKind`.
  ExpressionScope(const cel::Type& object, const std::optional<cel::Type>& params);

  /// Compiles the next of a policy's `variables`, which later expressions may read. One that fails is of any type.
  Result<cel::Program> declare(const std::string& name, const std::string& expression);
  Result<cel::Program> compile(const std::string& expression) const;
  /// A message may not ask the authorizer.
  Result<cel::Program> compile_message(const std::string& expression) const;

 private:
  cel::Environment environment() const;

  std::vector<cel::Variable> given_;
  std::vector<cel::Type::Field> declared_;
};

}  // namespace fauxlet::fakes::apiserver
