#include "kustomize/context.h"

#include "base/rule.h"
#include "base/text.h"
#include "kustomize/files.h"

namespace kfast::kustomize {

Value Context::stop(Fault::Kind kind, Value at, std::string message) {
  if (failed()) return {};
  for (const std::string& secret : files.copied_secrets()) replace_all(message, secret, "***");
  fault_ = {kind,
            {.message = std::move(message),
             .rule = id_of(kind == Fault::Kind::faulty ? Rule::kustomization : Rule::not_checked)}};
  if (const SourceFiles::Part* part = files.sources()->find(position(at)))
    fault_->finding.location = part->source.locate(position(at) - part->start);
  return {};
}

void Context::stop(const Fault& fault) {
  if (!failed()) fault_ = fault;
}

bool Context::charge(Value at, std::size_t bytes) {
  spent_ += bytes;
  if (spent_ > kMaxBuildBytes && !failed())
    fail(at,
         "the build grows past the limit of {} MiB; look for something that is included or copied over and "
         "over",
         kMaxBuildBytes >> 20);
  return !failed();
}

std::string_view Context::keep(Value at, std::string_view text) {
  // Twice, which also keeps any one text within what a Value can hold.
  return charge(at, 2 * text.size() + 1) ? arena.copy(text) : std::string_view();
}

}  // namespace kfast::kustomize
