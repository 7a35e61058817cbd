#include "ready/status.h"

#include "base/text.h"

namespace kfast::ready {

std::int64_t generation_of(Value object) { return object["metadata"]["generation"].integer(); }

std::optional<std::int64_t> observed_generation(Value holder) {
  const Value observed = holder["observedGeneration"];
  return observed.is_integer() ? observed.integer() : parse_integer(observed.text());
}

bool is_outdated(Value holder, Value object) {
  const std::optional<std::int64_t> observed = observed_generation(holder);
  return observed && *observed < generation_of(object);
}

bool is_observed(Value workload) {
  return observed_generation(workload["status"]).value_or(0) >= generation_of(workload);
}

Value find_condition(Value status, std::string_view type) {
  Value found;
  for (const Value condition : status["conditions"].items()) {
    if (condition["type"].text() == type) found = condition;
  }
  return found;
}

bool is_true(Value condition) {
  return condition["status"].is_true() || is_one_of(condition["status"].text(), {"True", "true"});
}

bool is_false(Value condition) {
  const Value status = condition["status"];
  return status.is_bool() ? !status.is_true() : is_one_of(status.text(), {"False", "false"});
}

std::string explained(std::string_view what, Value cause) {
  std::string text(what);
  for (const std::string_view part : {"reason", "message"}) {
    const std::string_view words = trim(cause[part].text());
    if (!words.empty()) text.append(text.empty() ? "" : ": ").append(words);
  }
  return text;
}

}  // namespace kfast::ready
