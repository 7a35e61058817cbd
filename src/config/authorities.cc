#include "config/authorities.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <unistd.h>

#include <filesystem>
#include <memory>
#include <set>

#include "base/files.h"
#include "base/text.h"

namespace kfast {
namespace {

constexpr std::string_view kSystemFolders = "/etc/ssl/certs:/etc/pki/tls/certs";

std::string system_bundle() {
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (access(path, R_OK) == 0) return path;
  }
  return "";
}

void add_certificates(const std::string& path, std::set<std::string>& certificates) {
  constexpr std::string_view kBegin = "-----BEGIN CERTIFICATE-----";
  constexpr std::string_view kEnd = "-----END CERTIFICATE-----";
  const std::string text = read_file(path).value_or("");
  std::string_view rest = text;
  for (std::size_t end = 0; (end = rest.find(kEnd)) != std::string_view::npos;) {
    const std::string_view block = rest.substr(0, end + kEnd.size());
    if (const std::size_t begin = block.rfind(kBegin); begin != std::string_view::npos)
      certificates.insert(std::string(block.substr(begin)) + "\n");
    rest.remove_prefix(block.size());
  }
}

// OpenSSL would find only the files that are named by a hash.
void add_folder(std::string_view folder, std::set<std::string>& certificates) {
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    if (std::error_code ignored; file->is_regular_file(ignored)) add_certificates(file->path(), certificates);
  }
}

// One damaged certificate would make libcurl refuse them all.
bool is_damaged(const std::string& pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  // The empty passphrase keeps OpenSSL from asking for one.
  std::string passphrase;
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(
      PEM_read_bio_X509(input.get(), nullptr, nullptr, passphrase.data()), X509_free);
  ERR_clear_error();
  return certificate == nullptr;
}

}  // namespace

std::optional<std::string> authorities_from_environment() {
  const std::string file = environment("SSL_CERT_FILE");
  const std::string folders = environment("SSL_CERT_DIR");
  if (file.empty() && folders.empty()) return std::nullopt;
  std::set<std::string> certificates;
  add_certificates(file.empty() ? system_bundle() : file, certificates);
  for (const std::string_view folder : split(folders.empty() ? kSystemFolders : folders, ':'))
    add_folder(folder, certificates);
  std::erase_if(certificates, is_damaged);
  return join(certificates, "");
}

}  // namespace kfast
