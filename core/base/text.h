#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Nothing here depends on the locale.
namespace litelens {

// "691,200"
std::string with_commas(std::uint64_t number);

// "1 sample", "1,200 samples"
std::string counted(std::uint64_t number, std::string_view noun);

// "512 B", "1.5 KiB", "5.0 GiB"
std::string human_bytes(std::uint64_t bytes);

// "950", "1.25 k", "217 M", "3.86 G"
std::string human_count(std::uint64_t number);

// One line of valid UTF-8 for a terminal or a label: control characters, direction overrides and
// broken bytes become escapes such as \x1b.
std::string printable(std::string_view text);

// As printable(), but keeps line feeds.
std::string printable_lines(std::string_view text);

// How many of the first bytes are whole UTF-8 characters.
std::size_t valid_utf8_bytes(std::string_view text);

// The columns that printable text takes in a terminal: two for a CJK character, none for an accent.
std::size_t display_width(std::string_view text);

// The beginning and the end of a text, never cut inside a character.
std::string_view first_characters(std::string_view text, std::size_t count);
std::string_view last_characters_within(std::string_view text, std::size_t bytes);

// A text cell for CSV or the clipboard: printable, quoted where needed, and with a leading
// apostrophe where a spreadsheet would take it for a formula.
std::string spreadsheet_cell(std::string_view text);

std::string ascii_lower(std::string_view text);

}  // namespace litelens
