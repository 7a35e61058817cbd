#include "value/json_reader.h"

#include <simdjson.h>

#include <charconv>

#include "base/text.h"
#include "base/utf8.h"

namespace kfast {
namespace {

namespace ondemand = simdjson::ondemand;

std::optional<Value> json_number(std::string_view token) {
  const std::string_view digits = token.substr(token.starts_with('-') ? 1 : 0);
  if (digits.empty() || !is_digit(digits[0]) || !is_digit(digits.back())) return std::nullopt;
  if (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1])) return std::nullopt;
  if (const auto integer = parse_integer(token)) return Value::of_integer(*integer);
  if (contains(token, ".e") || contains(token, ".E")) return std::nullopt;
  double real = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), real);
  // Too small is zero.
  const bool is_tiny = contains(token, "e-") || contains(token, "E-");
  if ((error != std::errc() && !is_tiny) || end != token.end()) return std::nullopt;
  return Value::of_real(real);
}

// Turns simdjson's walk over a padded text into values. Strings without escapes point into `text`,
// which has the same bytes as the padded one and may be that one itself.
class JsonWalk {
 public:
  JsonWalk(std::string_view text, const char* padded, std::uint32_t offset, TreeBuilder& builder)
      : text_(text), padded_(padded), offset_(offset), builder_(builder) {}

  Parsed<Value> read(ondemand::parser& parser) {
    ondemand::document document;
    ondemand::value root;
    Value value;
    if (good(
            parser.iterate(padded_, text_.size(), text_.size() + simdjson::SIMDJSON_PADDING).get(document)) &&
        good(document.get_value().get(root)) && read_value(root, 0, value)) {
      const char* rest = nullptr;
      if (document.current_location().get(rest) != simdjson::SUCCESS) return value;
      reached_ = rest - padded_;
      error_ = simdjson::TRAILING_CONTENT;
    } else if (error_ == simdjson::TAPE_ERROR) {
      const char* stop = nullptr;
      if (started_ && document.current_location().get(stop) == simdjson::SUCCESS) reached_ = stop - padded_;
    }
    return explain();
  }

 private:
  bool good(simdjson::error_code code) {
    error_ = code;
    return code == simdjson::SUCCESS;
  }

  [[nodiscard]] Parsed<Value> explain() const {
    const std::size_t base = offset_ == kNoOffset ? 0 : offset_;
    switch (error_) {
      case simdjson::DEPTH_ERROR:
        return too_deep(base + reached_);
      case simdjson::UTF8_ERROR:
        return not_utf8(base + find_invalid_utf8(text_));
      case simdjson::UNESCAPED_CHARS:
      case simdjson::UNCLOSED_STRING:
        return syntax_error(base + reached_, "invalid JSON: a string is not closed on its line");
      case simdjson::STRING_ERROR:
        return syntax_error(base + reached_, "invalid JSON: a string has a bad escape");
      case simdjson::NUMBER_ERROR:
        return syntax_error(base + reached_, "invalid JSON: expected a number, true, false or null");
      default:
        return syntax_error(base + reached_,
                            "invalid JSON: a comma, colon, quote or bracket is missing or out of place");
    }
  }

  [[nodiscard]] Value placed(Value value, std::size_t start) const {
    return offset_ == kNoOffset ? value : value.at_offset(offset_ + start);
  }

  // The string that opens at `quote`, if it has no escapes.
  [[nodiscard]] std::optional<std::string_view> verbatim(std::size_t quote) const {
    // Most strings are short, so they are searched a word at a time, with no call. The padding allows it.
    constexpr std::uint64_t kOnes = 0x0101010101010101;
    for (std::size_t at = quote + 1; at < text_.size(); at += sizeof kOnes) {
      std::uint64_t word = 0;
      std::memcpy(&word, padded_ + at, sizeof word);
      const auto has = [word](char c) {
        return ((word ^ kOnes * c) - kOnes) & ~(word ^ kOnes * c) & kOnes << 7;
      };
      if ((has('"') | has('\\')) == 0) continue;
      while (padded_[at] != '"' && padded_[at] != '\\') ++at;
      if (padded_[at] == '"') return text_.substr(quote + 1, at - quote - 1);
      break;
    }
    return std::nullopt;
  }

  bool read_value(ondemand::value json, std::size_t depth, Value& value) {
    started_ = true;
    const std::string_view token = json.raw_json_token();
    const std::size_t start = reached_ = token.data() - padded_;
    bool is_good = false;
    if (token.starts_with('"')) {
      is_good = read_string(json, start, value);
    } else if (!token.starts_with('{') && !token.starts_with('[')) {
      is_good = read_word(trim(token), value);
    } else if (depth >= kMaxDepth) {
      error_ = simdjson::DEPTH_ERROR;
    } else {
      is_good = token[0] == '{' ? read_map(json, depth + 1, value) : read_list(json, depth + 1, value);
    }
    value = placed(value, start);
    return is_good;
  }

  bool read_string(ondemand::value json, std::size_t start, Value& value) {
    if (const auto text = verbatim(start)) {
      value = Value::of_string(*text);
      return good(json.get_raw_json_string().error());
    }
    std::string_view unescaped;
    if (!good(json.get_string().get(unescaped))) return false;
    value = Value::of_string(builder_.arena().copy(unescaped));
    return true;
  }

  bool read_word(std::string_view word, Value& value) {
    if (word == "true" || word == "false") {
      value = Value::of_bool(word == "true");
    } else {
      value = word == "null" ? Value::null() : json_number(word).value_or(Value());
    }
    return good(value.exists() ? simdjson::SUCCESS : simdjson::NUMBER_ERROR);
  }

  bool read_list(ondemand::value json, std::size_t depth, Value& list) {
    ondemand::array array;
    if (!good(json.get_array().get(array))) return false;
    const std::size_t opened = builder_.open_list();
    for (auto element : array) {
      Value item;
      if (!good(element.error()) || !read_value(element.value_unsafe(), depth, item)) return false;
      builder_.add_item(item);
    }
    list = builder_.close_list(opened);
    return true;
  }

  bool read_map(ondemand::value json, std::size_t depth, Value& map) {
    ondemand::object object;
    if (!good(json.get_object().get(object))) return false;
    const std::size_t opened = builder_.open_map();
    for (auto entry : object) {
      if (!good(entry.error())) return false;
      ondemand::field& field = entry.value_unsafe();
      const std::size_t start = reached_ = field.key().raw() - padded_ - 1;
      std::optional<std::string_view> key = verbatim(start);
      if (!key) {
        std::string_view unescaped;
        if (!good(field.unescaped_key().get(unescaped))) return false;
        key = builder_.arena().copy(unescaped);
      }
      Value value;
      if (!read_value(field.value(), depth, value)) return false;
      builder_.add_member(placed(Value::of_string(*key), start), value);
    }
    map = builder_.close_map(opened);
    return true;
  }

  std::string_view text_;
  const char* padded_;
  std::uint32_t offset_;
  TreeBuilder& builder_;
  simdjson::error_code error_ = simdjson::SUCCESS;
  std::size_t reached_ = 0;
  bool started_ = false;
};

}  // namespace

struct JsonReader::Buffers {
  ondemand::parser parser;
  std::string padded;
};

JsonReader::JsonReader() = default;
JsonReader::~JsonReader() = default;

Parsed<Value> JsonReader::read(std::string_view text, std::uint32_t offset, TreeBuilder& builder) {
  if (!buffers_) buffers_ = std::make_unique<Buffers>();
  buffers_->padded.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
  builder.restart();
  return JsonWalk(text, buffers_->padded.data(), offset, builder).read(buffers_->parser);
}

Result<JsonDocument> JsonDocument::parse(std::string text) {
  JsonDocument document;
  const std::size_t size = text.size();
  document.text_ = std::make_unique<std::string>(std::move(text.append(simdjson::SIMDJSON_PADDING, ' ')));
  const std::string_view content(document.text_->data(), size);
  TreeBuilder builder(document.arena_);
  ondemand::parser parser;
  const Parsed<Value> root = JsonWalk(content, content.data(), kNoOffset, builder).read(parser);
  if (!root) return fail("{} (at byte {})", root.error().message, root.error().offset);
  document.root_ = *root;
  return document;
}

}  // namespace kfast
