#include "run/removal.hpp"

#include "formats/age/age.hpp"
#include "formats/dispatch.hpp"
#include "formats/openssl/openssl.hpp"
#include "values/values.hpp"

#include <sodium.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace lanecrypt::app {
namespace {

class Fingerprint final : public Sink {
public:
    using Value = std::array<Byte, crypto_generichash_BYTES>;

    Fingerprint() { crypto_generichash_init(&state_, nullptr, 0, crypto_generichash_BYTES); }

    void write(ByteView bytes) override { crypto_generichash_update(&state_, bytes.data(), bytes.size()); }
    [[nodiscard]] bool is_provisional() const override { return true; }

    Value finish() {
        Value value{};
        crypto_generichash_final(&state_, value.data(), value.size());
        return value;
    }

private:
    crypto_generichash_state state_{};
};

Fingerprint::Value fingerprint_of(const std::string& path, Descriptor descriptor, const Opening& opening,
                                  const Job& job) {
    InputFile file(std::move(descriptor));
    Fingerprint fingerprint;
    if (opening) {
        opening(path, file, fingerprint, job);
    } else {
        fingerprint.take_all(file);
    }
    file.close();
    return fingerprint.finish();
}

[[noreturn]] void refuse(const Phrase& what) {
    throw Refusal(Failure::usage, {setting::remove_input, " doesn't work ", what},
                  {"leave out ", setting::remove_input});
}

} // namespace

const Setting* rival_of_removal(const Invocation& call) {
    constexpr std::array rivals{&setting::no_sync, &setting::offset, &setting::length,
                                &setting::salvage, &values::lines,   &values::embedded};
    const auto* const found = std::ranges::find_if(rivals, [&](const Setting* rival) { return call.has(*rival); });
    return found == rivals.end() ? nullptr : *found;
}

void check_removal(const Invocation& call) {
    if (const Setting* const rival = rival_of_removal(call)) {
        refuse({"with ", *rival});
    }
}

void check_removable(const FileTask& task, const ProtectedFiles& protected_files) {
    struct stat status{};
    if (task.path() == "-" || task.target->is_direct() || !S_ISREG(task.input.status().st_mode)) {
        refuse("with a pipe or a device");
    }
    if (lstat(task.path().c_str(), &status) == 0 && S_ISLNK(status.st_mode)) {
        refuse("on a link, as the file itself would stay");
    }
    if (const auto found = protected_files.find(FileIdentity::of(task.input.status()));
        found != protected_files.end()) {
        refuse({"on ", found->second});
    }
}

Opening reading_back(const Format& format, Settings written, Keyring& keys) {
    if ((written.has(age::recipient) || written.has(age::recipients_file)) && !keys.holds(Keyring::Kind::identity)) {
        throw Refusal(Failure::usage,
                      {setting::remove_input, " reads each output back, which a recipient doesn't allow"},
                      {"give that recipient's identity with ", Brief{setting::identity}, " too"});
    }
    const auto set = [&](const Setting& setting, std::string_view value) {
        if (!written.has(setting)) {
            written.add(setting, std::string(value));
        }
    };
    set(setting::format, format.name);
    written.remove(setting::max_output);
    set(setting::max_kdf_memory, "1048576");
    // Left open, these would be searched for, and a search may refuse plaintext that looks random.
    if (&format == &openssl::format) {
        set(setting::cipher, "aes-256");
        set(setting::kdf, "pbkdf2-sha256:10000");
    }
    return [decryption = std::make_shared<Decryption>(written, keys), &format, encoding = encoding_of(written)](
               const std::string& /*path*/, Source& file, Sink& plaintext, const Job& job) {
        EncryptedInput input(file, &format, encoding);
        decryption->run(input, plaintext, job);
    };
}

void compare_plaintexts(const FileTask& task, Descriptor output, const BothSides& sides) {
    const Job reading{
        .keys = task.job.keys, .threads = task.job.threads, .cap = task.job.cap, .policy = {.removing = true}};
    const Fingerprint::Value wanted = fingerprint_of(task.path(), open_input(task.found), sides.input, reading);
    if (sides.input && !reading.found.checked) {
        reading.require_no_check("it");
    }
    check_input_unchanged(task);
    constexpr std::string_view kept = "the input was kept";
    try {
        if (fingerprint_of(task.target->name, std::move(output), sides.output,
                           {sides.output_keys != nullptr ? *sides.output_keys : task.job.keys, task.job.threads,
                            task.job.cap}) == wanted) {
            return;
        }
    } catch (const Error& error) {
        throw Refusal(error.failure(),
                      {"its output ", task.target->name, " can't be read back: ", Refusal::of(error).problem}, kept);
    }
    throw Refusal(Failure::data, {"its output ", task.target->name, " holds another plaintext"}, kept);
}

// Removing one of a file's links moves the change time of the others.
void check_input_unchanged(const FileTask& task) {
    const struct stat& before = task.input.status();
    struct stat now{};
    if (stat(task.path().c_str(), &now) != 0) {
        fail_with_errno("examine", "the input");
    }
    const bool touched = now.st_ctim.tv_sec != before.st_ctim.tv_sec || now.st_ctim.tv_nsec != before.st_ctim.tv_nsec;
    if (!is_unchanged(before, now) || (touched && before.st_nlink == 1)) {
        throw Error(Failure::io, "it changed during the run, so it was kept", "run again when nothing writes to it");
    }
}

void remove_input(FileTask& task) {
    check_input_unchanged(task);
    if (unlink(task.path().c_str()) != 0) {
        fail_with_errno("remove", "the input");
    }
    task.outcome.removed = true;
    if (task.input.status().st_nlink > 1) {
        task.job.notes.warn("it has other hard links, which keep its bytes on the disk");
    }
}

} // namespace lanecrypt::app
