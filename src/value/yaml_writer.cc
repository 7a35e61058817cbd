#include "value/yaml_writer.h"

#include <yaml.h>

#include <vector>

#include "base/digits.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/utf8.h"
#include "value/json_writer.h"
#include "value/yaml_scalar.h"

namespace kfast {
namespace {

// The number that starts at `at`, and where it ends. Leading zeros count only inside a number.
std::pair<std::uint64_t, std::size_t> digit_run(std::string_view key, std::size_t at, bool is_inside_number) {
  std::uint64_t number = is_inside_number ? 1 : 0;
  for (; at < key.size() && is_digit(key[at]); ++at) number = number * 10 + (key[at] - '0');
  return {number, at};
}

// Signs, then numbers by their value, then letters.
bool is_naturally_before(std::string_view a, std::string_view b) {
  const std::size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  if (at == a.size() || at == b.size()) return a.size() < b.size();
  const auto is_alphabetic = [](char c) { return is_letter(c) || (c & 0x80) != 0; };
  if (is_alphabetic(a[at]) != is_alphabetic(b[at])) return is_alphabetic(b[at]);
  if (!is_alphabetic(a[at])) {
    const std::size_t before = a.substr(0, at).find_last_not_of('0');
    const bool is_inside_number = (a[at] == '0' || b[at] == '0') && before < at && is_digit(a[before]);
    const auto in_a = digit_run(a, at, is_inside_number);
    const auto in_b = digit_run(b, at, is_inside_number);
    if (in_a != in_b) return in_a < in_b;
  }
  return a.substr(at) < b.substr(at);
}

// Takes one to `most` digits off the text, and says whether their number is at most `highest`.
bool take_number(std::string_view& text, std::size_t most, std::int64_t highest) {
  const std::string_view digits = take_first(text, std::min(text.find_first_not_of("0123456789"), most));
  return parse_integer(digits).value_or(highest + 1) <= highest;
}

bool is_yaml_timestamp(std::string_view text) {
  if (text.find('-') != 4) return false;
  if (!(take_number(text, 4, 9999) && take_one_of(text, "-") && take_number(text, 2, 12) &&
        take_one_of(text, "-") && take_number(text, 2, 31))) {
    return false;
  }
  if (text.empty()) return true;
  const bool needs_zone = text[0] != ' ';
  if (!(take_one_of(text, "Tt ") && take_number(text, 2, 23) && take_one_of(text, ":") &&
        take_number(text, 2, 59) && take_one_of(text, ":") && take_number(text, 2, 59))) {
    return false;
  }
  if (take_one_of(text, ".") && !take_number(text, 18, INT64_MAX - 1)) return false;
  if (!needs_zone) return text.empty();
  return text == "Z" || (text.size() == 6 && take_one_of(text, "+-") && text[2] == ':');
}

// Such as 1:30, which other readers of YAML 1.1 take for a number.
bool is_sexagesimal(std::string_view text) {
  take_one_of(text, "+-");
  if (text.empty() || !is_digit(text[0]) || !contains(text, ":")) return false;
  text.remove_prefix(text.find_first_not_of("0123456789_"));
  if (!text.starts_with(':')) return false;
  while (take_one_of(text, ":")) {
    if (!take_number(text, 2, 59)) return false;
  }
  return text.empty() ||
         (text[0] == '.' && text.find_first_not_of("0123456789_", 1) == std::string_view::npos);
}

yaml_scalar_style_t style_of(std::string_view text) {
  if (contains(text, "\n")) return YAML_LITERAL_SCALAR_STYLE;
  const bool reads_as_string =
      resolve_plain_scalar(text).is_string() && !is_yaml_timestamp(text) && !is_sexagesimal(text);
  return reads_as_string ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE;
}

// On kubectl's way through JSON, what fits 64 bits without a sign becomes an integer.
std::string real_as_yaml(double number) {
  return number >= 0x1p63 && number < 0x1p64 ? format_real(number) : general_digits(number);
}

class YamlEmitter {
 public:
  YamlEmitter() {
    yaml_emitter_initialize(&emitter_);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_output(&emitter_, keep_output, &out_);
  }
  YamlEmitter(const YamlEmitter&) = delete;
  ~YamlEmitter() { yaml_emitter_delete(&emitter_); }

  std::string document(Value root) && {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    write(root);
    // The stream is not ended: after some block scalars libyaml would add a line of dots.
    emit(yaml_document_end_event_initialize(&event_, 1));
    return std::move(out_);
  }

 private:
  static int keep_output(void* out, unsigned char* bytes, std::size_t size) {
    static_cast<std::string*>(out)->append(reinterpret_cast<const char*>(bytes), size);
    return 1;
  }

  void emit(int is_initialised) {
    if (is_initialised == 1) yaml_emitter_emit(&emitter_, &event_);
  }

  void write_scalar(std::string_view text, yaml_scalar_style_t style = YAML_PLAIN_SCALAR_STYLE) {
    std::string valid = repaired_utf8(text);
    emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr, reinterpret_cast<yaml_char_t*>(valid.data()),
                                      static_cast<int>(valid.size()), 1, 1, style));
  }

  void write(Value value) {
    if (value.is_map()) {
      write_map(value);
    } else if (value.is_list()) {
      emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_SEQUENCE_STYLE));
      for (const Value item : value.items()) write(item);
      emit(yaml_sequence_end_event_initialize(&event_));
    } else if (value.is_string()) {
      write_scalar(value.text(), style_of(value.text()));
    } else if (value.is_number()) {
      write_scalar(value.is_integer() ? std::to_string(value.integer()) : real_as_yaml(value.number()));
    } else {
      write_scalar(!value.is_bool() ? "null" : value.is_true() ? "true" : "false");
    }
  }

  void write_map(Value map) {
    std::vector<Member> members(map.members().begin(), map.members().end());
    // The natural order is not always transitive, which a merge sort survives.
    std::ranges::stable_sort(members, is_naturally_before, &Member::name);
    emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE));
    for (const Member& member : members) {
      write(member.key);
      write(member.value);
    }
    emit(yaml_mapping_end_event_initialize(&event_));
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string out_;
};

}  // namespace

std::string to_yaml(Value value) { return YamlEmitter().document(value); }

}  // namespace kfast
