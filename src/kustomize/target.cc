#include "kustomize/target.h"

#include <re2/re2.h>

#include "base/text.h"

namespace kfast::kustomize {
namespace {

Selector parse_selector(Context& context, Value text) {
  Result<Selector> selector = Selector::parse(text.text());
  // kustomize minds only if an object gets as far as this test.
  if (!selector) context.hand_over(text, "{}", selector.error().message);
  if (contains(text.text(), "internal.config.kubernetes.io/"))
    context.hand_over(text, "this selects by an annotation that is internal to kustomize");
  return std::move(selector).value_or(Selector());
}

// A regular expression for a whole name. Most have no special character but dots, and need no compiling.
class NamePattern {
 public:
  NamePattern(Context& context, Value text) : text_(text.text()) {
    if (text_.find_first_of(R"(\+*?()|[]{}^$)") == std::string_view::npos) return;
    compiled_ = std::make_unique<RE2>(fmt::format("^(?:{})$", text_), RE2::Quiet);
    if (!compiled_->ok()) context.fail(text, "kustomize reads this as a regular expression, and it is none");
  }

  [[nodiscard]] bool is_literal() const { return !text_.empty() && !compiled_ && !contains(text_, "."); }
  [[nodiscard]] bool matches(std::string_view name) const {
    if (compiled_) return RE2::PartialMatch(name, *compiled_);
    return text_.empty() ||
           std::ranges::equal(text_, name, [](char a, char b) { return a == b || a == '.'; });
  }

 private:
  std::string_view text_;
  std::unique_ptr<RE2> compiled_;
};

}  // namespace

MetadataSelector::MetadataSelector(Context& context, Value target)
    : labels_(parse_selector(context, target["labelSelector"])),
      annotations_(parse_selector(context, target["annotationSelector"])) {}

bool MetadataSelector::matches(const Resource& resource) const {
  const Value metadata = resource.root["metadata"];
  return labels_.matches(metadata["labels"]) && annotations_.matches(metadata["annotations"]);
}

ResourceSet::Indices select_targets(Context& context, ResourceSet& resources, Value target) {
  const NamePattern group(context, target["group"]);
  const NamePattern version(context, target["version"]);
  const NamePattern kind(context, target["kind"]);
  const NamePattern name(context, target["name"]);
  const NamePattern scope(context, target["namespace"]);
  const MetadataSelector metadata(context, target);
  if (context.failed()) return {};
  ResourceSet::Indices found = !name.is_literal() ? resources.all()
                               : scope.is_literal()
                                   ? resources.named(target["name"].text(), target["namespace"].text())
                                   : resources.named(target["name"].text());
  std::erase_if(found, [&](std::size_t i) {
    const Id& id = resources[i].id;
    const Id& original = resources[i].original_id();
    return !(kind.matches(id.gvk.kind) && group.matches(id.gvk.group) && version.matches(id.gvk.version) &&
             (name.matches(id.name) || name.matches(original.name)) &&
             (scope.matches(id.scope) || scope.matches(original.scope)) && metadata.matches(resources[i]));
  });
  return found;
}

}  // namespace kfast::kustomize
