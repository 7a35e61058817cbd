#include "kustomize/generator_input.h"

#include <set>

#include "base/text.h"
#include "base/utf8.h"
#include "kustomize/node.h"

namespace kfast::kustomize {
namespace {

class InputReader {
 public:
  InputReader(Context& context, const std::string& folder, bool is_secret)
      : context_(context), folder_(folder), is_secret_(is_secret) {}

  void add_env_file(Value path) {
    constexpr std::size_t kLongestLine = 65'000;
    const LoadedFile* file = open(path);
    if (file == nullptr) return;
    const Text text = file->text();
    std::string_view all = text.content();
    if (all.starts_with(kByteOrderMark)) all.remove_prefix(kByteOrderMark.size());
    for (std::string_view line : split(all, '\n')) {
      const Value at = text.place_of(line.data() - text.content().data());
      if (line.size() > kLongestLine)
        context_.hand_over(at, "kustomize may stop reading at a line of this length");
      if (find_invalid_utf8(line) != std::string_view::npos) context_.fail(at, "not valid UTF-8");
      if (context_.failed()) return;
      if (line.ends_with('\r')) line.remove_suffix(1);
      while (!line.empty() && is_unicode_space(decode_utf8(line).code))
        line.remove_prefix(decode_utf8(line).size);
      const auto [key, value] = cut(line, '=');
      if (!key.empty() && !key.starts_with('#')) add(key, value, at);
    }
  }

  void add_literal(Value literal) {
    auto [key, value] = cut(literal.text(), '=');
    if (key.empty() || !contains(literal.text(), "=")) context_.fail(literal, "a literal must be KEY=VALUE");
    if (value.size() >= 2 && value.front() == value.back() && (value[0] == '"' || value[0] == '\''))
      value = value.substr(1, value.size() - 2);
    add(key, value, literal);
  }

  void add_file(Value source) {
    auto [key, path] = cut(source.text(), '=');
    if (!contains(source.text(), "=")) {
      path = key;
      key.remove_prefix(key.rfind('/') + 1);
    }
    if (key.empty() || path.empty() || contains(path, "="))
      context_.fail(source, "a file must be PATH or KEY=PATH");
    if (const LoadedFile* file = open(Value::of_string(path).at_offset(source.offset())))
      add(key, file->text().content(), source);
  }

  std::vector<Member> take() && { return std::move(pairs_); }

 private:
  const LoadedFile* open(Value path) {
    // A literal that has strayed among the files must not show as a path.
    if (is_secret_ && !is_remote(path.text())) {
      if (const auto file = context_.files.open(folder_, path.text()); !file)
        context_.fail(path, "cannot read this file: {}", file.error().message);
    }
    const LoadedFile* file = open_named(context_, folder_, path);
    if (file == nullptr) return nullptr;
    // The same file may feed a Secret elsewhere.
    withhold(context_, file->text().place_of(0));
    return context_.charge(path, file->text().content().size()) ? file : nullptr;
  }

  void add(std::string_view key, std::string_view value, Value at) {
    if (!keys_.insert(key).second) context_.fail(at, "the generator has this key already");
    pairs_.push_back({scalar(key, Style::plain, at), scalar(value, Style::plain, at)});
  }

  Context& context_;
  const std::string& folder_;
  bool is_secret_;
  std::set<std::string_view> keys_;
  std::vector<Member> pairs_;
};

}  // namespace

std::vector<Member> read_generator_input(Context& context, const std::string& folder, Value entry,
                                         bool is_secret) {
  if (is_secret) withhold(context, entry);
  InputReader reader(context, folder, is_secret);
  for (const Value path : entry["envs"].items()) reader.add_env_file(path);
  if (!entry["env"].text().empty()) reader.add_env_file(entry["env"]);
  for (const Value literal : entry["literals"].items()) reader.add_literal(literal);
  for (const Value source : entry["files"].items()) reader.add_file(source);
  return std::move(reader).take();
}

}  // namespace kfast::kustomize
