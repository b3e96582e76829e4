#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

// Text from a model reaches generated code only through here: as a literal of plain ASCII, or cut
// down to letters and digits. It never goes into a comment.
namespace litelens::codegen {

std::string cpp_literal(std::string_view text);
std::string java_literal(std::string_view text);

// Bytes that are no UTF-8 become the surrogates that Python uses for them in a path.
std::string python_literal(std::string_view text);

// "mnist_cnn_model" and "MnistCnnModel". The last word keeps them from being keywords.
std::string snake_case_name(std::string_view text);
std::string camel_case_name(std::string_view text);

// "0.5, 2.0" for finite numbers, each with the suffix and just enough digits.
std::string float_literals(std::span<const float> numbers, std::string_view suffix);

// " + 3" or " - 3"; nothing for 0.
std::string added_term(std::int64_t number);

// Puts each value in place of its @NAME@. What is put in is not searched again.
using Blanks = std::initializer_list<std::pair<std::string_view, std::string>>;
std::string fill_in(std::string_view form, Blanks blanks);

}  // namespace litelens::codegen
