#include "report/review_markdown.h"

#include <map>

#include "base/source.h"
#include "base/text.h"
#include "report/finding_text.h"
#include "report/review_text.h"

namespace kfast {
namespace {

using Objects = std::vector<const review::PlannedObject*>;

// Entities, since they mean the same in a table's cell, in a list and in HTML.
std::string as_markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (contains("\\`*_[]<>&|~#$!", {&c, 1})) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      // A space of no width keeps a name after @ from calling anyone.
      escaped += c == '@' ? "@&#8203;" : std::string(1, c);
    }
  }
  return escaped;
}

std::string names_of(const Objects& objects, std::size_t most) {
  std::vector<std::string> names;
  for (const review::PlannedObject* object : std::span(objects).first(std::min(objects.size(), most)))
    names.push_back(fmt::format("<code>{}</code>", as_markdown_text(title_of(*object))));
  return join(names, ", ") +
         (objects.size() > most ? fmt::format(" and {} more", objects.size() - most) : "");
}

// Things in the order in which they first came, each with all the objects that have it.
template <class Key>
class Grouped {
 public:
  void add(Key key, const review::PlannedObject* object) {
    const auto [entry, is_new] = by_key_.try_emplace(std::move(key));
    if (is_new) in_order_.push_back(&*entry);
    entry->second.push_back(object);
  }
  [[nodiscard]] const auto& all() const { return in_order_; }

 private:
  std::map<Key, Objects> by_key_;
  std::vector<const std::pair<const Key, Objects>*> in_order_;
};

std::vector<std::string> table_rows(const Objects& objects) {
  // So many rows are read at a glance. Past that, objects that fare alike share one.
  constexpr std::size_t kMostSingleRows = 30;
  Grouped<std::tuple<review::Action, std::string, std::size_t>> rows;
  for (std::size_t number = 0; const review::PlannedObject* object : objects) {
    std::vector<std::string> notes;
    if (!object->reason.empty()) notes.push_back(as_markdown_text(object->reason));
    for (const review::Effect& effect : object->effects)
      notes.push_back(fmt::format("**{}**: {}", word_for(effect.kind), as_markdown_text(effect.why)));
    if (std::ranges::any_of(object->changes, &review::FieldChange::is_drift))
      notes.emplace_back("undoes drift");
    rows.add({object->action, join(notes, "<br>"), objects.size() > kMostSingleRows ? 0 : ++number}, object);
  }
  std::vector<std::string> lines;
  for (const auto* row : rows.all())
    lines.push_back(fmt::format("| {} | {} | {} |\n", word_for(std::get<0>(row->first)),
                                names_of(row->second, 10), std::get<1>(row->first)));
  return lines;
}

std::string folded_diff(const std::string& summary, const std::vector<const review::FieldChange*>& changes) {
  constexpr std::size_t kLongestDiff = 8000;
  std::string diff;
  std::size_t lines_cut = 0;
  for (const review::FieldChange* change : changes) {
    for (const std::string& line : lines_of(*change)) {
      if (diff.size() > kLongestDiff) ++lines_cut;
      if (lines_cut == 0) diff.append(shortened(line, kLongestDiff / 2)).append("\n");
    }
  }
  if (lines_cut > 0) diff += fmt::format("  ... {} cut\n", counted(lines_cut, "more line"));
  std::string fence = "```";
  while (contains(diff, fence)) fence += '`';
  return fmt::format("\n<details><summary>{0}</summary>\n\n{1}diff\n{2}{1}\n\n</details>\n", summary, fence,
                     diff);
}

// The changes, put together by the objects that have them.
std::vector<std::pair<Objects, std::vector<const review::FieldChange*>>> shared_changes(
    const Objects& objects) {
  using Sameness = std::tuple<std::string_view, std::string_view, std::string_view, bool>;
  const auto sameness_of = [](const review::FieldChange& one) {
    return Sameness(one.path, one.before, one.after, one.is_drift);
  };
  Grouped<Sameness> changes;
  std::map<Sameness, const review::FieldChange*> samples;
  for (const review::PlannedObject* object : objects) {
    for (const review::FieldChange& change : object->changes) {
      changes.add(sameness_of(change), object);
      samples.try_emplace(sameness_of(change), &change);
    }
  }
  std::vector<std::pair<Objects, std::vector<const review::FieldChange*>>> sections;
  std::map<Objects, std::size_t> numbers;
  for (const auto* change : changes.all()) {
    const auto [entry, is_new] = numbers.try_emplace(change->second, sections.size());
    if (is_new) sections.push_back({change->second, {}});
    sections[entry->second].second.push_back(samples[change->first]);
  }
  return sections;
}

class Comment {
 public:
  /// Adds as many as fit below `limit`, from the first on. `part(index)` gives each.
  template <class Part>
  void add_parts(std::size_t count, Part part, std::size_t limit, std::string_view noun) {
    for (std::size_t index = 0; index < count; ++index) {
      const std::string next = part(index);
      if (text.size() + next.size() > limit) return cuts.push_back(counted(count - index, noun));
      text += next;
    }
  }

  std::string text;
  std::vector<std::string> cuts;
};

}  // namespace

std::string review_as_markdown(const review::Review& review) {
  constexpr std::size_t kRoomForTheEnd = 400;
  Comment comment{"### kfast plan\n\n" + join(review_totals(review), "<br>\n") + "\n"};
  const Objects objects = riskiest_first(review);
  if (!objects.empty()) comment.text += "\n| Action | Object | What it does |\n|---|---|---|\n";
  const std::vector<std::string> rows = table_rows(objects);
  comment.add_parts(
      rows.size(), [&](std::size_t i) { return rows[i]; }, kLongestComment / 2, "table row");

  const std::vector<std::string> steps = review_steps(review);
  const auto step_line = [&](std::size_t i) {
    return fmt::format("{}{}. {}\n", i == 0 ? "\n" : "", i + 1, as_markdown_text(steps[i]));
  };
  comment.add_parts(steps.size(), step_line, comment.text.size() + kLongestComment / 12, "step");

  std::vector<const Finding*> findings;
  for (const Finding& finding : review.findings) findings.push_back(&finding);
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
  const auto finding_line = [&](std::size_t i) {
    const Finding& one = *findings[i];
    const std::string place = one.location.file.empty() ? "" : to_string(one.location) + ": ";
    return fmt::format("{}- **{}** {}\n", i == 0 ? "\n" : "", to_string(one.severity),
                       as_markdown_text(place + summary_of(one)));
  };
  comment.add_parts(findings.size(), finding_line, comment.text.size() + kLongestComment / 6, "finding");

  const auto sections = shared_changes(objects);
  const auto section = [&](std::size_t i) {
    const Objects& having = sections[i].first;
    return folded_diff(
        (having.size() == 1 ? "" : counted(having.size(), "object") + ": ") + names_of(having, 3),
        sections[i].second);
  };
  comment.add_parts(sections.size(), section, kLongestComment - kRoomForTheEnd, "diff");
  if (!comment.cuts.empty())
    comment.text += fmt::format(
        "\nCut to fit one comment: {}. The totals count everything, and `-o text` shows it all.\n",
        join(comment.cuts, ", "));
  return std::move(comment.text);
}

}  // namespace kfast
