#include "base/text.h"
#include "cel/library.h"
#include "cel/patch_types.h"

namespace kfast::cel {

void add_patch_functions(Library& library) {
  library.add(kEscapeKey, "(string) string", [](const Call& call) {
    std::string key(call.text(0));
    replace_all(key, "~", "~0");
    replace_all(key, "/", "~1");
    return call.workspace.string(key);
  });
}

}  // namespace kfast::cel
