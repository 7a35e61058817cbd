#include "plan/set_record.h"

#include "base/text.h"
#include "manifest/metadata.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

constexpr std::string_view kFormatKey = "kfast/format-version";
constexpr std::string_view kFormat = "1";
constexpr std::string_view kInstalled = "kfast/installed";
constexpr std::string_view kLockId = "kfast/lock-id";
constexpr std::string_view kLockHolder = "kfast/lock-holder";
constexpr std::string_view kLockRenewed = "kfast/lock-renewed";
constexpr std::string_view kLockSeconds = "kfast/lock-seconds";

std::string annotation_operation(std::string_view operation, std::string_view key, std::string_view value) {
  std::string pointer(key);
  replace_all(pointer, "/", "~1");
  return fmt::format(R"({{"op":"{}","path":"/metadata/annotations/{}","value":{}}})", operation, pointer,
                     to_json(Value::of_string(value)));
}

}  // namespace

Result<SetRecord> SetRecord::of(Value parent) {
  constexpr std::int64_t kLongestLock = 3600;
  const auto text = [&](std::string_view key) { return std::string(annotation(parent, key).text()); };
  if (!is_one_of(text(kFormatKey), {"", kFormat})) {
    return fail("the set was deployed by a later kfast, in the format {}; use that release",
                in_quotes(text(kFormatKey)));
  }
  const std::int64_t seconds = parse_integer(text(kLockSeconds)).value_or(0);
  return SetRecord{parent.exists() && text(kInstalled) != "false",
                   {text(kLockId), text(kLockHolder), text(kLockRenewed),
                    std::chrono::seconds(std::clamp<std::int64_t>(seconds, 0, kLongestLock))}};
}

Value with_record(Arena& arena, Value object, const SetRecord& record) {
  const SetRecord::Lock& lock = record.lock;
  const std::string seconds = std::to_string(lock.duration.count());
  for (const auto& [key, text] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {kFormatKey, kFormat},
           {kInstalled, record.is_installed ? "true" : "false"},
           {kLockId, lock.id},
           {kLockHolder, lock.holder},
           {kLockRenewed, lock.renewed},
           {kLockSeconds, seconds}}) {
    object = with_annotation(arena, object, key, Value::of_string(arena.copy(text)));
  }
  return object;
}

std::string renewal_patch(const SetRecord::Lock& lock) {
  return fmt::format("[{},{}]", annotation_operation("test", kLockId, lock.id),
                     annotation_operation("add", kLockRenewed, lock.renewed));
}

std::string release_patch(const SetRecord& record) {
  std::vector<std::string> operations = {
      annotation_operation("test", kLockId, record.lock.id),
      annotation_operation("add", kInstalled, record.is_installed ? "true" : "false")};
  for (const std::string_view key : {kLockId, kLockHolder, kLockRenewed, kLockSeconds})
    operations.push_back(annotation_operation("remove", key, ""));
  return fmt::format("[{}]", join(operations, ","));
}

}  // namespace kfast
