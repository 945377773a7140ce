#include "commands/commands.hpp"
#include "os/process.hpp"
#include "ui/messages.hpp"

#include <openssl/crypto.h>

#include <cstdlib>

namespace {

// libcrypto can crash after it is refused a small block, such as a lock. It copes without a large one, such as
// scrypt's.
void* vital_if_small(void* block, std::size_t size) {
    if (block == nullptr && size > 0 && size < lanecrypt::mebibyte) {
        lanecrypt::abandon_process("lanecrypt: out of memory\n", static_cast<int>(lanecrypt::Failure::io));
    }
    return block;
}

void start_libcrypto() {
    // NOLINTBEGIN(*-no-malloc, *-owning-memory): libcrypto owns them
    CRYPTO_set_mem_functions(
        [](std::size_t size, const char*, int) { return vital_if_small(std::malloc(size), size); },
        [](void* block, std::size_t size, const char*, int) { return vital_if_small(std::realloc(block, size), size); },
        [](void* block, const char*, int) { std::free(block); });
    // NOLINTEND(*-no-malloc, *-owning-memory)
    // Only the default provider is wanted, whatever the system's file says. The rest saves start-up time.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS | OPENSSL_INIT_NO_ATEXIT |
                            OPENSSL_INIT_NO_ADD_ALL_CIPHERS | OPENSSL_INIT_NO_ADD_ALL_DIGESTS,
                        nullptr);
}

} // namespace

int main(int argc, char** argv) {
    using namespace lanecrypt;
    return app::reporting_errors("", [&] {
        prepare_process();
        start_libcrypto();
        const auto call = app::parse_command_line(arguments(argc, argv), app::commands::all);
        if (call.command == nullptr) {
            app::print(call.help);
            return 0;
        }
        app::set_verbosity(call.has(setting::quiet), call.has(setting::verbose));
        return call.command->run(call);
    });
}
