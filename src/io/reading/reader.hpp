#pragma once

#include "io/reading/clock.hpp"
#include "io/reading/mixture.hpp"
#include "io/reading/text_file.hpp"

namespace levykit::io {

/// Reads tables in batches of blocks. The blocks of a batch are parsed on all threads, while one thread fetches the
/// next batch and one checks the last and appends it to `rows`.
class Reader {
 public:
  /// `after_batch` runs on the calling thread whenever `rows` has grown, and may clear it. It is told the share of
  /// the present table that has been read, or 0 if that is unknown.
  Reader(Request request, std::function<void(Reader&, double fraction)> after_batch)
      : request_(std::move(request)), after_batch_(std::move(after_batch)) {}

  void read(const Tables& tables);

  Rows rows;
  TimeAxis axis = TimeAxis::none;
  std::vector<std::string> names;       ///< Of `rows.values`.
  std::vector<std::string> group_keys;  ///< What `rows.groups` indexes.
  Source source;

 private:
  void read_file(const std::string& path);
  void read_text(TextFile& file);
  void read_frame(const Frame& frame, double fraction);
  void begin(Layout layout, const ReadOn& read_on);
  void absorb(Block& block);
  void append(const Block& block);
  void end_table();
  void update_audit();
  void hand_over(double fraction);

  Request request_;
  std::function<void(Reader&, double)> after_batch_;
  Plan plan_;
  std::optional<Clock> clock_;
  MixtureGuard guard_;
  bool compares_files_ = false;
  std::int64_t lines_before_ = 0;
  std::int64_t rows_handed_over_ = 0;
  std::optional<Fault> stray_;
  decltype(Block::dropped) dropped_;
  Tally sentinels_;
  std::map<std::string, std::uint32_t> groups_;
  std::vector<Block> blocks_;
};

}  // namespace levykit::io
