#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "levykit/core/convert.hpp"

namespace levykit {

/// One member of an options struct with its type erased, so that a front end needs no code per option.
struct Option {
  enum class Type { flag, integer, number, text, choice, range, numbers, texts, other };

  std::string name;
  std::string help;
  Type type = Type::other;
  std::vector<std::string> choices;
  Value initial;                          ///< Null if the option is unset by default.
  std::function<void(const Value&)> set;  ///< Writes into the struct that was listed, which must outlive this.
};

/// `max_cells` as `--max-cells`.
[[nodiscard]] std::string flag_of(std::string_view name);

/// The advice "; did you mean X?" if one of `names` is a slip away from `typed`, else nothing.
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string> names);

/// Sets the option called `name`; an unknown name is an InputError.
void set_option(std::span<const Option> options, std::string_view name, const Value& value);

namespace detail {

template <class T>
void describe_type(Option& option) {
  using enum Option::Type;
  if constexpr (is_a<T, std::optional>) {
    describe_type<typename T::value_type>(option);
  } else if constexpr (Choice<T>) {
    option.type = choice;
    option.choices = names_of<T>();
  } else if constexpr (std::is_arithmetic_v<T>) {
    option.type = std::same_as<T, bool> ? flag : std::integral<T> ? integer : number;
  } else if constexpr (std::same_as<T, std::array<double, 2>>) {
    option.type = range;
  } else if constexpr (is_a<T, std::vector>) {
    option.type = std::is_arithmetic_v<typename T::value_type> ? numbers : texts;
  } else if constexpr (std::same_as<T, std::string>) {
    option.type = text;
  }
}

template <Described T>
void append_options(T& group, std::vector<Option>& options) {
  for_each_field<T>([&]<class Owner, class Member>(const Field<Owner, Member>& field) {
    Member& member = group.*field.member;
    if constexpr (Described<Member>) {
      append_options(member, options);
    } else if (field.help) {
      Option& option =
          options.emplace_back(Option{.name = field.name, .help = field.help, .initial = to_value(member)});
      describe_type<Member>(option);
      option.set = [&member, place = "`" + flag_of(field.name) + "`"](const Value& value) {
        assign(member, value, place);
      };
    }
  });
}

}  // namespace detail

/// The options of these structs as one flat list; a member that is itself an options struct is spliced in.
template <Described... Groups>
[[nodiscard]] std::vector<Option> options_of(Groups&... groups) {
  std::vector<Option> options;
  (detail::append_options(groups, options), ...);
  return options;
}

}  // namespace levykit
