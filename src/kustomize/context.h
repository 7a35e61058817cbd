#pragma once

#include <fmt/core.h>

#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "base/source_files.h"
#include "kustomize/loader.h"
#include "value/value.h"

namespace kfast::kustomize {

class Files;

/// What one build may come to, counting a base each time that it is included.
constexpr std::size_t kMaxBuildBytes = std::size_t{1} << 30;

/// Where a value was written: its offset without the bits that `node.h` keeps there.
inline std::uint32_t position(Value value) { return value.offset() & SourceFiles::kEnd; }

/// A place to point at where there is no value.
inline Value place(std::size_t offset) { return Value::null().at_offset(offset); }

/// A result that the first build to need it makes for all.
template <class T>
struct Shared {
  std::once_flag once;
  Arena arena;
  T result;
  std::optional<Fault> fault;
  std::size_t cost = 0;
};

/// What each step of a build works with. It keeps the first fault; a step that fails returns something
/// harmless, and loops end when `failed()`.
class Context {
 public:
  Context(Files& all_files, Arena& memory) : files(all_files), arena(memory) {}

  template <class... Args>
  Value fail(Value at, fmt::format_string<Args...> format, Args&&... args) {
    return stop(Fault::Kind::faulty, at, fmt::format(format, std::forward<Args>(args)...));
  }
  /// For whatever is not certain to end as it does in kustomize.
  template <class... Args>
  Value hand_over(Value at, fmt::format_string<Args...> format, Args&&... args) {
    return stop(Fault::Kind::needs_program, at, fmt::format(format, std::forward<Args>(args)...));
  }
  Value stop(Fault::Kind kind, Value at, std::string message);
  void stop(const Fault& fault);

  [[nodiscard]] bool failed() const { return fault_.has_value(); }
  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }

  /// Counts towards kMaxBuildBytes, and says whether the build goes on.
  bool charge(Value at, std::size_t bytes);
  /// A copy in the arena.
  std::string_view keep(Value at, std::string_view text);

  template <class T, class Make>
  const T& share(Value at, Shared<T>& shared, const Make& make) {
    std::call_once(shared.once, [&] {
      Context inner(files, shared.arena);
      shared.result = make(inner);
      shared.fault = std::move(inner.fault_);
      shared.cost = inner.spent_;
    });
    if (shared.fault) stop(*shared.fault);
    charge(at, shared.cost);
    return shared.result;
  }

  Files& files;
  Arena& arena;
  /// Linked scalars of the object at hand, each with the value that it is to get. See `overwrite`.
  std::vector<std::pair<Value, Value>> linked_writes;

 private:
  std::optional<Fault> fault_;
  std::size_t spent_ = 0;
};

}  // namespace kfast::kustomize
