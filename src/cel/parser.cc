#include <charconv>
#include <cmath>

#include "base/result.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cel/lexer.h"
#include "cel/passes.h"
#include "cel/patch_types.h"
#include "cel/syntax.h"

namespace kfast::cel {
namespace {

using Sort = Token::Sort;

// How tightly a binary operator binds; 0 for any other token.
int precedence_of(const Token& token) {
  if (is_one_of(token.spelling, {"*", "/", "%"})) return 5;
  if (is_one_of(token.spelling, {"+", "-"})) return 4;
  if (is_one_of(token.spelling, {"<", "<=", ">", ">=", "==", "!=", "in"})) return 3;
  return token.spelling == "&&" ? 2 : token.spelling == "||" ? 1 : 0;
}

bool can_have_sign(const Token& token) { return token.sort == Sort::integer || token.sort == Sort::real; }

std::optional<Datum> number_of(const Token& token, bool is_negative) {
  std::string_view digits = token.spelling;
  if (token.sort == Sort::real) {
    double number = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) {
      // Too small is zero; too large is refused.
      if (!contains(digits, "-")) return std::nullopt;
    }
    return Datum::of_real(is_negative ? -number : number);
  }
  const bool is_hex = digits.starts_with("0x");
  if (is_hex) digits.remove_prefix(2);
  std::uint64_t number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number, is_hex ? 16 : 10).ec !=
      std::errc()) {
    return std::nullopt;
  }
  if (token.sort == Sort::unsigned_integer) return Datum::of_unsigned(number);
  if (number > std::uint64_t{INT64_MAX} + (is_negative ? 1 : 0)) return std::nullopt;
  return Datum::of_integer(static_cast<std::int64_t>(is_negative ? 0 - number : number));
}

// Recursive descent. After the first fault it sees only the end of the text, and so unwinds by itself.
class Parser {
 public:
  Parser(std::vector<Token> tokens, Arena& arena) : tokens_(std::move(tokens)), arena_(arena) {}

  Compiled<Node> whole() {
    Node root = expression();
    if (peek().sort != Sort::end) expected("an operator");
    if (fault_) return tl::unexpected(*fault_);
    return root;
  }

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return fault_ ? tokens_.back() : tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() {
    const Token& token = peek();
    ++at_;
    return token;
  }
  bool accept(std::string_view symbol) {
    const bool found = peek().spelling == symbol;
    if (found) ++at_;
    return found;
  }
  void require(std::string_view symbol) {
    if (!accept(symbol)) expected(fmt::format("'{}'", symbol));
  }
  void refuse(Fault fault) {
    if (!fault_) fault_ = std::move(fault);
  }
  void refuse_depth() {
    refuse({peek().offset, fmt::format("it is nested more than {} deep", kMaxExpressionDepth), false});
  }
  void expected(std::string_view what) {
    const Token& token = peek();
    const std::string found = token.sort == Sort::end ? "the end" : "'" + shortened(token.spelling, 40) + "'";
    refuse({token.offset, fmt::format("expected {} but found {}", what, found)});
  }

  void adopt(Node& parent, Node child) {
    parent.height = std::max<std::uint16_t>(parent.height, child.height + 1);
    if (parent.height > kMaxExpressionDepth + 1) refuse_depth();
    parent.children.push_back(std::move(child));
  }
  // Puts a new node in the place of `node`, which becomes its first child.
  void wrap(Node& node, Form form, const Token& token) {
    Node child =
        std::exchange(node, {.form = form, .offset = token.offset, .name = std::string(token.spelling)});
    adopt(node, std::move(child));
  }

  Node expression() {
    if (++depth_ > kMaxExpressionDepth + 1) refuse_depth();
    Node node = binary(1);
    if (peek().spelling == "?") {
      wrap(node, Form::conditional, take());
      adopt(node, binary(1));
      require(":");
      adopt(node, expression());
    }
    --depth_;
    return node;
  }

  Node binary(int weakest) {
    Node node = unary();
    for (int precedence = 0; (precedence = precedence_of(peek())) >= weakest;) {
      const Token& token = take();
      const Form form = precedence == 1 ? Form::any_of : precedence == 2 ? Form::all_of : Form::call;
      // A chain of && or || is one node, so that its length does not count as depth.
      if (form == Form::call || node.form != form) wrap(node, form, token);
      adopt(node, binary(precedence + 1));
    }
    return node;
  }

  Node unary() {
    const Token& sign = peek();
    if (!is_one_of(sign.spelling, {"!", "-"}) || (sign.spelling == "-" && can_have_sign(peek(1))))
      return member();
    bool is_odd = false;
    while (accept(sign.spelling)) is_odd = !is_odd;
    Node node = member();
    if (is_odd) wrap(node, Form::call, sign);
    return node;
  }

  Node member() {
    Node node = primary();
    while (true) {
      if (accept(".")) {
        field_or_method(node);
      } else if (peek().spelling == "[") {
        wrap(node, Form::index, take());
        node.is_optional = accept("?");
        adopt(node, expression());
        require("]");
      } else if (peek().spelling == "{" && !dotted_name(node).empty()) {
        node = object_literal(node);
      } else {
        return node;
      }
    }
  }

  // `Object.spec{replicas: 1}`, which evaluates as a map.
  Node object_literal(const Node& type) {
    Node node{.offset = type.offset, .name = dotted_name(type)};
    if (node.name.starts_with('.')) node.name.erase(0, 1);
    // The server knows protobuf's own types.
    if (!is_patch_type(node.name)) {
      refuse({node.offset,
              fmt::format("there is no type '{}'; protobuf messages are not supported",
                          shortened(node.name, 60)),
              !node.name.starts_with("google.")});
    }
    take();
    aggregate(node, Form::map, "}");
    return node;
  }

  void require_field_name() {
    if (peek().sort != Sort::word || is_one_of(peek().spelling, {"true", "false", "null", "in"})) {
      expected("a field name");
    }
  }

  Node field_key() {
    require_field_name();
    const Token& token = take();
    return {.offset = token.offset, .constant = Datum::of_string(arena_.copy(token.spelling))};
  }

  void field_or_method(Node& node) {
    const bool is_optional = accept("?");
    require_field_name();
    wrap(node, Form::select, take());
    node.is_optional = is_optional;
    if (!is_optional && accept("(")) {
      node.is_method = true;
      arguments(node);
    }
  }

  void arguments(Node& call) {
    call.form = Form::call;
    if (!accept(")")) {
      do {
        adopt(call, expression());
      } while (accept(","));
      require(")");
    }
    if (fault_) return;
    if (Compiled<> expanded = expand_macro(call); !expanded) refuse(std::move(expanded.error()));
  }

  Node primary() {
    if (accept("(")) {
      Node node = expression();
      require(")");
      return node;
    }
    Node node{.offset = peek().offset};
    if (accept("[")) {
      aggregate(node, Form::list, "]");
    } else if (accept("{")) {
      aggregate(node, Form::map, "}");
    } else if (const std::optional<Datum> value = literal()) {
      node.constant = *value;
    } else {
      const bool is_global = accept(".");
      if (peek().sort != Sort::word || is_reserved_word(peek().spelling)) expected("a value");
      node.form = Form::name;
      node.name = take().spelling;
      if (accept("(")) {
        arguments(node);
      } else if (is_global) {
        node.name.insert(0, ".");
      }
    }
    return node;
  }

  void aggregate(Node& node, Form form, std::string_view closer) {
    node.form = form;
    const bool is_lone_comma = accept(",");
    while (!is_lone_comma && peek().spelling != closer) {
      const bool may_be_left_out = accept("?");
      adopt(node, node.name.empty() ? expression() : field_key());
      if (form == Form::map) {
        require(":");
        adopt(node, expression());
      }
      node.children.back().may_be_left_out = may_be_left_out;
      if (!accept(",")) break;
    }
    require(closer);
  }

  std::optional<Datum> literal() {
    if (accept("true")) return Datum::of_bool(true);
    if (accept("false")) return Datum::of_bool(false);
    if (accept("null")) return Datum();
    const bool is_negative = can_have_sign(peek(1)) && accept("-");
    if (peek().sort < Sort::integer) return std::nullopt;
    const Token& token = take();
    if (token.sort >= Sort::string) {
      return Datum::of_text(token.sort == Sort::string ? Kind::string : Kind::bytes,
                            arena_.copy(token.content));
    }
    const std::optional<Datum> number = number_of(token, is_negative);
    if (!number) refuse({token.offset, "the number is too large"});
    return number;
  }

  std::vector<Token> tokens_;
  Arena& arena_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::optional<Fault> fault_;
};

}  // namespace

Compiled<Node> parse(std::string_view source, Arena& arena) {
  if (count_characters(source) > kMaxExpressionCharacters) {
    return tl::unexpected(Fault{0, fmt::format("it is longer than {} characters", kMaxExpressionCharacters)});
  }
  Compiled<std::vector<Token>> tokens = tokenize(source);
  if (!tokens) return pass_on(tokens);
  return Parser(std::move(*tokens), arena).whole();
}

}  // namespace kfast::cel
