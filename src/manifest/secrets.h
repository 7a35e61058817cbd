#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "manifest/spellings.h"
#include "value/value.h"

// The one place that keeps the values of Secrets out of what kfast prints. Only what SecretPlace knows to be
// harmless is shown.
namespace kfast {

bool is_secret(Value object);

/// Also an object that was probably meant as one, and whose kind is misspelt or wrong.
bool resembles_secret(Value object, std::string_view api_version, std::string_view kind);

/// Masks text about one Secret. It reads the Secret once, when first asked. Safe to share between threads.
class SecretMask {
 public:
  explicit SecretMask(Value secret) : secret_(secret) {}

  /// With `***` for each value, as written, in base64, decoded or escaped, and each key that may hold one.
  [[nodiscard]] std::string text(std::string_view text) const;
  /// The same for a refusal of the Secret itself, which also loses the server's dump of a value.
  [[nodiscard]] std::string message(std::string_view text) const;
  /// A field path, with `***` for such keys.
  [[nodiscard]] std::string path(std::string_view text) const;
  /// `***`, unless the Secret has this key in a place where it is harmless.
  [[nodiscard]] std::string_view key(std::string_view name) const;
  /// Whether a text holds a value that is too long to stand there by chance.
  [[nodiscard]] bool is_quoted_in(std::string_view text) const;

 private:
  struct Index {
    Spellings all;
    Spellings keys;
    std::vector<std::string_view> harmless_keys;  // Sorted.
  };

  [[nodiscard]] const Index& index() const;

  Value secret_;
  mutable std::once_flag indexed_;
  mutable Index index_;
};

/// The kind, name or namespace of a Secret, or `***` if more than a name has run into it.
std::string_view secret_name_or_mask(std::string_view name);

/// Two versions of a Secret, either of which may be absent, fit to be shown in a diff. Valid key names and
/// ordinary metadata stay. All else is `***`, or `*** (before)` and `*** (after)` if it changes.
std::pair<Value, Value> masked_secrets(Arena& arena, Value before, Value after, Value manifest = {});

}  // namespace kfast
