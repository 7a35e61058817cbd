// Linked into the static program alone. A system's nsswitch.conf may name modules such as `myhostname`,
// which belong to that system's C library and cannot safely be loaded into ours. These two are built in.

#include <nss.h>

namespace {

[[gnu::constructor]] void use_built_in_lookups() { __nss_configure_lookup("hosts", "files dns"); }

}  // namespace
