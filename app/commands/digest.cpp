#include "base/text.hpp"
#include "batch.hpp"
#include "checksums.hpp"
#include "commands/commands.hpp"
#include "digest/digest_sink.hpp"
#include "messages.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt::app {
namespace {

int run(const Arguments& arguments) {
    if (!arguments.algorithm) {
        throw Error(Failure::usage, "no digest is named", "give --algorithm with one of " + join(digest_names(), ", "));
    }
    const DigestAlgorithm& algorithm = digest_named(*arguments.algorithm);
    return each_in_turn(arguments, [&](const std::string& path, InputFile& input) {
        DigestSink digest(algorithm);
        read_into(input, digest);
        print(checksum_line(digest.finish(), path));
    });
}

} // namespace

const Command commands::digest{.name = "digest",
                               .summary = "Print each file's hash, as sha256sum does",
                               .options = "--algorithm",
                               .takes_files = true,
                               .examples = "  lanecrypt digest --algorithm tiger *.iso\n"
                                           "  lanecrypt digest --algorithm md2 < certificate.der",
                               .run = run};

} // namespace lanecrypt::app
