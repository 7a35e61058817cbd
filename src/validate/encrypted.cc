#include "validate/encrypted.h"

#include "base/text.h"
#include "defaults/shape.h"

namespace kfast {
namespace {

bool has_ciphertext_within(Value value) {
  return has_ciphertext(value.text()) || std::ranges::any_of(value.items(), has_ciphertext_within) ||
         std::ranges::any_of(value.members(), has_ciphertext_within, &Member::value);
}

}  // namespace

bool has_ciphertext(std::string_view text) { return contains(text, "ENC[AES256_GCM,"); }

bool is_encrypted(Value object) {
  const Value block = object[kSopsKey];
  return block.is_map() && (block["mac"].exists() || has_ciphertext_within(object));
}

bool keeps_sops_block(const KindSchema& schema) {
  return schema.is_custom && custom::Shape::of_kind(schema).member(kSopsKey).has_value();
}

std::optional<Finding> refuse_if_encrypted(const Object& object, const KindSchema* schema) {
  // A generator makes a key of each line of an encrypted env file.
  const bool is_generated = object.is("", "Secret") && object.root["data"]["sops_mac"].exists();
  if (!(is_generated || is_encrypted(object.root)) || (schema != nullptr && keeps_sops_block(*schema)))
    return std::nullopt;
  Finding finding =
      object.finding(Severity::error, Rule::encrypted_object, "", "", object.offset_of(kSopsKey));
  // Not through the mask of a Secret, for which any word in the block is a value.
  finding.message = "it is encrypted with SOPS, and the server cannot decrypt it";
  finding.hint = "pipe the output of sops --decrypt to -f -";
  return finding;
}

}  // namespace kfast
