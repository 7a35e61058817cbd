#include "config/credentials.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "config/exec_plugin.h"

namespace kfast {
namespace {

using namespace std::chrono_literals;

void add_impersonation(const Impersonation& as, std::vector<std::string>& headers) {
  if (!as.user.empty()) headers.push_back("Impersonate-User: " + as.user);
  if (!as.uid.empty()) headers.push_back("Impersonate-Uid: " + as.uid);
  for (const std::string& group : as.groups) headers.push_back("Impersonate-Group: " + group);
  for (const auto& [key, value] : as.extra)
    headers.push_back(fmt::format("Impersonate-Extra-{}: {}", encode_url_part(key), value));
}

// libcurl would drop a header with a blank value, and with it the impersonation.
bool is_sound_header(std::string_view header) {
  return !trim(cut(header, ':').second).empty() &&
         std::ranges::none_of(header, [](unsigned char c) { return c < ' ' || c == 0x7f; });
}

}  // namespace

Result<std::shared_ptr<const Identity>> Credentials::current() {
  if (identity_ && Clock::now() < due_) return identity_;
  Result<Identity> identity = obtain();
  if (!identity) return pass_on(identity);
  add_impersonation(settings_.user.impersonation, identity->headers);
  for (const std::string& header : identity->headers) {
    if (!is_sound_header(header))
      return fail(
          "the value for {} is blank or has a control character; correct the flag or the kubeconfig's user",
          cut(header, ':').first);
  }
  return identity_ = std::make_shared<const Identity>(std::move(*identity));
}

void Credentials::accepted(const Identity& identity) {
  if (&identity == identity_.get() && Clock::now() < due_) is_on_probation_ = false;
}

bool Credentials::rejected(const Identity& identity) {
  if (&identity != identity_.get() || due_ == Clock::time_point::min()) return true;
  if (is_on_probation_ || (!settings_.user.uses_plugin() && settings_.user.token_file.empty())) return false;
  is_on_probation_ = true;
  due_ = Clock::time_point::min();
  return true;
}

Result<Identity> Credentials::obtain() {
  const Kubeconfig::User& user = settings_.user;
  Identity identity{{}, settings_.certificate_pem, settings_.key_pem};
  std::string token = user.token;
  due_ = Clock::time_point::max();
  if (user.uses_plugin()) {
    // Once requests have gone out, an interrupted run may need a new token to finish what it began.
    auto answer = run_exec_plugin(settings_, {stdin_is_free_, stop_, identity_ ? 3s : 0s});
    if (!answer) return pass_on(answer);
    token = answer->token;
    identity = {{}, answer->certificate_pem, answer->key_pem};
    // A plugin whose clock is behind must not be run for every request.
    if (answer->lifetime)
      due_ = Clock::now() + std::clamp<std::chrono::milliseconds>(*answer->lifetime, 1s, 24h);
  } else if (!user.token_file.empty()) {
    const Result<std::string> text = read_file(user.token_file);
    if (!text && token.empty())
      return fail("tokenFile: {}; correct the kubeconfig's user", text.error().message);
    if (text) token = trim(*text);
    if (token.empty()) return fail("tokenFile: {} is empty; log in again", user.token_file);
    due_ = Clock::now() + 1min;
  }
  if (!token.empty()) {
    identity.headers.push_back("Authorization: Bearer " + token);
  } else if (!user.username.empty()) {
    identity.headers.push_back("Authorization: Basic " + encode_base64(user.username + ":" + user.password));
  }
  return identity;
}

}  // namespace kfast
