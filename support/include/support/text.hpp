// Words that people type, and foreign text that has to stay text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace accord::support {

std::string lower(std::string_view text);
std::string upper(std::string_view text);
// Drops white space, no-break spaces included, from both ends.
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& words, std::string_view separator);

// Whether two names differ only in letter case, surrounding space, or '-' for '_'.
bool same_name(std::string_view left, std::string_view right);
std::string nearest_word(std::string_view word, const std::vector<std::string>& valid);
// The message for a word that is not valid: `unknown profile "h10"; did you mean "h100"?`, with the choices
// if they are few.
std::string unknown_word(std::string_view kind, std::string_view word, const std::vector<std::string>& valid);
// The position of a name among the valid ones. Throws InputError.
std::size_t choose_word(std::string_view kind, std::string_view word, const std::vector<std::string>& valid);

// Valid UTF-8 with no control character, direction mark or other invisible character but newline and tab.
// Those and stray bytes become \xNN or \uNNNN. The result is safe for a terminal and for JSON.
std::string printable(std::string_view text);
// The same for a name, which must not start a line of its own: newline and tab become \n and \t.
std::string one_line(std::string_view text);
// Printable text for an XML or HTML element or quoted attribute.
std::string markup_escaped(std::string_view text);
// A command line that a POSIX shell reads back as these words.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace accord::support
