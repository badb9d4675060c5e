#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::admission {

enum class Operation : std::uint8_t { Create, Update, Delete };

/// A write that the API server is about to make.
struct Attributes {
  Operation operation = Operation::Create;
  kube::Resource resource;
  /// The name is empty while it is still to be generated.
  kube::Key key;
  std::string subresource;
  /// None for a deletion.
  kube::Object object;
  /// None for a creation.
  kube::Object old_object;
  kube::User user;
  bool dry_run = false;
  std::vector<std::string> warnings;
};

/// Admission code that runs inside the API server, after its own mutating plugins and before validation.
class Plugin {
 public:
  virtual ~Plugin() = default;

  virtual bool handles(const Attributes& write) const = 0;
  /// May change `write.object`. An error refuses the request as it stands.
  virtual Task<kube::ApiResult<>> admit(Attributes& write) = 0;
};

}  // namespace fauxlet::admission
