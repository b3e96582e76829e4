#pragma once

#include <span>
#include <string_view>

// The words of the operator help. What the operator table, the schema or a target's rules know
// is not repeated here.
namespace litelens::help_texts {

struct Summary {
  std::string_view operators;  // Names, with spaces between them.
  std::string_view text;       // What it computes.
};

// What a port or an option means. The first row that fits is taken.
struct Term {
  std::string_view operators;  // "*" for all.
  std::string_view names;
  std::string_view text;
};

std::span<const Summary> layers();  // With activations, pooling and normalization.
std::span<const Summary> arithmetic();
std::span<const Summary> movement();  // With shapes and conversions.
std::span<const Summary> control();
std::span<const Summary> stablehlo();
std::span<const Summary> custom();  // A final * in a name stands for any ending.

// For Flex operators and GraphDefs, where no builtin means the same.
std::span<const Summary> tensorflow();

std::span<const Term> inputs();
std::span<const Term> outputs();
std::span<const Term> options();

// TensorFlow's names for options.
std::span<const Term> attributes();

}  // namespace litelens::help_texts
