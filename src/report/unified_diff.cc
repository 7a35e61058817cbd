#include "report/unified_diff.h"

#include <fmt/core.h>

#include <unordered_map>

#include "base/text.h"

namespace kfast {
namespace {

using Line = std::ptrdiff_t;

struct DiffSide {
  explicit DiffSide(std::string_view text) : lines(split(text, '\n')) {
    if (!lines.empty()) lines.pop_back();
    changed.resize(lines.size());
  }

  [[nodiscard]] Line size() const { return std::ssize(lines); }
  [[nodiscard]] bool is_changed(Line line) const { return line >= 0 && line < size() && changed[line]; }

  std::vector<std::string_view> lines;
  std::vector<bool> changed;
  // The lines that the other side has too, as numbers that are equal for equal lines, and where they stand.
  std::vector<int> codes;
  std::vector<Line> places;
};

// Myers' algorithm in linear space: find a point on a shortest edit path from both ends, and recurse.
class ShortestEdit {
 public:
  ShortestEdit(DiffSide& a, DiffSide& b)
      : a_(a),
        b_(b),
        shift_(std::ssize(b.codes) + 1),
        forward_(a.codes.size() + b.codes.size() + 3),
        backward_(forward_) {}

  void mark(Line a_start, Line a_end, Line b_start, Line b_end) {
    for (; a_start < a_end && b_start < b_end && a_.codes[a_start] == b_.codes[b_start]; ++a_start) ++b_start;
    for (; a_start < a_end && b_start < b_end && a_.codes[a_end - 1] == b_.codes[b_end - 1]; --a_end) --b_end;
    if (a_start == a_end || b_start == b_end) {
      for (Line i = a_start; i < a_end; ++i) a_.changed[a_.places[i]] = true;
      for (Line i = b_start; i < b_end; ++i) b_.changed[b_.places[i]] = true;
      return;
    }
    const auto [x, y] = meeting_point(a_start, a_end, b_start, b_end);
    mark(a_start, x, b_start, y);
    mark(x, a_end, y, b_end);
  }

 private:
  // A diagonal is x - y; each search keeps the furthest x that it has reached on each.
  std::pair<Line, Line> meeting_point(Line a_start, Line a_end, Line b_start, Line b_end) {
    // Past this many edits a longer diff is better than a longer wait.
    constexpr Line kMostEdits = 2000;
    const Line from = a_start - b_start;
    const Line to = a_end - b_end;
    const auto reach = [&](Line centre, Line edits, Line diagonal) {
      return std::abs(diagonal - centre) <= edits && diagonal >= a_start - b_end &&
             diagonal <= a_end - b_start;
    };
    forward_[from + shift_] = a_start;
    backward_[to + shift_] = a_end;
    for (Line edits = 1; edits <= kMostEdits; ++edits) {
      for (Line d = from + edits; d >= from - edits; d -= 2) {
        if (!reach(from, edits, d)) continue;
        Line x = std::max(reach(from, edits - 1, d - 1) ? forward_[d - 1 + shift_] + 1 : -1,
                          reach(from, edits - 1, d + 1) ? forward_[d + 1 + shift_] : -1);
        while (x < a_end && x - d < b_end && a_.codes[x] == b_.codes[x - d]) ++x;
        forward_[d + shift_] = x;
        if ((from - to) % 2 != 0 && reach(to, edits - 1, d) && backward_[d + shift_] <= x) return {x, x - d};
      }
      for (Line d = to + edits; d >= to - edits; d -= 2) {
        if (!reach(to, edits, d)) continue;
        Line x = std::min(reach(to, edits - 1, d - 1) ? backward_[d - 1 + shift_] : PTRDIFF_MAX,
                          reach(to, edits - 1, d + 1) ? backward_[d + 1 + shift_] - 1 : PTRDIFF_MAX);
        while (x > a_start && x - d > b_start && a_.codes[x - 1] == b_.codes[x - d - 1]) --x;
        backward_[d + shift_] = x;
        if ((from - to) % 2 == 0 && reach(from, edits, d) && x <= forward_[d + shift_]) return {x, x - d};
      }
    }
    return {(a_start + a_end) / 2, (b_start + b_end) / 2};
  }

  DiffSide& a_;
  DiffSide& b_;
  Line shift_;
  std::vector<Line> forward_;
  std::vector<Line> backward_;
};

void mark_changes(DiffSide& a, DiffSide& b) {
  struct Seen {
    int code = 0;
    bool is_in_b = false;
  };
  std::unordered_map<std::string_view, Seen> in_a;
  for (const std::string_view line : a.lines) in_a.try_emplace(line, Seen{static_cast<int>(in_a.size())});
  for (DiffSide* side : {&b, &a}) {
    for (Line i = 0; i < side->size(); ++i) {
      const auto seen = in_a.find(side->lines[i]);
      side->changed[i] = seen == in_a.end() || (side == &a && !seen->second.is_in_b);
      if (side->changed[i]) continue;
      seen->second.is_in_b = true;
      side->codes.push_back(seen->second.code);
      side->places.push_back(i);
    }
  }
  ShortestEdit(a, b).mark(0, std::ssize(a.codes), 0, std::ssize(b.codes));
}

// Among repeated lines a run of changes can stand in several places. Like diff, join runs where
// possible, and put each opposite a change on the other side, or else as low as it goes.
void slide_runs(DiffSide& side, const DiffSide& other) {
  std::vector<bool> other_changes_after(1);  // By the number of unchanged lines before.
  for (Line i = 0; i < other.size(); ++i) {
    if (other.changed[i]) {
      other_changes_after.back() = true;
    } else {
      other_changes_after.push_back(false);
    }
  }
  for (Line start = 0, kept = 0; start < side.size(); ++start, ++kept) {
    if (!side.changed[start]) continue;
    Line end = start;
    const auto absorb_neighbours = [&] {
      while (side.is_changed(start - 1)) --start;
      while (side.is_changed(end)) ++end;
    };
    const auto slide = [&](Line step) {
      side.changed[step < 0 ? start - 1 : end] = true;
      side.changed[step < 0 ? end - 1 : start] = false;
      start += step;
      end += step;
      kept += step;
    };
    Line opposite_end = -1;
    for (Line length = -1; length != end - start;) {
      absorb_neighbours();
      length = end - start;
      for (; start > 0 && side.lines[start - 1] == side.lines[end - 1]; absorb_neighbours()) slide(-1);
      opposite_end = other_changes_after[kept] ? end : -1;
      while (end < side.size() && side.lines[start] == side.lines[end]) {
        slide(1);
        absorb_neighbours();
        if (other_changes_after[kept]) opposite_end = end;
      }
    }
    while (opposite_end >= 0 && end > opposite_end) slide(-1);
    start = end;
  }
}

std::string hunk_range(Line start, Line count) {
  return count == 1 ? std::to_string(start + 1) : fmt::format("{},{}", count == 0 ? start : start + 1, count);
}

}  // namespace

std::vector<std::string> unified_hunks(std::string_view before, std::string_view after) {
  constexpr Line kContext = 3;
  DiffSide a(before);
  DiffSide b(after);
  mark_changes(a, b);
  slide_runs(a, b);
  slide_runs(b, a);
  const auto unchanged_from = [&](Line x, Line y) {
    Line count = 0;
    while (x + count < a.size() && !a.is_changed(x + count) && !b.is_changed(y + count)) ++count;
    return count;
  };
  std::vector<std::string> out;
  for (Line x = 0, y = 0;;) {
    const Line skipped = unchanged_from(x, y);
    if (x + skipped == a.size() && y + skipped == b.size()) return out;
    const Line x_start = x += std::max<Line>(skipped - kContext, 0);
    const Line y_start = y += std::max<Line>(skipped - kContext, 0);
    const std::size_t header = out.size();
    out.emplace_back();
    for (bool is_last = false; !is_last;) {
      const Line gap = unchanged_from(x, y);
      is_last =
          out.size() > header + 1 && (gap > 2 * kContext || (x + gap == a.size() && y + gap == b.size()));
      for (Line i = is_last ? std::min(gap, kContext) : gap; i > 0; --i, ++y)
        out.push_back(fmt::format(" {}", a.lines[x++]));
      while (!is_last && a.is_changed(x)) out.push_back(fmt::format("-{}", a.lines[x++]));
      while (!is_last && b.is_changed(y)) out.push_back(fmt::format("+{}", b.lines[y++]));
    }
    out[header] =
        fmt::format("@@ -{} +{} @@", hunk_range(x_start, x - x_start), hunk_range(y_start, y - y_start));
  }
}

}  // namespace kfast
