#include "commands/commands.hpp"
#include "os/process.hpp"
#include "ui/messages.hpp"

#include <openssl/crypto.h>

int main(int argc, char** argv) {
    using namespace lanecrypt;
    return app::reporting_errors("", [&] {
        prepare_process();
        // Only the default provider is wanted, whatever the system's file says. The rest saves start-up time.
        OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS | OPENSSL_INIT_NO_ATEXIT |
                                OPENSSL_INIT_NO_ADD_ALL_CIPHERS | OPENSSL_INIT_NO_ADD_ALL_DIGESTS,
                            nullptr);
        const auto call = app::parse_command_line(arguments(argc, argv), app::commands::all);
        if (call.command == nullptr) {
            app::print(call.help);
            return 0;
        }
        app::set_verbosity(call.has(setting::quiet), call.has(setting::verbose));
        return call.command->run(call);
    });
}
