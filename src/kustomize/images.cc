#include <re2/re2.h>

#include <algorithm>
#include <deque>

#include "base/text.h"
#include "kustomize/transformers.h"

namespace kfast::kustomize {
namespace {

// One entry of `images`. Its name is a regular expression, which nearly always is just a name.
class ImageRule {
 public:
  explicit ImageRule(Value entry) : entry_(entry), name_(entry["name"].text()) {
    if (name_.find_first_of(R"(\+*?()|[]{}^$)") != std::string_view::npos)
      pattern_ = std::make_unique<RE2>(fmt::format("^{}{}$", name_, kVersion), RE2::Quiet);
  }

  [[nodiscard]] bool is_valid() const { return !pattern_ || pattern_->ok(); }

  [[nodiscard]] bool matches(std::string_view image) const {
    if (pattern_) return RE2::PartialMatch(image, *pattern_);
    static const RE2 kRest(kVersion);
    return std::ranges::equal(name_, image.substr(0, name_.size()),
                              [](char a, char b) { return a == b || a == '.'; }) &&
           RE2::FullMatch(image.substr(name_.size()), kRest);
  }

  [[nodiscard]] Value applied(Context& context, Value node) const {
    const std::string_view image = node.text();
    if (!matches(image)) return node;
    // A colon before the first slash belongs to the registry's port.
    const std::size_t path = contains(image, "/") ? image.find('/') : 0;
    const std::size_t name_size = std::min(image.find_first_of(":@", path), image.size());
    auto [tag, digest] = cut(image.substr(name_size), '@');
    if (!tag.empty()) tag.remove_prefix(1);
    std::string_view suffix;
    if (!field("newTag").empty() || !field("digest").empty()) {
      tag = field("newTag");
      digest = field("digest");
    } else if (suffix = field("tagSuffix"); !suffix.empty()) {
      digest = {};
    }
    const std::string result =
        fmt::format("{}{}{}{}{}{}", field("newName").empty() ? image.substr(0, name_size) : field("newName"),
                    tag.empty() && suffix.empty() ? "" : ":", tag, suffix, digest.empty() ? "" : "@", digest);
    return overwrite(context, node, scalar(context.keep(entry_, result), Style::plain, entry_));
  }

 private:
  static constexpr const char* kVersion = "(:[\\w.{}-]*)?(@sha256:[\\w.{}-]*)?";

  [[nodiscard]] std::string_view field(std::string_view key) const { return entry_[key].text(); }

  Value entry_;
  std::string_view name_;
  std::unique_ptr<RE2> pattern_;
};

// Whatever the kind, the images of every list called containers or initContainers count.
Value edit_container_images(Context& context, Value node, const std::function<Value(Value)>& edit) {
  if (node.is_list())
    return edit_items(context, node, [&](Value item) { return edit_container_images(context, item, edit); });
  return edit_members(context, node, [&](const Member& member) {
    if (member.value.is_string()) return member.value;
    const Value value = edit_container_images(context, member.value, edit);
    if (member.name() != "containers" && member.name() != "initContainers") return value;
    return edit_items(context, value, [&](Value container) {
      if (is_set(container) && !container.is_map())
        return context.fail(container, "a container must be a map");
      return container["image"].exists() ? with_member(context, container, "image", edit(container["image"]))
                                         : container;
    });
  });
}

Value edit_images(Context& context, const Resource& resource, const FieldSpecs& specs,
                  const std::function<Value(Value)>& edit) {
  const std::function<Value(Value)> checked = [&](Value image) {
    return image.is_string() ? edit(image) : context.fail(image, "an image must be a string");
  };
  return edit_fields(context, edit_container_images(context, resource.root, checked), resource.id.gvk, specs,
                     {}, checked);
}

}  // namespace

void set_images(const Stage& stage, std::span<const Value> images, const FieldSpecs& specs) {
  if (images.empty()) return;
  Context& context = stage.context;
  std::vector<ImageRule> rules;
  for (const Value entry : images) {
    if (!rules.emplace_back(entry).is_valid())
      context.fail(entry, "kustomize reads an image's name as a regular expression, and this is none");
  }
  for (const std::size_t i : stage.resources.all()) {
    if (context.failed()) return;
    if (stage.resources[i].id.gvk.kind == "CustomResourceDefinition") continue;
    // An object is searched again only for a rule that matches one of its images.
    std::vector<std::string_view> present;
    const auto note = [&](Value image) {
      present.push_back(image.text());
      return image;
    };
    stage.resources.set_root(context, i, edit_images(context, stage.resources[i], specs, note));
    for (const ImageRule& rule : rules) {
      if (std::ranges::none_of(present, [&](std::string_view image) { return rule.matches(image); }))
        continue;
      present.clear();
      stage.resources.set_root(context, i, edit_images(context, stage.resources[i], specs, [&](Value image) {
                                 return note(rule.applied(context, image));
                               }));
    }
  }
}

}  // namespace kfast::kustomize
