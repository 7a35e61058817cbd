#pragma once

#include <string>
#include <string_view>

#include "value/tree_builder.h"
#include "value/yaml_index.h"

namespace kfast {

/// The fast path for the plain block YAML that charts and kustomize write. It never refuses a
/// document: it gives up on whatever it is not sure of (anchors, tags, tabs, duplicate keys, anything
/// wrong), and read_yaml then decides. Where it answers, values and offsets are those of read_yaml.
class BlockYamlReader {
 public:
  /// `text` may hold many documents. Strings point into it, and offsets count from its start.
  BlockYamlReader(std::string_view text, TreeBuilder& builder,
                  YamlIndex::Instructions instructions = YamlIndex::Instructions::best_available)
      : text_(text), index_(text, instructions), builder_(builder) {}

  /// Reads the document on the lines from `start` to `end`. Absent if it gives up.
  Value read(std::size_t start, std::size_t end);

 private:
  // Each of these gives an absent value to give up. `parent` is the column of the enclosing collection.
  Value node(int parent, std::size_t depth);
  Value mapping(std::size_t depth);
  Value sequence(std::size_t depth);
  Value key();
  Value value_after_key(int parent, std::size_t depth);
  Value inline_value(int parent, std::size_t depth);
  Value plain_scalar(int parent);
  Value folded_plain_scalar(std::size_t start, std::size_t line_end, int parent);
  Value quoted_scalar();
  Value literal_scalar(int parent);
  Value flow_value(std::size_t depth);
  Value flow_list(std::size_t depth);
  Value flow_map(std::size_t depth);

  [[nodiscard]] bool has_only_ordinary_characters(std::size_t start) const;
  [[nodiscard]] bool starts_plain_scalar() const;
  [[nodiscard]] bool starts_item() const {
    return text_[at_] == '-' && (text_[at_ + 1] == ' ' || text_[at_ + 1] == '\n');
  }
  [[nodiscard]] std::string_view trimmed(std::size_t start, std::size_t end) const;
  void go_to_content(std::size_t line_start);
  bool finish_line();
  bool finish_flow_entry(char closing);

  std::string_view text_;
  YamlIndex index_;
  TreeBuilder& builder_;
  std::string scratch_;
  std::size_t end_ = 0;
  std::size_t at_ = 0;
  int column_ = 0;  // Of the node that starts at `at_`; -1 at the end.
};

}  // namespace kfast
