#include "commands/commands.hpp"
#include "formats/presets.hpp"
#include "run/process.hpp"
#include "ui/messages.hpp"

int main(int argc, char** argv) {
    using namespace lanecrypt;
    return app::reporting_errors("", [&] {
        app::prepare_process();
        auto call = app::parse_command_line(std::span(argv, argv + argc).subspan(argc > 0 ? 1 : 0), app::commands::all);
        if (call.command == nullptr) {
            app::print(call.help);
            return 0;
        }
        app::set_verbosity(call.has(setting::quiet), call.has(setting::verbose));
        for (Settings* side : {static_cast<Settings*>(&call), &call.renewed}) {
            if (const Preset* const preset = apply_preset(*side)) {
                const SideScope scope(side->side);
                app::notes_for("").detail({preset->name, " stands for ", preset->meaning()});
            }
        }
        return call.command->run(call);
    });
}
