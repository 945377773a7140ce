// Runs a fuzz target on saved inputs, in a build without libFuzzer.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string_view>
#include <vector>

using Target = int(const std::uint8_t* data, std::size_t size);

#define LANECRYPT_FUZZ_TARGET(name) extern "C" Target fuzz_##name;
#include "fuzz_targets.inc"
#undef LANECRYPT_FUZZ_TARGET

namespace {

Target* target_named(std::string_view wanted) {
#define LANECRYPT_FUZZ_TARGET(name)                                                                                    \
    if (wanted == #name) {                                                                                             \
        return fuzz_##name;                                                                                            \
    }
#include "fuzz_targets.inc"
    return nullptr;
}

} // namespace

int main(int argc, char** argv) {
    Target* const target = argc == 3 ? target_named(argv[1]) : nullptr;
    if (target == nullptr) {
        std::cerr << "usage: fuzz-replay TARGET FOLDER\n";
        return 2;
    }
    std::size_t count = 0;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(argv[2], missing)) {
        std::cerr << entry.path().string() << '\n';
        std::ifstream file(entry.path(), std::ios::binary);
        std::vector<std::uint8_t> input(std::istreambuf_iterator<char>(file), {});
        // No spare room, so that a sanitizer sees a read past the end.
        input.shrink_to_fit();
        target(input.data(), input.size());
        ++count;
    }
    std::cerr << "replayed " << count << " inputs\n";
    return count > 0 ? 0 : 1;
}
