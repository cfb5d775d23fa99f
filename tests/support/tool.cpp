// The outline of a tool: support_tool REPORT COMMAND... runs the command, prints how it ended, and saves
// that.
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

int main(int argc, char** argv) {
  using namespace accord::support;
  try {
    catch_signals();
    require_writable(argv[1]);
    const TemporaryFolder folder;
    const Outcome outcome =
        run({.words = {argv + 2, argv + argc}, .environment = {{"FOLDER", folder.path()}}, .capture = false});
    print_output(outcome.cause() + "\n");
    print_error(outcome.cause() + "\n");
    write_file(argv[1], outcome.cause());
    return 0;
  } catch (const InputError& error) {
    print_error(error.what());
    return 2;
  }
}
