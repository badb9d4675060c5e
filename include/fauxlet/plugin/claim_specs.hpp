#pragma once

#include <map>
#include <string>
#include <string_view>

#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/core/files.hpp"

namespace fauxlet::plugin {

/// One CDI spec file for each prepared claim, with the single device `claim-UID`. The files outlive the driver and
/// vanish when the node reboots, just as its claims' preparation does, so they can serve as its checkpoint.
class ClaimSpecs {
 public:
  /// `kind` reads "vendor.com/class". The node's /var/run/cdi must be mounted on that path.
  ClaimSpecs(Files& files, std::string kind);

  /// Gives the claim's CDI ID.
  Result<std::string> write(std::string_view claim_uid, cdi::Edits edits);
  /// A missing file is no error.
  Result<> remove(std::string_view claim_uid);
  /// By claim UID, each file's edits or what is wrong with it.
  std::map<std::string, Result<cdi::Edits>> read_all() const;

 private:
  std::string path_of(std::string_view claim_uid) const;
  Result<cdi::Edits> read(std::string_view claim_uid) const;

  Files& files_;
  std::string kind_;
};

}  // namespace fauxlet::plugin
