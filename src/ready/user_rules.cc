#include "ready/user_rules.h"

#include <algorithm>
#include <array>

#include "base/spelling.h"
#include "base/text.h"
#include "manifest/boundaries.h"
#include "manifest/secrets.h"
#include "manifest/text_stream.h"
#include "value/yaml_reader.h"

namespace kfast::ready {
namespace {

constexpr std::string_view kWait = "kfast/wait";
constexpr std::string_view kReadyWhen = "kfast/ready-when";
constexpr std::array kWaitAnnotations = {kWait, kReadyWhen};
constexpr auto kRuleKeys =
    std::to_array<std::string_view>({"apiVersion", "kind", "current", "failed", "inProgress"});

tl::unexpected<Error> fault_at(const Source& source, std::uint32_t offset, std::string_view cause) {
  return fail("{}: {}", to_string(source.locate(offset)), cause);
}

Result<> check_rule_keys(const Source& source, Value entry) {
  if (!entry.is_map())
    return fault_at(source, entry.offset(), "a rule must be a map with apiVersion, kind and current");
  for (const Member& member : entry.members()) {
    if (std::ranges::count(kRuleKeys, member.name()) == 0) {
      const std::string hint = did_you_mean(member.name(), kRuleKeys);
      return fault_at(source, member.key.offset(),
                      fmt::format("unknown key {}; {}", in_quotes(member.name()),
                                  hint.empty() ? "a rule has " + join(kRuleKeys, ", ") : hint));
    }
    if (!member.value.is_string() && !member.value.is_null())
      return fault_at(source, member.key.offset(), fmt::format("{} must be a string", member.name()));
  }
  for (const std::string_view key : {"apiVersion", "current"}) {
    if (entry[key].text().empty())
      return fault_at(source, entry.offset(), fmt::format("the rule has no {}", key));
  }
  return {};
}

Result<Expression> expression_at(const Source& source, Value holder, std::string_view key,
                                 bool is_about_secrets) {
  Result<Expression> expression = Expression::compile(holder[key].text(), is_about_secrets);
  if (expression) return expression;
  return fault_at(source, holder[key].offset(), fmt::format("{}: {}", key, expression.error().message));
}

}  // namespace

Result<> RuleSet::add_file(std::string file, std::string bytes) {
  Result<std::string> text = as_clean_text(std::move(bytes));
  if (!text) return fail("{}: {}", file, text.error().message);
  const Source source({std::move(file), 1, 1}, std::move(*text));
  const std::string_view all = source.text();
  Arena arena;
  bool has_document = false;
  for (std::size_t start = 0; start < all.size();) {
    const MarkerLine marker = next_marker(all, start);
    if (marker.marker == Marker::malformed)
      return fault_at(source, static_cast<std::uint32_t>(marker.start), "only a comment may follow ---");
    TreeBuilder builder(arena);
    const Parsed<Value> document =
        read_yaml(all.substr(start, marker.start - start), static_cast<std::uint32_t>(start), builder);
    if (!document) return fault_at(source, document.error().offset, document.error().message);
    if (!builder.duplicates().empty()) {
      const Value key = builder.duplicates().front().later;
      return fault_at(source, key.offset(),
                      fmt::format("the key {} is written twice", in_quotes(key.text())));
    }
    if (document->is_set()) {
      if (Result<> added = add_document(source, *document); !added) return added;
      has_document = true;
    }
    start = marker.end;
  }
  if (!has_document) return fault_at(source, 0, "the file has no rules");
  return {};
}

Result<> RuleSet::add_document(const Source& source, Value document) {
  const Value holder = document["kind"].text() == "Kustomization" ? document["spec"] : document;
  const Value entries = document.is_list() ? document : holder["healthCheckExprs"];
  if (!entries.is_list()) {
    return fault_at(source, (entries.exists() ? entries : document).offset(),
                    "expected a list of rules, alone or under healthCheckExprs");
  }
  for (const Value entry : entries.items()) {
    if (Result<> added = add_entry(source, entry); !added) return added;
  }
  return {};
}

Result<> RuleSet::add_entry(const Source& source, Value entry) {
  if (Result<> checked = check_rule_keys(source, entry); !checked) return checked;
  const auto [first, version] = cut(entry["apiVersion"].text(), '/');
  if (version.empty() && first != "v1")
    return fault_at(source, entry["apiVersion"].offset(), "apiVersion must be GROUP/VERSION, or v1");
  const std::string_view group = version.empty() ? "" : first;
  const std::string_view kind = entry["kind"].text();
  const bool is_about_secrets = kind == "Secret" || (group.empty() && kind.empty());

  Result<Expression> current = expression_at(source, entry, "current", is_about_secrets);
  if (!current) return pass_on(current);
  std::optional<Expression> failure;
  std::optional<Expression> progress;
  for (const auto& [key, place] : {std::pair("failed", &failure), std::pair("inProgress", &progress)}) {
    if (entry[key].text().empty()) continue;
    Result<Expression> expression = expression_at(source, entry, key, is_about_secrets);
    if (!expression) return pass_on(expression);
    *place = std::move(*expression);
  }
  std::shared_ptr<const Rule>& rule = by_group_and_kind_[{std::string(group), std::string(kind)}];
  if (rule) return fault_at(source, entry.offset(), "there is a rule for this group and kind already");
  rule = std::make_shared<const Rule>(std::move(*current), std::move(failure), std::move(progress));
  return {};
}

std::shared_ptr<const Rule> RuleSet::find(std::string_view group, std::string_view kind) const {
  for (const std::string_view name : {kind, std::string_view()}) {
    const auto found = by_group_and_kind_.find({std::string(group), std::string(name)});
    if (found != by_group_and_kind_.end()) return found->second;
  }
  return nullptr;
}

Result<WaitPolicy> wait_policy_of(const Object& manifest, const RuleSet& rules) {
  const Source& source = *manifest.source;
  const Value annotations = manifest.root["metadata"]["annotations"];
  WaitPolicy policy{.rule = rules.find(manifest.group(), manifest.kind)};
  for (const Member& member : annotations.members()) {
    const std::string_view key = member.name();
    if (!key.starts_with("kfast/") || member.value.is_null()) continue;
    if (key == kWait) {
      if (!is_one_of(member.value.text(), {"true", "false"}))
        return fault_at(source, member.value.offset(), R"(kfast/wait must be "true" or "false", in quotes)");
      policy.waits = member.value.text() == "true";
    } else if (key == kReadyWhen) {
      if (!member.value.is_string())
        return fault_at(source, member.value.offset(), "kfast/ready-when must be a string");
      Result<Expression> expression = expression_at(source, annotations, key, is_secret(manifest.root));
      if (!expression) return pass_on(expression);
      policy.rule = std::make_shared<const Rule>(std::move(*expression));
    } else if (const std::string hint = did_you_mean(key, kWaitAnnotations); !hint.empty()) {
      return fault_at(source, member.key.offset(),
                      fmt::format("unknown annotation {}; {}", in_quotes(key), hint));
    }
  }
  return policy;
}

}  // namespace kfast::ready
