#pragma once

#include <optional>

#include "manifest/object.h"
#include "schema/cache.h"

// Objects that SOPS has encrypted. Sent as they are, they would put ciphertext in the place of their values.
namespace kfast {

constexpr std::string_view kSopsKey = "sops";

/// Whether the object has the block that SOPS adds.
bool is_encrypted(Value object);
/// Whether the text is, or holds, a value as SOPS writes it.
bool has_ciphertext(std::string_view text);
/// Whether the server stores that block, for a controller that decrypts the object.
bool keeps_sops_block(const KindSchema& schema);

/// The error for an encrypted object, unless its kind is made for that. `schema` is null if there is none.
std::optional<Finding> refuse_if_encrypted(const Object& object, const KindSchema* schema);

}  // namespace kfast
