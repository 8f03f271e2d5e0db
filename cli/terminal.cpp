#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <tuple>

#include "levykit/io/output_file.hpp"
#include "levykit/io/printable.hpp"

namespace levykit::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view erase_line = "\r\x1b[K";
constexpr std::string_view bold = "\x1b[1m";
constexpr std::string_view yellow = "\x1b[1;33m";
constexpr std::string_view red = "\x1b[1;31m";
constexpr std::string_view plain = "\x1b[0m";

std::atomic<bool> bar_is_drawn = false;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }
bool takes_colour(int descriptor) { return is_terminal(descriptor) && environment("NO_COLOR").empty(); }

void put_error(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

/// The label that starts a line of a summary, or a whole heading of help.
std::size_t label_size(std::string_view line) {
  constexpr std::size_t text_column = 12;
  if (line.empty() || line[0] == ' ') return 0;
  if (line.ends_with(':') && line.size() < 30) return line.size();
  const bool is_labelled = line.size() > text_column && line.substr(text_column - 2, 2) == "  ";
  return is_labelled ? line.find("  ") : 0;
}

}  // namespace

std::string highlighted(std::string_view text) {
  if (!takes_colour(STDOUT_FILENO)) return std::string(text);
  std::string shown;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::size_t label = label_size(text.substr(0, end - 1));
    if (label > 0)
      shown += fmt::format("{}{}{}", text.starts_with("Warning") ? yellow : bold, text.substr(0, label), plain);
    shown += text.substr(label, end - label);
    text.remove_prefix(end);
  }
  return shown;
}

void print_error(std::string_view message) {
  const bool colour = takes_colour(STDERR_FILENO);
  put_error(fmt::format("{}levykit:{} {}\n", colour ? red : "", colour ? plain : "", io::printable(message)));
}

void handle_signals() {
  const auto end = [](int signal) {
    io::remove_unfinished_files();
    ProgressBar::clear();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    if (std::signal(signal, end) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  std::signal(SIGXFSZ, SIG_IGN);                                            // The write then fails, and says why.
}

ProgressBar::ProgressBar()
    : next_draw_(is_terminal(STDERR_FILENO) ? std::chrono::steady_clock::now() + 500ms
                                            : std::chrono::steady_clock::time_point::max()) {}

void ProgressBar::show(std::string_view stage, double fraction) {
  constexpr int width = 30;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;
  bar_is_drawn = true;
  if (!(fraction > 0)) return put_error(fmt::format("{}{:.40}...", erase_line, stage));
  fraction = std::min(fraction, 1.0);
  const std::string done(static_cast<std::size_t>(fraction * width), '#');
  put_error(fmt::format("{}{:.40} [{:.<{}}] {:3.0f}%", erase_line, stage, done, width, 100 * fraction));
}

void ProgressBar::clear() {
  if (bar_is_drawn.exchange(false)) put_error(erase_line);
}

}  // namespace levykit::cli
