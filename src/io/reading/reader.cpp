#include "io/reading/reader.hpp"

#include <fmt/format.h>

#include "core/require.hpp"
#include "io/reading/npy.hpp"
#include "io/reading/row_parser.hpp"
#include "levykit/core/monitor.hpp"
#include "levykit/io/printable.hpp"
#include "numerics/parallel.hpp"

namespace levykit::io {
namespace {

constexpr std::size_t blocks_per_batch = 16;
constexpr std::size_t frame_rows_per_block = 1 << 15;

struct Batch {
  std::array<std::string, blocks_per_batch> texts;
  std::array<Block, blocks_per_batch> blocks;
  std::size_t fetched = 0;
  std::size_t parsed = 0;
  double fraction = 0;

  void fetch(TextFile& file) {
    for (fetched = 0; fetched < blocks_per_batch && file.next(texts[fetched]);) ++fetched;
    fraction = file.bytes().fraction();
  }
};

/// Files of one series may differ in form; the audit then lists each form once.
void note(std::string& notes, const std::string& text) {
  if (notes.find(text) == std::string::npos && notes.size() < 200) notes += (notes.empty() ? "" : "; ") + text;
}

}  // namespace

void Reader::read(const Tables& tables) {
  require(!tables.empty(), "there is no file to read");
  compares_files_ = tables.size() > 1 && request_.kind != Kind::events && !request_.by;
  for (const Table& table : tables) {
    if (const auto* path = std::get_if<std::string>(&table)) {
      read_file(*path);
    } else {
      const auto& frame = std::get<Frame>(table);
      if (!frame.name.empty()) source.files.push_back(printable(frame.name));
      begin(layout_of(frame), [&](const RowVisitor& visit) { visit_rows(frame, visit); });
      read_frame(frame, 0);
    }
    end_table();
  }
  if (sentinels_.count > 0)
    source.warnings.push_back(
        {"suspected_missing_mark",
         fmt::format("a value such as -999 or -99.99, which often stands for none, is in {} of the rows, first at {}; "
                     "if it does here, list it in `--missing`",
                     sentinels_.count, source.place(sentinels_.first_line))});
  if (source.rows_used > 0) return;
  std::vector<std::string> reasons;
  for (const DroppedRows& dropped : source.dropped)
    reasons.push_back(fmt::format("{} {}", dropped.count, dropped.reason));
  const bool filtered = dropped_[static_cast<std::size_t>(Drop::unmatched)].count > 0;
  refuse("no row of {} is left: {}{}", plan_.layout.name, fmt::join(reasons, ", "),
         filtered ? "; `--where` must match a cell exactly" : "");
}

void Reader::read_file(const std::string& path) {
  TextFile file(path, request_.options.encoding);
  source.files.push_back(file.name());
  if (!NpyFile::starts(file.head())) return read_text(file);
  NpyFile array(file);
  array.next();
  Layout layout = layout_of(array.frame());
  layout.description = "NumPy array";
  begin(std::move(layout), [](const RowVisitor& /*visit*/) {});
  do read_frame(array.frame(), file.bytes().fraction());
  while (array.next());
}

void Reader::read_text(TextFile& file) {
  Layout layout = layout_of(file.head(), file.head_is_all(), file.name(), request_.options);
  if (const std::string packing = file.bytes().packing(); !packing.empty())
    layout.description.insert(0, packing + ", ");
  const Separator separator = layout.separator;
  file.start_at(layout.data_offset, separator);
  source.has_lines = true;
  begin(std::move(layout), [&](const RowVisitor& visit) {
    RowSplitter splitter;
    file.look_ahead([&](std::string_view text) {
      for (splitter.start(text, separator); splitter.next();)
        if (!visit(splitter.cells())) return false;
      return true;
    });
  });

  std::vector<Batch> batches(2);
  std::array<RowSplitter, blocks_per_batch> splitters;
  batches[0].fetch(file);
  for (std::size_t turn = 0; batches[turn].fetched + batches[1 - turn].parsed > 0; turn = 1 - turn) {
    Batch& present = batches[turn];
    Batch& other = batches[1 - turn];
    const double fraction = other.fraction;
    // The earliest rows come first, so that theirs is the fault reported.
    std::vector<std::function<void()>> tasks;
    if (other.parsed > 0)
      tasks.emplace_back([&] {
        for (Block& block : std::span(other.blocks).first(std::exchange(other.parsed, 0))) absorb(block);
      });
    if (file.has_more()) tasks.emplace_back([&] { other.fetch(file); });
    present.parsed = std::exchange(present.fetched, 0);
    for (std::size_t i = 0; i < present.parsed; ++i)
      tasks.emplace_back([&, i] { parse_text(present.texts[i], plan_, splitters[i], present.blocks[i]); });
    numerics::parallel_for(tasks.size(), [&](std::size_t i) { tasks[i](); });
    hand_over(fraction);
  }
}

void Reader::read_frame(const Frame& frame, double fraction) {
  const std::size_t size = frame.columns[0].cells.size();
  blocks_.resize(blocks_per_batch);
  for (std::size_t start = 0, count = 0; start < size; start += count) {
    count = std::min(size - start, blocks_per_batch * frame_rows_per_block);
    numerics::parallel_chunks(count, frame_rows_per_block, [&](std::size_t i, std::size_t begin, std::size_t end) {
      parse_frame(frame, start + begin, start + end, plan_, blocks_[i]);
    });
    for (Block& block : std::span(blocks_).first(numerics::chunk_count(count, frame_rows_per_block))) absorb(block);
    hand_over(fraction > 0 ? fraction : static_cast<double>(start + count) / static_cast<double>(size));
  }
}

void Reader::begin(Layout layout, const ReadOn& read_on) {
  if (source.lines_before.size() < source.files.size()) source.lines_before.push_back(lines_before_);
  plan_ = plan_of(std::move(layout), request_, read_on);
  const Layout& table = plan_.layout;
  lines_before_ += table.lines_before_data;
  std::vector<std::string> labels;
  for (const ValueColumn& value : plan_.values) labels.push_back(table.label(value.index));
  if (names.empty()) {
    names = labels;
    axis = plan_.time.axis();
    rows.values.resize(names.size());
  }
  require(axis == plan_.time.axis(),
          "the times of {} are of another kind than those before it; name them with `--time`", table.name);
  require(names.size() == 1 ? labels.size() == 1 : names == labels, "the columns of {} differ from those before it",
          table.name);
  clock_.emplace(plan_.time, request_.options, table.name);

  note(source.layout, table.description);
  note(source.value_column, fmt::format("{}", fmt::join(labels, ", ")));
  for (const ValueColumn& value : plan_.values)
    if (table.columns[value.index].typed == nullptr) note(source.number_format, value.form.description());
  labels.clear();
  for (const std::size_t j : plan_.times) labels.push_back(table.label(j));
  note(source.time_column, fmt::format("{}", fmt::join(labels, ", ")));
}

void Reader::absorb(Block& block) {
  const auto fail = [&](const Fault& fault, std::int64_t lines_before) {
    refuse("{}: {}", source.place(lines_before + fault.line), fault.message);
  };
  if (stray_ && (block.rows.size() > 0 || block.fault)) fail(*stray_, 0);
  if (block.fault && block.stray) block.fault = block.stray;
  clock_->convert(block);
  if (block.fault) fail(*block.fault, lines_before_);
  if (block.stray && !stray_) stray_ = Fault{lines_before_ + block.stray->line, block.stray->message};
  guard_.check(block, plan_, source, lines_before_);
  clock_->select(block);
  if (compares_files_) guard_.compare_with_earlier_files(block.rows);
  for (std::size_t k = 0; k < dropped_.size(); ++k)
    dropped_[k].add(lines_before_ + block.dropped[k].first_line, block.dropped[k].count);
  sentinels_.add(lines_before_ + block.sentinels.first_line, block.sentinels.count);
  // A footer is a few lines; more than that is data in a form that was not understood.
  if (stray_ && lines_before_ + block.line_count - stray_->line > 200) fail(*stray_, 0);
  append(block);
  lines_before_ += block.line_count;
}

void Reader::append(const Block& block) {
  const auto join = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
  const Rows& more = block.rows;
  for (std::size_t k = 0; k < rows.values.size(); ++k) join(rows.values[k], more.values[k]);
  join(rows.times, more.times);
  join(rows.lines, more.lines);
  const std::int64_t lines_before = lines_before_;
  for (std::int64_t& line : std::span(rows.lines).last(more.size())) line += lines_before;
  std::vector<std::uint32_t> groups;
  for (const std::string& key : block.group_keys) {
    const auto [known, is_new] = groups_.try_emplace(key, groups_.size());
    if (is_new) group_keys.push_back(printable(key));
    groups.push_back(known->second);
  }
  for (const std::uint32_t group : more.groups) rows.groups.push_back(groups[group]);
  source.rows_used += static_cast<std::int64_t>(more.size());
}

void Reader::end_table() {
  if (stray_ && source.rows_used == 0) refuse("{}: {}", source.place(stray_->line), stray_->message);
  stray_.reset();
  guard_.end_file(plan_.layout.name);
  note(source.time_format, clock_->description());
  update_audit();
}

void Reader::update_audit() {
  source.dropped.clear();
  for (std::size_t k = 0; k < dropped_.size(); ++k)
    if (dropped_[k].count > 0) source.dropped.push_back({drop_reasons[k], dropped_[k].count, dropped_[k].first_line});
}

void Reader::hand_over(double fraction) {
  if (std::exchange(rows_handed_over_, source.rows_used) < source.rows_used) {
    update_audit();
    after_batch_(*this, fraction);
  }
  report_progress("reading", fraction);
}

}  // namespace levykit::io
