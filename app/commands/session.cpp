#include "commands/session.hpp"

#include "commands/secrets.hpp"
#include "os/terminal.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {
namespace {

void check_together(const Invocation& call) {
    call.allow_one_of({&setting::output, &setting::output_dir, &setting::in_place});
    if (call.has(setting::remove_input) && call.has(setting::no_sync)) {
        throw Refusal(Failure::usage, {setting::remove_input, " doesn't work with ", setting::no_sync},
                      {"leave out ", setting::no_sync});
    }
    if (call.has(values::null) && !call.has(setting::files_from) && !call.has(values::lines)) {
        throw Refusal(Failure::usage, {values::null, " goes with ", setting::files_from, " or ", values::lines},
                      {"to read names from standard input, give ", setting::files_from, " -"});
    }
    for (const Setting* filter : {&setting::include, &setting::exclude}) {
        if (call.has(*filter) && !call.has(setting::recursive) && call.command->id != in::compare) {
            throw Refusal(Failure::usage, {*filter, " narrows a walk"}, {"give ", setting::recursive, " and a folder"});
        }
    }
}

Progress::When when_to_show_progress(const Invocation& call, const RunOptions& options) {
    if (call.has(setting::progress) && !call.has(setting::no_progress)) {
        return Progress::When::at_once;
    }
    const bool in_the_way = (options.writes_standard_output() || options.report == "-") && is_terminal(standard_output);
    return call.has(setting::no_progress) || call.has(setting::quiet) || in_the_way ? Progress::When::never
                                                                                    : Progress::When::after_a_second;
}

// The command is shown only if raw data takes it as it stands.
Phrase way_to_raw(const Invocation& call, Keyring& keys) {
    Keyring never_asks(Keyring::Kind::passphrase, bytes_of("any"));
    Keyring& secrets = keys.will_prompt() ? never_asks : keys;
    Settings as_raw = call;
    as_raw.add(setting::raw).remove(setting::format);
    try {
        const Operation tried({Purpose::encrypt, as_raw}, secrets, secrets);
    } catch (const Refusal& next) {
        return {setting::raw, " writes bare ciphertext with no integrity check, but ", next.problem,
                next.fix.empty() ? "" : ": ", next.fix};
    }
    Words words;
    for (auto word = call.words.begin(); word != call.words.end(); ++word) {
        if (*word == "--format") {
            ++word;
        } else if (!word->starts_with("--format=")) {
            words.push_back(shell_word(*word));
        }
    }
    words.insert(std::ranges::find(words, call.command->name) + 1, "--raw");
    return {"for bare ciphertext with no integrity check: lanecrypt ", join(words, " ")};
}

} // namespace

RunOptions run_options(const Invocation& call) {
    check_together(call);
    RunOptions options{.files = call.files,
                       .list = call.text(setting::files_from),
                       .zero_ended = call.has(values::null),
                       .can_walk = (call.command->id & (in::mac | in::digest)) == 0,
                       .recursive = call.has(setting::recursive),
                       .include = call.all(setting::include),
                       .exclude = call.all(setting::exclude),
                       .leaves_repositories = values::layout_of(call) != nullptr,
                       .output = call.text(setting::output),
                       .output_dir = call.text(setting::output_dir),
                       .report = call.text(setting::report),
                       .force = call.has(setting::force),
                       .sync = !call.has(setting::no_sync),
                       .preserve = call.has(setting::preserve),
                       .skip_existing = call.has(setting::skip_existing),
                       .dry_run = call.has(setting::dry_run),
                       .threads =
                           static_cast<unsigned>(call.number(setting::threads, 1, 1024).value_or(available_cores()))};
    options.progress = when_to_show_progress(call, options);
    return options;
}

Session::Session(const Invocation& call, Purpose purpose, Settings settings, RunOptions run) : options(std::move(run)) {
    const bool renews = purpose == Purpose::convert || purpose == Purpose::renew;
    const bool prints = purpose == Purpose::examine || purpose == Purpose::compare ||
                        (purpose != Purpose::verify && options.writes_standard_output());
    if (options.report == "-" && prints) {
        throw Refusal(Failure::usage, "standard output can't take both the report and the data",
                      {"give ", setting::report, " a file"});
    }
    if (options.list) {
        settings.remove(values::null);
    }
    const SecretUse reading = call.command->id == in::inspect ? SecretUse::examine : SecretUse::open;
    fill_keyring(keys, call, purpose == Purpose::encrypt ? SecretUse::seal : reading, options, protected_files);
    if (renews) {
        fill_keyring(new_keys, call.renewed, SecretUse::seal, options, protected_files);
    }
    try {
        operation.emplace(
            Request{purpose, std::move(settings), call.renewed, call.cap(), options.has_many(), notes_for("")}, keys,
            new_keys);
    } catch (const Refusal& refusal) {
        if (refusal.cause != Cause::only_raw || purpose != Purpose::encrypt ||
            &format_to_write(call) != &format_to_write({})) {
            throw;
        }
        throw Refusal(refusal.failure(), refusal.problem,
                      {refusal.fix, refusal.fix.empty() ? "" : "; or ", way_to_raw(call, keys)});
    }
}

} // namespace lanecrypt::app
