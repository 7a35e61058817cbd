#include "value/block_yaml_reader.h"

#include <array>
#include <cmath>
#include <utility>

#include "base/utf8.h"
#include "value/yaml_reader.h"
#include "value/yaml_scalar.h"

namespace kfast {
namespace {

// libyaml finds the colon of a key only within 1024 characters.
constexpr std::size_t kLongestKey = 1000;
constexpr std::size_t kDeepestFastPath = kOrdinaryFlowDepth;

constexpr std::array<bool, 256> kIsIndicator = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("-?:,[]{}#&*!|>'\"%@`<. \n")) table[c] = true;
  return table;
}();

[[gnu::always_inline]] inline Value typed_scalar(std::string_view text, std::size_t offset) {
  if (!may_be_typed(text)) return Value::of_string(text).at_offset(offset);
  const Value value = resolve_plain_scalar(text);
  return std::isfinite(value.number()) ? value.at_offset(offset) : Value();
}

}  // namespace

Value BlockYamlReader::read(std::size_t start, std::size_t end) {
  end_ = end;
  if (start == end || text_[end - 1] != '\n' || !has_only_ordinary_characters(start)) return {};
  builder_.restart();
  go_to_content(start);
  if (column_ < 0) return Value::null();
  const Value root = mapping(1);
  return column_ < 0 && builder_.duplicates().empty() ? root : Value();
}

bool BlockYamlReader::has_only_ordinary_characters(std::size_t start) const {
  for (std::size_t at = start; (at = index_.next_unusual(at, end_)) < end_;) {
    const auto [code, size] = decode_utf8(text_.substr(at, end_ - at));
    if (code < 0xa0 || code == 0x2028 || code == 0x2029 || code == 0xfeff || code == 0xfffe || code == 0xffff)
      return false;
    at += size;
  }
  return true;
}

// Skips empty lines and comments.
[[gnu::always_inline]] inline void BlockYamlReader::go_to_content(std::size_t line_start) {
  for (; line_start < end_; line_start = index_.next_newline(at_) + 1) {
    at_ = index_.next_non_space(line_start);
    if (text_[at_] != '\n' && text_[at_] != '#') {
      column_ = static_cast<int>(at_ - line_start);
      return;
    }
  }
  column_ = -1;
}

// Goes to the next line if only a comment is left on this one.
bool BlockYamlReader::finish_line() {
  const std::size_t rest = index_.next_non_space(at_);
  if (text_[rest] != '\n' && (text_[rest] != '#' || rest == at_)) return false;
  go_to_content(index_.next_newline(rest) + 1);
  return true;
}

[[gnu::always_inline]] inline bool BlockYamlReader::starts_plain_scalar() const {
  const char first = text_[at_];
  if (!kIsIndicator[static_cast<unsigned char>(first)]) return true;
  if (first == '\n') return false;
  const char second = text_[at_ + 1];
  if (first == '<') return second != '<';
  // At the start of a line these could be a document marker.
  const bool may_be_marker = second == first && (at_ == 0 || text_[at_ - 1] == '\n');
  return !may_be_marker && (first == '.' || (first == '-' && second != ' ' && second != '\n'));
}

[[gnu::always_inline]] inline std::string_view BlockYamlReader::trimmed(std::size_t start,
                                                                        std::size_t end) const {
  while (text_[end - 1] == ' ') --end;
  return {text_.data() + start, end - start};
}

Value BlockYamlReader::node(int parent, std::size_t depth) {
  if (starts_item()) return sequence(depth + 1);
  const std::size_t start = at_;
  const char first = text_[start];
  if (first == '[' || first == '{') return inline_value(parent, depth);
  bool is_key = false;
  if (first == '"' || first == '\'') {
    if (!quoted_scalar().exists()) return {};
    is_key = text_[std::exchange(at_, start)] == ':';
  } else {
    is_key = text_[index_.next_stop(start)] == ':';
  }
  return is_key ? mapping(depth + 1) : inline_value(parent, depth);
}

Value BlockYamlReader::mapping(std::size_t depth) {
  if (depth > kDeepestFastPath) return {};
  const int column = column_;
  const std::size_t start = at_;
  const std::size_t opened = builder_.open_map();
  do {
    const Value name = key();
    if (!name.is_string()) return {};
    const Value value = value_after_key(column, depth);
    if (!value.exists()) return {};
    builder_.add_member(name, value);
  } while (column_ == column);
  return column_ > column ? Value() : builder_.close_map(opened).at_offset(start);
}

Value BlockYamlReader::sequence(std::size_t depth) {
  if (depth > kDeepestFastPath) return {};
  const int column = column_;
  const std::size_t start = at_;
  const std::size_t opened = builder_.open_list();
  do {
    const std::size_t content = index_.next_non_space(at_ + 1);
    if (text_[content] == '\n' || text_[content] == '#') {
      go_to_content(index_.next_newline(content) + 1);
      if (column_ <= column) return {};
    } else {
      column_ += static_cast<int>(content - at_);
      at_ = content;
    }
    const Value item = node(column, depth);
    if (!item.exists()) return {};
    builder_.add_item(item);
  } while (column_ == column && starts_item());
  return column_ > column ? Value() : builder_.close_list(opened).at_offset(start);
}

// Stops past the colon.
[[gnu::always_inline]] inline Value BlockYamlReader::key() {
  const std::size_t start = at_;
  Value name;
  if (starts_plain_scalar()) {
    at_ = index_.next_stop(start);
    name = typed_scalar(trimmed(start, at_), start);
  } else if (text_[start] == '"' || text_[start] == '\'') {
    name = quoted_scalar();
    if (!name.exists() || index_.next_stop(at_) != at_) return {};
  }
  if (text_[at_] != ':' || at_ - start > kLongestKey) return {};
  ++at_;
  return name;
}

[[gnu::always_inline]] inline Value BlockYamlReader::value_after_key(int parent, std::size_t depth) {
  const std::size_t after_colon = at_;
  at_ = index_.next_non_space(after_colon);
  if (starts_plain_scalar()) return plain_scalar(parent);
  if (text_[at_] != '\n' && text_[at_] != '#') return inline_value(parent, depth);
  go_to_content(index_.next_newline(at_) + 1);
  if (column_ > parent) return node(parent, depth);
  return column_ == parent && starts_item() ? sequence(depth + 1) : Value::null().at_offset(after_colon);
}

Value BlockYamlReader::inline_value(int parent, std::size_t depth) {
  if (starts_plain_scalar()) return plain_scalar(parent);
  if (text_[at_] == '|') return literal_scalar(parent);
  const Value value = flow_value(depth);
  return value.exists() && finish_line() ? value : Value();
}

[[gnu::always_inline]] inline Value BlockYamlReader::plain_scalar(int parent) {
  const std::size_t start = at_;
  const std::size_t stop = index_.next_stop(start);
  if (text_[stop] == ':') return {};
  go_to_content((text_[stop] == '\n' ? stop : index_.next_newline(stop)) + 1);
  return column_ > parent ? folded_plain_scalar(start, stop, parent)
                          : typed_scalar(trimmed(start, stop), start);
}

Value BlockYamlReader::folded_plain_scalar(std::size_t start, std::size_t line_end, int parent) {
  scratch_ = trimmed(start, line_end);
  while (column_ > parent) {
    // Empty lines and comments have rules of their own here.
    if (text_[line_end] != '\n' || at_ != line_end + 1 + column_) return {};
    line_end = index_.next_stop(at_);
    if (text_[line_end] == ':') return {};
    scratch_.append(" ").append(trimmed(at_, line_end));
    go_to_content(index_.next_newline(line_end) + 1);
  }
  return Value::of_string(builder_.arena().copy(scratch_)).at_offset(start);
}

// On one line, and with the common escapes only.
Value BlockYamlReader::quoted_scalar() {
  const std::size_t start = at_;
  const char quote = text_[start];
  const char escape = quote == '"' ? '\\' : '\'';
  scratch_.clear();
  std::size_t unescaped = start + 1;
  for (at_ = unescaped; text_[at_] != '\n'; ++at_) {
    if (text_[at_] == escape && (quote == '"' || text_[at_ + 1] == '\'')) {
      const std::size_t known = std::string_view("\"\\nt").find(text_[at_ + 1]);
      if (quote == '"' && known == std::string_view::npos) break;
      scratch_.append(text_, unescaped, at_ - unescaped).push_back(quote == '"' ? "\"\\\n\t"[known] : '\'');
      unescaped = ++at_ + 1;
    } else if (text_[at_] == quote) {
      const std::string_view rest = text_.substr(unescaped, at_++ - unescaped);
      return Value::of_string(scratch_.empty() ? rest : builder_.arena().copy(scratch_.append(rest)))
          .at_offset(start);
    }
  }
  return {};
}

Value BlockYamlReader::literal_scalar(int parent) {
  const std::size_t start = at_;
  const bool strips = text_[start + 1] == '-';
  std::size_t line = start + (strips ? 3 : 2);
  if (text_[line - 1] != '\n' || line == end_) return {};
  const std::size_t indent = index_.next_non_space(line) - line;
  if (static_cast<int>(indent) <= parent || text_[line + indent] == '\n') return {};
  scratch_.clear();
  std::size_t content_size = 0;
  while (line < end_) {
    const std::size_t content = index_.next_non_space(line);
    if (content - line < indent && text_[content] != '\n') break;
    const std::size_t newline = index_.next_newline(content);
    const std::size_t from = std::min(line + indent, newline);
    scratch_.append(text_, from, newline + 1 - from);
    if (from < newline) content_size = scratch_.size();
    line = newline + 1;
  }
  go_to_content(line);
  scratch_.resize(content_size - (strips ? 1 : 0));
  return Value::of_string(builder_.arena().copy(scratch_)).at_offset(start);
}

Value BlockYamlReader::flow_value(std::size_t depth) {
  const std::size_t start = at_;
  const char first = text_[start];
  if (first == '"' || first == '\'') return quoted_scalar();
  if (first == '[' || first == '{') {
    if (depth >= kDeepestFastPath) return {};
    at_ = index_.next_non_space(start + 1);
    const Value collection = first == '[' ? flow_list(depth + 1) : flow_map(depth + 1);
    ++at_;
    return collection.at_offset(start);
  }
  if (!starts_plain_scalar()) return {};
  at_ = text_.find_first_of(",[]{}:#?\n", start);
  return typed_scalar(trimmed(start, at_), start);
}

// These two stop at the closing bracket, and give up if it is not on the same line.
Value BlockYamlReader::flow_list(std::size_t depth) {
  const std::size_t opened = builder_.open_list();
  while (text_[at_] != ']') {
    const Value item = flow_value(depth);
    if (!item.exists()) return {};
    builder_.add_item(item);
    if (!finish_flow_entry(']')) return {};
  }
  return builder_.close_list(opened);
}

Value BlockYamlReader::flow_map(std::size_t depth) {
  const std::size_t opened = builder_.open_map();
  while (text_[at_] != '}') {
    const Value name = flow_value(depth);
    if (!name.is_string() || text_[at_] != ':' || text_[at_ + 1] != ' ' || at_ - name.offset() > kLongestKey)
      return {};
    at_ = index_.next_non_space(at_ + 1);
    const Value value = flow_value(depth);
    if (!value.exists()) return {};
    builder_.add_member(name, value);
    if (!finish_flow_entry('}')) return {};
  }
  return builder_.close_map(opened);
}

bool BlockYamlReader::finish_flow_entry(char closing) {
  at_ = index_.next_non_space(at_);
  if (text_[at_] != ',') return text_[at_] == closing;
  at_ = index_.next_non_space(at_ + 1);
  return true;
}

}  // namespace kfast
