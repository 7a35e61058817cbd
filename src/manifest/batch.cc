#include "manifest/batch.h"

#include <deque>

#include "base/text.h"
#include "manifest/boundaries.h"
#include "manifest/diagnosis.h"
#include "manifest/joined_objects.h"
#include "value/block_yaml_reader.h"
#include "value/edit.h"
#include "value/json_reader.h"
#include "value/json_writer.h"
#include "value/yaml_reader.h"

namespace kfast {
namespace {

using Damage = Batch::Remark::Damage;

constexpr std::size_t kMostPerObject = 20;

// A value that stands as it is on its own line is no copy.
bool has_copy_of(std::string_view text, Value value, const Source& source) {
  const auto has_it = [&](Value inner) { return has_copy_of(text, inner, source); };
  if (value.is_string() || value.is_number()) {
    const std::string own = value.is_string() ? std::string(value.text()) : to_json(value);
    return contains(own, text) && !contains(source.line_at(value.offset()), own);
  }
  return std::ranges::any_of(value.items(), has_it) ||
         std::ranges::any_of(value.members(),
                             [&](const Member& one) { return has_it(one.key) || has_it(one.value); });
}

class ChunkParser {
 public:
  ChunkParser(Batch& batch, const Selector& selector)
      : batch_(batch),
        source_(*batch.source),
        text_(source_.text()),
        selector_(selector),
        builder_(batch.arena) {}

  void parse_yaml() {
    BlockYamlReader fast_path(text_, builder_);
    for (std::size_t start = 0; start < text_.size();) {
      const MarkerLine line = next_marker(text_, start);
      const std::string_view document = text_.substr(start, line.start - start);
      if (line.marker == Marker::malformed) {
        // It may be a line of a value that lost its indentation, so the document before it is not whole.
        add_fault(line.start, "only a comment may follow `---` on its line",
                  "move the rest to the next line");
      } else if (!document.empty()) {
        const Value root = fast_path.read(start, line.start);
        add_document(document,
                     root.exists() ? root : read_yaml(document, static_cast<std::uint32_t>(start), builder_));
      }
      start = line.end;
    }
  }

  void parse_json() {
    JsonReader reader;
    for (std::size_t start = 0;
         (start = text_.find_first_not_of(kJsonBlanks, start)) != std::string_view::npos;) {
      if (text_.substr(start).starts_with("null")) {
        start += 4;
        continue;
      }
      if (text_[start] != '{' && text_[start] != '[') {
        return add_fault(start, "invalid JSON: expected another object",
                         "YAML cannot follow several JSON values");
      }
      const std::size_t end = end_of_json_value(text_, start);
      if (end == std::string_view::npos)
        return add_fault(start, "invalid JSON: this value is never closed", "");
      const std::string_view document = text_.substr(start, end - start);
      add_document(document, reader.read(document, static_cast<std::uint32_t>(start), builder_));
      start = end;
    }
  }

  void take_built(std::span<const Value> roots) {
    for (const Value root : roots) add_document({}, root);
  }

 private:
  void add_remark(Finding finding, Damage damage, bool hides_objects = false) {
    // A damaged item counts against its whole List, so it is told before the List's first object.
    std::vector<Batch::Remark>& remarks = batch_.remarks;
    const std::size_t place =
        damage == Damage::not_an_object ? objects_before_document_ : batch_.objects.size();
    remarks.insert(std::ranges::upper_bound(remarks, place, {}, &Batch::Remark::objects_before),
                   {place, std::move(finding), damage, hides_objects});
  }

  void add_fault(std::size_t offset, std::string message, std::string_view hint,
                 Damage damage = Damage::syntax) {
    Finding fault{.location = source_.locate(static_cast<std::uint32_t>(offset)),
                  .message = std::move(message),
                  .hint = std::string(hint),
                  .rule = id_of(damage == Damage::syntax ? Rule::syntax : Rule::not_an_object)};
    source_.name_origin(fault, static_cast<std::uint32_t>(offset));
    add_remark(std::move(fault), damage);
  }

  void add_syntax_error(std::string_view document, const SyntaxError& error) {
    Finding fault = diagnose_syntax(source_, document, error);
    source_.name_origin(fault, static_cast<std::uint32_t>(document.data() - text_.data()));
    add_remark(std::move(fault), Damage::syntax);
  }

  void add_document(std::string_view document, const Parsed<Value>& parsed) {
    if (!parsed) return add_syntax_error(document, parsed.error());
    if (parsed->is_null()) return;
    objects_before_document_ = batch_.objects.size();
    std::optional<Object> object = as_object(*parsed);
    if (!object) return;
    std::ranges::sort(builder_.duplicates(), std::greater(),
                      [](const auto& pair) { return pair.later.offset(); });
    report_seams(*object, "a `---` is probably missing before this line");
    if (is_list(*object)) return add_items(*object);
    add_object(*object, kNoOffset);
  }

  static bool is_list(const Object& object) {
    if (!object.kind.ends_with("List")) return false;
    return object.root["items"].is_list() || object.root["items"].is_null();
  }

  // Level by level, as kubectl does.
  void add_items(const Object& outermost) {
    for (std::deque<Object> lists = {outermost}; !lists.empty(); lists.pop_front()) {
      const Object list = lists.front();
      const std::span<const Value> items = list.root["items"].items();
      for (std::size_t i = 0; i < items.size(); ++i) {
        std::optional<Object> object = as_object(typed_by_list(items[i], list));
        if (object) report_seams(*object, "the `-` of another item is probably missing on this line");
        if (object && is_list(*object)) {
          lists.push_back(*object);
        } else if (object) {
          add_object(*object, i + 1 < items.size() ? items[i + 1].offset() : kNoOffset);
        }
      }
    }
  }

  Value typed_by_list(Value item, const Object& list) {
    if (!item.is_map() || !item["kind"].text().empty() || !item["apiVersion"].text().empty()) return item;
    item = with(batch_.arena, item, "apiVersion", Value::of_string(list.api_version));
    return with(batch_.arena, item, "kind", Value::of_string(list.kind.substr(0, list.kind.size() - 4)));
  }

  std::optional<Object> as_object(Value root) {
    Object object{&source_, root, root["apiVersion"].text(), root["kind"].text()};
    if (resembles_secret(root, object.api_version, object.kind))
      object.mask = &batch_.masks.emplace_front(root);
    if (batch_.built && !object.may_be_secret()) mask_copied_secrets(object);
    if (!object.api_version.empty() && !object.kind.empty()) return object;
    if (!root.is_map()) {
      add_fault(root.offset(),
                fmt::format("expected a Kubernetes object, but this is {}", describe(root.type())),
                root.is_list() ? "put the objects in a List, or separate them with ---" : "",
                Damage::not_an_object);
    } else {
      const std::string_view missing = !object.kind.empty()          ? "apiVersion is"
                                       : !object.api_version.empty() ? "kind is"
                                                                     : "apiVersion and kind are";
      add_fault(object.offset(), fmt::format("not a Kubernetes object: {} not set", missing),
                hint_for_stray_document(source_.file(), root), Damage::not_an_object);
    }
    return std::nullopt;
  }

  void mask_copied_secrets(Object& object) {
    std::vector<Value> held;
    for (const std::string& secret : batch_.built->copied_secrets) {
      if (has_copy_of(secret, object.root, source_)) held.push_back(Value::of_string(secret));
    }
    if (held.empty()) return;
    object.mask =
        &batch_.masks.emplace_front(with(batch_.arena, {}, "data", Value::of_list(batch_.arena, held)));
  }

  // Whether or not the object is selected, since the one that it hides may be.
  void report_seams(Object& object, std::string_view cause) {
    if (builder_.duplicates().empty()) return;
    const std::vector<Seam> seams = take_seams(object.root, builder_.duplicates());
    if (seams.empty()) return;
    // The keys of a hidden Secret that this object lacks have become its own.
    const std::string_view hidden =
        text_.substr(0, seams.back().offset)
            .substr(std::min({object.root.offset(), seams[0].sign.earlier.offset(), seams.back().offset}));
    if (!object.may_be_secret() && contains(to_lower(hidden), "secret"))
      object.mask = &batch_.masks.emplace_front(object.root);
    for (const auto& [offset, sign] : std::span(seams).first(std::min(seams.size(), kMostPerObject))) {
      Finding finding = object.finding(Severity::warning, Rule::incomplete_input, "", "", offset);
      finding.message =
          fmt::format("{}: the duplicate key \"{}\" overrides the one at {}, and hides that object", cause,
                      sign.later.text(), to_string(source_.locate(sign.earlier.offset())));
      add_remark(std::move(finding), Damage::none, true);
    }
  }

  // The object answers for the duplicate keys that stand before `end` and were not reported yet.
  void add_object(const Object& object, std::uint32_t end) {
    const bool is_selected = selector_.empty() || selector_.matches(object.root["metadata"]["labels"]);
    if (!builder_.duplicates().empty()) report_duplicates(object, end, is_selected);
    (is_selected ? batch_.objects : batch_.unselected).push_back(object);
  }

  void report_duplicates(const Object& object, std::uint32_t end, bool is_selected) {
    std::vector<DuplicateKey>& pairs = builder_.duplicates();
    for (std::size_t count = 0; !pairs.empty() && pairs.back().later.offset() < end; pairs.pop_back()) {
      if (!is_selected || ++count > kMostPerObject) continue;
      const auto [earlier, later] = pairs.back();
      Finding finding = object.finding(Severity::warning, Rule::duplicate_key, "", "", later.offset());
      // The key may stand in a part that was overridden, and so be unknown to the mask.
      const std::string_view key = object.may_be_secret() ? object.mask->key(later.text()) : later.text();
      finding.message = fmt::format("duplicate key \"{}\": it overrides the one at {}", shortened(key, 300),
                                    to_string(source_.locate(earlier.offset())));
      add_remark(std::move(finding), Damage::none);
    }
  }

  Batch& batch_;
  const Source& source_;
  std::string_view text_;
  const Selector& selector_;
  TreeBuilder builder_;
  std::size_t objects_before_document_ = 0;
};

}  // namespace

Batch parse_chunk(Chunk chunk, const Selector& selector) {
  Batch batch{.arena = Arena(2 * chunk.text.size())};
  if (!chunk.failure.empty())
    batch.remarks.push_back({0,
                             {.location = chunk.start, .message = chunk.failure, .rule = id_of(Rule::syntax)},
                             Damage::syntax});
  if (chunk.is_linked_folder) {
    const Finding warning{.severity = Severity::warning,
                          .location = chunk.start,
                          .message = "this link to a folder is not followed, so its manifests are not read",
                          .hint = "name it with a -f of its own",
                          .rule = id_of(Rule::incomplete_input)};
    batch.remarks.push_back({0, warning, Damage::none, true});
  }
  if (chunk.remark) batch.remarks.push_back({0, std::move(*chunk.remark)});
  if (chunk.built) {
    batch.source = chunk.built->source;
    batch.built = std::move(chunk.built);
    ChunkParser(batch, selector).take_built(chunk.roots);
    return batch;
  }
  batch.source = std::make_shared<Source>(std::move(chunk.start), std::move(chunk.text));
  ChunkParser parser(batch, selector);
  chunk.is_json ? parser.parse_json() : parser.parse_yaml();
  return batch;
}

}  // namespace kfast
