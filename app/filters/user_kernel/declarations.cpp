#include "filters/user_kernel/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace filterscope {
namespace {

constexpr double kLargestNumber = 1e9;
constexpr int kLargestApron = 1024;
constexpr std::size_t kMostErrors = 20;

bool is_in_name(unsigned char character) {
  return std::isalnum(character) != 0 || character == '_';
}

// Takes a line apart from the left, and throws Error where it is not as expected.
class LineScanner {
 public:
  explicit LineScanner(std::string_view line) : rest_(trimmed(line)) {}

  bool is_at_end() const { return rest_.empty(); }
  std::string rest() { return take(rest_.size()); }

  bool accept(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    take(mark.size());
    return true;
  }

  void expect(std::string_view mark) {
    if (!accept(mark)) fail(fmt::format("'{}'", mark));
  }

  std::string word(std::string_view what) {
    const std::size_t size = std::ranges::find_if_not(rest_, is_in_name) - rest_.begin();
    if (size == 0) fail(what);
    return take(size);
  }

  std::string name(std::string_view what) {
    if (is_at_end() || std::isalpha(static_cast<unsigned char>(rest_.front())) == 0) fail(what);
    return word(what);
  }

  double number(bool whole) {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{} || !(std::abs(value) <= kLargestNumber) ||
        (whole && value != std::round(value))) {
      fail(whole ? "a whole number from -1e9 to 1e9" : "a number from -1e9 to 1e9");
    }
    take(end - rest_.data());
    if (!whole) accept("f");
    return value;
  }

  std::optional<std::string> quoted() {
    if (!accept("\"")) return std::nullopt;
    std::string text(trimmed(take(rest_.find('"'))));
    expect("\"");
    return text;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw Error(is_at_end() ? fmt::format("expected {} at the end of the line", expected)
                            : fmt::format("expected {} before '{}'", expected,
                                          rest_.substr(0, rest_.find(' '))));
  }

 private:
  std::string take(std::size_t size) {
    std::string taken(rest_.substr(0, size));
    rest_ = trimmed(rest_.substr(taken.size()));
    return taken;
  }

  std::string_view rest_;
};

using Kind = decltype(Param::kind);

Kind read_number(LineScanner& cursor, bool whole) {
  Number number{.whole = whole};
  cursor.expect("=");
  number.initial = cursor.number(whole);
  cursor.expect("[");
  number.min = cursor.number(whole);
  cursor.expect(",");
  number.max = cursor.number(whole);
  cursor.expect("]");
  if (number.min >= number.max) throw Error("the range must go from a lesser to a greater number");
  if (number.initial < number.min || number.initial > number.max) {
    throw Error(fmt::format("the default, {}, is outside the range", number.initial));
  }
  return number;
}

Kind read_switch(LineScanner& cursor) {
  cursor.expect("=");
  const bool is_on = cursor.accept("true");
  if (!is_on && !cursor.accept("false")) cursor.fail("true or false");
  return Switch{is_on};
}

Kind read_choice(LineScanner& cursor) {
  Choice choice;
  cursor.expect("[");
  do {
    std::string option = cursor.name("the name of an option");
    if (std::ranges::count(choice.options, option) > 0) {
      throw Error(fmt::format("the option {} is listed twice", option));
    }
    if (std::ssize(choice.options) == kMaxKernelOptions) {
      throw Error(fmt::format("this is past the limit of {} options", kMaxKernelOptions));
    }
    choice.options.push_back(std::move(option));
  } while (cursor.accept(","));
  cursor.expect("]");
  return choice;
}

class DeclarationReader {
 public:
  explicit DeclarationReader(std::span<const Param> taken) : taken_(taken) {}

  Declarations read(std::string_view text) && {
    for (const std::string_view line : lines_of(text)) {
      ++line_;
      LineScanner cursor(line);
      if (cursor.accept("//") && cursor.accept("@") && all_.errors.size() < kMostErrors) {
        read_line(cursor, is_utf8(line));
      }
    }
    if (all_.shared && all_.errors.empty()) check_apron(*all_.shared);
    return std::move(all_);
  }

 private:
  struct Form {
    std::string_view word;
    std::string_view example;
  };
  static constexpr std::array kForms{
      Form{"run", "across<Pixel> down<Pixel>"},
      Form{"shared", "Color8 radius"},
      Form{"float", R"(amount = 0.5 [0, 1] "Label" Help.)"},
      Form{"int", R"(radius = 3 [0, 16] "Label" Help.)"},
      Form{"bool", R"(invert = false "Label" Help.)"},
      Form{"choice", R"(axis [across, down] "Label" Help.)"},
  };

  void read_line(LineScanner& cursor, bool is_text) {
    std::string remedy = "a line that starts with // @ has run, shared, float, int, bool or choice";
    try {
      const std::string word = cursor.word("a word");
      const auto* const form = std::ranges::find(kForms, word, &Form::word);
      if (form == kForms.end()) throw Error(fmt::format("@{} is unknown", word));
      remedy = is_text ? fmt::format("the form is // @{} {}", word, form->example)
                       : "save the file as UTF-8";
      if (!is_text) throw Error("this line is in another encoding");
      if (word == "run") return read_run(cursor);
      if (word == "shared") return read_shared(cursor);
      read_parameter(cursor, word, remedy);
    } catch (const Error& error) {
      all_.errors.push_back({line_, fmt::format("{}; {}", error.what(), remedy)});
    }
  }

  void read_run(LineScanner& cursor) {
    if (!all_.entries.empty()) throw Error("one @run line lists all the passes");
    all_.run_line = line_;
    do {
      Declarations::Entry entry{cursor.name("the name of a kernel")};
      if (cursor.accept("<")) {
        entry.type = one_of(cursor, {"Pixel", "Color8", "Color"}, "Pixel, Color8 or Color");
        cursor.expect(">");
      }
      if (std::ssize(all_.entries) == kMaxKernelPasses) {
        throw Error(fmt::format("this is past the limit of {} passes", kMaxKernelPasses));
      }
      all_.entries.push_back(std::move(entry));
      cursor.accept(",");
    } while (!cursor.is_at_end());
  }

  void read_shared(LineScanner& cursor) {
    if (all_.shared) throw Error("one @shared line serves all the passes");
    Declarations::Shared shared{one_of(cursor, {"Pixel", "Color8", "Color", "float", "int"},
                                       "Pixel, Color8, Color, float or int"),
                                {},
                                line_};
    while (!cursor.is_at_end()) {
      if (!shared.apron.empty()) cursor.expect("+");
      shared.apron.push_back(cursor.word("a key or a whole number"));
    }
    all_.shared = std::move(shared);
  }

  void read_parameter(LineScanner& cursor, std::string_view type, std::string& remedy) {
    const std::string key = cursor.name("a key");
    const std::string form = std::exchange(remedy, "choose another key");
    if (std::ranges::count(taken_, key, &Param::key) > 0) {
      throw Error(fmt::format("the stage has a key {} of its own", key));
    }
    if (const auto* const earlier = find(key)) {
      throw Error(fmt::format("{} is declared on line {} too", key, earlier->line));
    }
    remedy = "remove one";
    if (std::ssize(all_.parameters) == kMaxKernelParams) {
      throw Error(fmt::format("this is past the limit of {} parameters", kMaxKernelParams));
    }
    remedy = form;

    // A hidden placeholder, so that if the declaration is wrong its key causes no second error.
    const std::size_t index = all_.parameters.size();
    if (type != "choice") {
      const Kind any = type == "bool" ? Kind(Switch{}) : Number{-kLargestNumber, kLargestNumber};
      all_.parameters.push_back({{.key = key, .label = key, .kind = any, .idle = true}, line_});
    }
    const Kind kind = type == "choice" ? read_choice(cursor)
                      : type == "bool" ? read_switch(cursor)
                                       : read_number(cursor, type == "int");
    const std::string label = cursor.quoted().value_or("");
    all_.parameters.resize(index);
    all_.parameters.push_back({{key, label.empty() ? key : label, kind, cursor.rest()}, line_});
  }

  void check_apron(const Declarations::Shared& shared) {
    const Param whole{.kind = Number{.max = kLargestApron, .whole = true}};
    for (const std::string& term : shared.apron) {
      const auto* const parameter = find(term);
      const auto* const number = parameter ? std::get_if<Number>(&parameter->param.kind) : nullptr;
      if (number != nullptr && number->whole && number->min >= 0) continue;
      try {
        whole.parse(term);
      } catch (const Error&) {
        return all_.errors.push_back(
            {shared.line, fmt::format("{} must be an @int that is never negative, or {}", term,
                                      whole.allowed())});
      }
    }
  }

  static std::string one_of(LineScanner& cursor, std::initializer_list<std::string_view> words,
                            std::string_view listed) {
    const LineScanner before = cursor;
    std::string word = cursor.word(listed);
    if (std::ranges::count(words, word) == 0) before.fail(listed);
    return word;
  }

  const Declarations::Parameter* find(std::string_view key) const {
    const auto found = std::ranges::find_if(
        all_.parameters, [&](const auto& each) { return each.param.key == key; });
    return found != all_.parameters.end() ? &*found : nullptr;
  }

  std::span<const Param> taken_;
  Declarations all_;
  int line_ = 0;
};

}  // namespace

bool Declarations::has_pixel_choice() const {
  return std::ranges::count(entries, "Pixel", &Entry::type) > 0;
}

Declarations read_declarations(std::string_view text, std::span<const Param> taken) {
  return DeclarationReader(taken).read(text);
}

}  // namespace filterscope
