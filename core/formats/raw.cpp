#include "formats/raw.hpp"

#include "formats/bare_stream.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt::raw {
namespace {

Scheme scheme_of(const FormatOptions& options) {
    if (!options.cipher) {
        throw Error(Failure::usage, "raw data doesn't name its cipher",
                    "give --cipher and --mode, as in -c 3des -m cbc");
    }
    return Scheme::checked(*options.cipher, options.mode, options.padding);
}

void check(const FormatOptions& options, Direction /*direction*/, Keyring& keys) {
    const Scheme scheme = scheme_of(options);
    scheme.cipher.check_key_size(keys.key("raw data").size());
    if (options.iv_prefix && options.iv) {
        throw Error(Failure::usage, "--iv and --iv-prefix exclude each other",
                    "with --iv-prefix the IV is in the file");
    }
    if (options.iv_prefix && scheme.usual_iv_size() == 0) {
        throw Error(Failure::usage, scheme.name() + " takes no IV", "leave out --iv-prefix");
    }
    if (!options.iv_prefix) {
        scheme.check_iv_size(options.iv.value_or(Bytes{}).size());
    }
    check_range(scheme, options.range);
}

void encrypt(Reader& input, Sink& output, const Job& job) {
    const Scheme scheme = scheme_of(job.options);
    Bytes iv = job.options.iv.value_or(Bytes{});
    if (job.options.iv_prefix) {
        iv = random_bytes(scheme.usual_iv_size());
        output.write(iv);
    }
    encrypt_bare({scheme, job.keys.key("raw data"), iv}, input, output, job);
}

void decrypt(Reader& input, Sink& output, const Job& job) {
    if (job.verifying) {
        job.note_no_integrity_check("raw data");
    }
    const Scheme scheme = scheme_of(job.options);
    Bytes iv = job.options.iv.value_or(Bytes{});
    if (job.options.iv_prefix) {
        append(iv, input.take_exactly(scheme.usual_iv_size(), "its IV"));
    }
    decrypt_bare({scheme, job.keys.key("raw data"), iv}, input, output, job);
}

} // namespace

const Format format{.name = "raw",
                    .options = "--iv --iv-prefix --offset/--length",
                    .check = check,
                    .encrypt = encrypt,
                    .decrypt = decrypt};

} // namespace lanecrypt::raw
