// Output that may fail without costing anything else. A closed pipe also needs catch_signals().
#pragma once

#include <string_view>

namespace accord::support {

// Returns 0, or the errno of the failure.
int write_all(int descriptor, std::string_view bytes);

// Progress and messages, unbuffered. A failure is ignored, since reports and exit status matter more.
void print_output(std::string_view text);
void print_error(std::string_view text);
// For stdout when it is all that was asked for, such as a list. Throws InputError.
void print_result(std::string_view text);

}  // namespace accord::support
