#include "command_line.hpp"
#include "messages.hpp"
#include "process.hpp"

int main(int argc, char** argv) {
    using namespace lanecrypt::app;
    return reporting_errors("", [&] {
        prepare_process();
        Arguments arguments;
        const Command* const command =
            parse_command_line(std::span(argv, argv + argc).subspan(argc > 0 ? 1 : 0), arguments);
        set_verbosity(arguments.quiet, arguments.verbose);
        return command != nullptr ? command->run(arguments) : 0;
    });
}
