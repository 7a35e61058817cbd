// ConfigMaps and Secrets. No message here may quote a value.
#include "base/encoding.h"
#include "base/text.h"
#include "base/utf8.h"
#include "validate/comparisons.h"
#include "validate/config/kinds.h"
#include "value/json_reader.h"

namespace kfast::rules::config {
namespace {

constexpr std::size_t kMostDataBytes = 1 << 20;

// Bytes are written in base64, or as a list of numbers.
std::string bytes_of(Value encoded) {
  std::string bytes = decode_base64(encoded.text()).value_or("");
  for (const Value byte : encoded.items()) bytes += static_cast<char>(byte.integer());
  return bytes;
}

std::size_t decoded_size(Value encoded) {
  const auto is_digit_of_base64 = [](char c) { return c != '=' && c != '\n' && c != '\r'; };
  return encoded.size() + std::ranges::count_if(encoded.text(), is_digit_of_base64) * 3 / 4;
}

// The key of a Secret is masked in this message, so the hint has to say what happened.
void check_data_key(const Field& field, std::string_view key) {
  if (kDataKey.holds(key)) return;
  field.report(Severity::error, Rule::invalid_value,
               fmt::format("{} must be {}", in_quotes(key), kDataKey.demand),
               !field.is_set() && contains(key, ":") ? "put a space after the colon" : "");
}

// The entries of a ConfigMap or Secret: some as text, some encoded. Of two with one key, the text counts.
struct Entries {
  Field texts;
  Field encoded;

  [[nodiscard]] bool has(std::string_view key) const {
    return texts.value()[key].exists() || encoded.value()[key].exists();
  }
  [[nodiscard]] bool is_text(std::string_view key) const { return texts.value()[key].exists(); }
  [[nodiscard]] Field operator[](std::string_view key) const {
    return is_text(key) || (texts.is_set() && !encoded.is_set()) ? texts[key] : encoded[key];
  }

  // With `as_written`, a quick figure that is never too low.
  [[nodiscard]] std::size_t total_size(bool as_written) const {
    std::size_t size = 0;
    for (const Member& entry : texts.value().members()) size += entry.value.text().size();
    for (const Member& entry : encoded.value().members()) {
      if (as_written) {
        size += entry.value.text().size() + entry.value.size();
      } else if (!is_text(entry.name())) {
        size += decoded_size(entry.value);
      }
    }
    return size;
  }

  void check_keys_and_size() const {
    for (const auto [key, field] : texts.entries()) check_data_key(field, key);
    for (const auto [key, field] : encoded.entries()) check_data_key(field, key);
    if (total_size(true) <= kMostDataBytes) return;
    if (const std::size_t size = total_size(false); size > kMostDataBytes) {
      (texts.is_set() ? texts : encoded)
          .reject("the values take {} bytes, and at most {} are allowed", size, kMostDataBytes);
    }
  }
};

Entries secret_entries(const Field& secret) { return {secret["stringData"], secret["data"]}; }

void require_entry(const Entries& entries, std::string_view key, std::string_view type) {
  if (!entries.has(key)) entries[key].reject("the key {} is required in a Secret of type {}", key, type);
}

// Or `null`. Unlike our reader, the server takes broken UTF-8, lone surrogates and any depth here.
bool is_json_object(std::string_view bytes) {
  std::string text = repaired_utf8(bytes);
  for (const std::string_view surrogate : {"\\ud", "\\uD"}) replace_all(text, surrogate, "\\u0");
  Arena arena;
  TreeBuilder builder(arena);
  const Parsed<Value> root = JsonReader().read(text, 0, builder);
  return root ? root->is_map() : root.error().cause == SyntaxError::Cause::limit || trim(text) == "null";
}

void check_registry_logins(const Entries& entries, std::string_view key, std::string_view type) {
  if (!entries.has(key)) return require_entry(entries, key, type);
  const Field logins = entries[key];
  if (!(entries.is_text(key) ? is_json_object(logins.text()) : is_json_object(bytes_of(logins.value())))) {
    logins.reject("must hold a JSON object");
  }
}

void reject_frozen(const Field& field) {
  field.report(Severity::error, Rule::immutable_field, "cannot change, since the live object is immutable",
               "give the new content a new name, or replace the object with --force");
}

// Whether the live object is immutable.
bool check_stays_immutable(const Subject& subject) {
  if (!subject.old["immutable"].is_true()) return false;
  if (!subject.object["immutable"].is_true()) reject_frozen(subject.object["immutable"]);
  return true;
}

// `old` is a map of a live object, and `is_same` says whether an entry of it lives on in `entries`.
template <class IsSame>
void check_frozen(const Field& field, Value old, std::size_t new_size, IsSame is_same) {
  if (new_size != old.size() || !std::ranges::all_of(old.members(), is_same)) reject_frozen(field);
}

}  // namespace

void check_config_map(const Subject& map) {
  const Entries entries{map.object["data"], map.object["binaryData"]};
  entries.check_keys_and_size();
  for (const auto [key, field] : entries.encoded.entries()) {
    if (entries.is_text(key)) field.reject("is a key of data too");
  }
}

void check_config_map_update(const Subject& map) {
  if (!check_stays_immutable(map)) return;
  const Field texts = map.object["data"];
  const Field encoded = map.object["binaryData"];
  check_frozen(texts, map.old["data"], texts.size(), [&](const Member& old) {
    return texts.value()[old.name()].exists() && texts[old.name()].text() == old.value.text();
  });
  check_frozen(encoded, map.old["binaryData"], encoded.size(), [&](const Member& old) {
    return encoded.value()[old.name()].exists() &&
           bytes_of(encoded[old.name()].value()) == bytes_of(old.value);
  });
}

void check_secret(const Subject& secret) {
  const Entries entries = secret_entries(secret.object);
  entries.check_keys_and_size();
  const std::string_view type = secret.object["type"].text();
  if (type == "kubernetes.io/tls") {
    require_entry(entries, "tls.crt", type);
    require_entry(entries, "tls.key", type);
  } else if (type == "kubernetes.io/dockerconfigjson") {
    check_registry_logins(entries, ".dockerconfigjson", type);
  } else if (type == "kubernetes.io/dockercfg") {
    check_registry_logins(entries, ".dockercfg", type);
  } else if (type == "kubernetes.io/basic-auth") {
    if (!entries.has("username") && !entries.has("password")) {
      entries["username"].reject("the key username or password is required in a Secret of type {}", type);
    }
  } else if (type == "kubernetes.io/ssh-auth") {
    const Field key = entries["ssh-privatekey"];
    if (key.is_empty()) key.reject("the key ssh-privatekey needs a value in a Secret of type {}", type);
  } else if (type == "kubernetes.io/service-account-token") {
    const Field account = secret.object["metadata"]["annotations"]["kubernetes.io/service-account.name"];
    if (account.is_empty()) {
      account.reject("the annotation kubernetes.io/service-account.name is required on a Secret of type {}",
                     type);
    }
  }
}

void check_secret_update(const Subject& secret) {
  check_unchanged(secret.object["type"], secret.old["type"], "Opaque");
  if (!check_stays_immutable(secret)) return;
  const Entries entries = secret_entries(secret.object);
  std::size_t size = entries.texts.size();
  for (const Member& entry : entries.encoded.value().members()) size += entries.is_text(entry.name()) ? 0 : 1;
  check_frozen(entries.texts.is_set() ? entries.texts : entries.encoded, secret.old["data"], size,
               [&](const Member& old) {
                 const Value now = entries[old.name()].value();
                 return now.exists() &&
                        bytes_of(old.value) ==
                            (entries.is_text(old.name()) ? std::string(now.text()) : bytes_of(now));
               });
}

}  // namespace kfast::rules::config
