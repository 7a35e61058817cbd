#include "ready/subject.h"

#include <functional>

#include "ready/status.h"
#include "value/json_writer.h"

namespace kfast::ready {

std::uint64_t hash_of(Value value) {
  return value.is_set() ? std::hash<std::string>()(to_json(value)) | 1U : 0;
}

Baseline baseline_of(Value object, Write write) {
  const Value progress = find_condition(object["status"], "Progressing");
  const bool inherits_deadline =
      progress["reason"].text() == "ProgressDeadlineExceeded" && !is_observed(object);
  return {.uid = hash_of(object["metadata"]["uid"]),
          .generation = generation_of(object),
          .pod_template = hash_of(object["spec"]["template"]),
          .earlier_status = write == Write::changed ? hash_of(object["status"]) : 0,
          .earlier_deadline = inherits_deadline ? hash_of(progress) : 0,
          .was_written = write != Write::none};
}

}  // namespace kfast::ready
