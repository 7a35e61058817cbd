// The key pair of a TLS Secret. No message here may quote a value.
#include <openssl/err.h>
#include <openssl/pem.h>

#include <memory>

#include "base/encoding.h"
#include "validate/warnings/common.h"
#include "validate/warnings/kinds.h"

namespace kfast::rules::warnings {
namespace {

struct SecretEntry {
  Field field;
  std::string bytes;
};

SecretEntry secret_entry(const Field& secret, std::string_view key) {
  const Field text = secret["stringData"][key];
  if (text.value().exists()) return {text, std::string(text.text())};
  const Field encoded = secret["data"][key];
  std::string bytes = decode_base64(encoded.text()).value_or("");
  for (const Value byte : encoded.value().items()) bytes += static_cast<char>(byte.integer());
  return {encoded, std::move(bytes)};
}

template <class Parsed>
using Owned = std::unique_ptr<Parsed, void (*)(Parsed*)>;

template <class Parsed>
Owned<Parsed> read_pem(std::string_view text, Parsed* (*read)(BIO*, Parsed**, pem_password_cb*, void*),
                       void (*release)(Parsed*)) {
  // OpenSSL takes milliseconds to start, which a placeholder need not cost.
  if (!contains(text, "-----BEGIN ")) return {nullptr, release};
  const Owned<BIO> input(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all);
  // Without this it would ask the terminal for the password of an encrypted key.
  const auto no_password = [](char*, int, int, void*) { return -1; };
  Owned<Parsed> parsed(read(input.get(), nullptr, no_password, nullptr), release);
  ERR_clear_error();
  return parsed;
}

}  // namespace

void check_secret(const Subject& secret) {
  if (secret.object["type"].text() != "kubernetes.io/tls") return;
  const SecretEntry chain = secret_entry(secret.object, "tls.crt");
  const SecretEntry key = secret_entry(secret.object, "tls.key");
  if (!chain.field.value().exists() || !key.field.value().exists()) return;

  const Owned<X509> certificate = read_pem(chain.bytes, PEM_read_bio_X509, X509_free);
  if (!certificate) return warn(chain.field, Rule::doubtful_value, "holds no certificate in PEM form");
  const Owned<EVP_PKEY> private_key = read_pem(key.bytes, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!private_key)
    return warn(key.field, Rule::doubtful_value, "holds no unencrypted private key in PEM form");
  if (X509_check_private_key(certificate.get(), private_key.get()) == 1) return;
  ERR_clear_error();
  warn(key.field, Rule::doubtful_value, "is not the key of the first certificate in tls.crt");
}

}  // namespace kfast::rules::warnings
