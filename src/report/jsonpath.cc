#include "report/jsonpath.h"

#include <algorithm>

#include "value/json_writer.h"
#include "value/yaml_scalar.h"

namespace kfast {
namespace {

std::vector<Value> children_in_order(Value value) {
  std::vector<Member> members(value.members().begin(), value.members().end());
  std::ranges::sort(members, {}, &Member::name);
  std::vector<Value> children(value.items().begin(), value.items().end());
  for (const Member& member : members) children.push_back(member.value);
  return children;
}

void add_with_descendants(Value value, std::vector<Value>& found) {
  if (value.size() == 0 && value.text().empty()) return;
  found.push_back(value);
  for (const Value child : children_in_order(value)) add_with_descendants(child, found);
}

Result<bool> compare_for_filter(Value left, std::string_view test, Value right) {
  std::partial_ordering order = std::partial_ordering::unordered;
  if (left.is_number() && right.is_number()) {
    order = left.number() <=> right.number();
  } else if (left.is_string() && right.is_string()) {
    order = left.text() <=> right.text();
  } else if (left.is_bool() && right.is_bool()) {
    order = left.is_true() <=> right.is_true();
  } else {
    return fail("a filter cannot compare {} with {}", describe(left.type()), describe(right.type()));
  }
  if (test == "!=") return std::is_neq(order);
  return (test.ends_with('=') && std::is_eq(order)) || (test[0] == '<' && std::is_lt(order)) ||
         (test[0] == '>' && std::is_gt(order));
}

class JsonPathRenderer {
 public:
  explicit JsonPathRenderer(bool needs_keys) : needs_keys_(needs_keys) {}

  Result<> render(const std::vector<JsonPath::Part>& parts, Value current, std::string& out) {
    for (const JsonPath::Part& part : parts) {
      const auto found = follow(part.path, current);
      if (!found) return pass_on(found);
      for (const Value& value : *found) {
        if (part.is_range) {
          if (auto rendered = render(part.body, value, out); !rendered) return rendered;
          continue;
        }
        if (&value != found->data()) out += ' ';
        out += value.is_string() ? std::string(value.text()) : to_json(value);
      }
    }
    return {};
  }

 private:
  Result<std::vector<Value>> follow(const JsonPath::Path& path, Value start) {
    // Descents and ranges multiply, so a short template can ask for more than there is time for.
    constexpr std::size_t kMostSteps = 10'000'000;
    std::vector<Value> values = {start};
    for (const JsonPath::Step& step : path) {
      std::vector<Value> next;
      for (const Value value : values) {
        if (const auto taken = take_step(step, value, next); !taken) return pass_on(taken);
        if (steps_taken_ + next.size() > kMostSteps) return fail("the template selects too many values");
      }
      if (next.empty() && needs_keys_ && step.kind == JsonPath::Step::Kind::field)
        return fail("{} is not found", step.text);
      steps_taken_ += next.size();
      values = std::move(next);
    }
    return values;
  }

  Result<> take_step(const JsonPath::Step& step, Value value, std::vector<Value>& found) {
    using enum JsonPath::Step::Kind;
    if (step.kind == slice || step.kind == index) return take_slice(step, value, found);
    if (step.kind == filter) return take_matches(step, value, found);
    if (step.kind == text) found.push_back(Value::of_string(step.text));
    if (step.kind == literal) found.push_back(resolve_plain_scalar(step.text));
    if (step.kind == field && value[step.text].exists()) found.push_back(value[step.text]);
    if (step.kind == wildcard) std::ranges::copy(children_in_order(value), std::back_inserter(found));
    if (step.kind == descent) add_with_descendants(value, found);
    for (const JsonPath::Path& alternative : step.paths) {
      const auto some = follow(alternative, value);
      if (!some) return pass_on(some);
      found.insert(found.end(), some->begin(), some->end());
    }
    return {};
  }

  static Result<> take_slice(const JsonPath::Step& step, Value list, std::vector<Value>& found) {
    if (list.is_null()) return {};
    if (!list.is_list()) return fail("{} has no items to index", describe(list.type()));
    const auto size = static_cast<std::int64_t>(list.size());
    const auto from_front = [&](std::int64_t bound) { return bound < 0 ? bound + size : bound; };
    const std::int64_t start = from_front(step.start.value_or(0));
    const std::int64_t end =
        step.kind == JsonPath::Step::Kind::index ? start + 1 : from_front(step.end.value_or(size));
    if (start != end && (start < 0 || start > end || end > size))
      return fail("an index is outside a list of {}", size);
    for (std::int64_t at = start; at < end; at += step.stride) found.push_back(list.items()[at]);
    return {};
  }

  Result<> take_matches(const JsonPath::Step& step, Value list, std::vector<Value>& found) {
    if (!list.is_list()) return fail("{} has no items to filter", describe(list.type()));
    for (const Value item : list.items()) {
      const auto left = follow(step.paths.front(), item);
      if (!left) return pass_on(left);
      const auto right = step.paths.size() == 1 ? left : follow(step.paths.back(), item);
      if (!right) return pass_on(right);
      if (left->empty() || right->empty()) continue;
      const Result<bool> matches =
          step.paths.size() == 1 ? true : compare_for_filter(left->front(), step.text, right->front());
      if (!matches) return pass_on(matches);
      if (*matches) found.push_back(item);
    }
    return {};
  }

  bool needs_keys_;
  std::size_t steps_taken_ = 0;
};

}  // namespace

Result<std::string> JsonPath::render(Value root, bool needs_keys) const {
  std::string out;
  const Result<> rendered = JsonPathRenderer(needs_keys).render(parts_, root, out);
  if (!rendered) return fail("cannot apply the JSONPath template: {}", rendered.error().message);
  return out;
}

}  // namespace kfast
