// Makes an Operation of settings, and refuses those that don't fit.
#include "formats/presets.hpp"
#include "operation/operation.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

Policy policy_of(Purpose purpose, const Settings& settings) {
    const bool is_one_message = purpose == Purpose::decrypt && values::layout_of(settings) == nullptr;
    return {.verifying = purpose == Purpose::verify,
            .removing = settings.has(setting::remove_input),
            .strict = settings.has(setting::strict),
            .salvaging = settings.has(setting::salvage),
            .accepting = settings.has(setting::accept_doubtful) || settings.has(setting::salvage),
            .reusing_iv = settings.has(setting::allow_iv_reuse),
            .excusing_noise = is_one_message && !settings.has(setting::strict),
            .reading_back = settings.has(setting::in_place),
            .max_output = settings.byte_count(setting::max_output)};
}

// A dry run needs no secret, but bare ciphertext is checked against the size of its key.
void add_stand_in_key(const Settings& settings, Keyring& keys) {
    const Format* const format = named_format(settings);
    if (format == nullptr || format->recognise != nullptr || format->armor.recognise != nullptr ||
        !keys.will_prompt() || settings.has(setting::kdf) || settings.has(setting::preset)) {
        return;
    }
    const auto cipher = SchemeChoice::of(settings, 16).cipher;
    keys.add(Keyring::Kind::key, random_bytes(cipher ? cipher->cipher->key_sizes.usual : 16));
}

} // namespace

Operation::Operation(Request request, Keyring& keys, Keyring& new_keys)
    : purpose_(request.purpose), settings_(std::move(request.settings)), renewed_(std::move(request.renewed)),
      keys_(keys), new_keys_(new_keys), cap_(request.cap), policy_(policy_of(purpose_, settings_)) {
    renewed_.side = Side::renewed;
    for (const auto& [side, secrets] : {std::pair{&settings_, &keys_}, {&renewed_, &new_keys_}}) {
        const SideScope scope(side->side);
        if (const Preset* const preset = apply_preset(*side)) {
            request.notes.detail({preset->name, " stands for ", preset->meaning()});
        }
        if (settings_.has(setting::dry_run)) {
            add_stand_in_key(*side, *secrets);
        }
    }
    check_policy();
    if (values::layout_of(settings_) != nullptr) {
        prepare_values();
        return;
    }
    if (purpose_ == Purpose::renew) {
        settings_.add(setting::format, std::string(format_to_write({}).name));
    }
    if (purpose_ != Purpose::encrypt) {
        reader_ = std::make_unique<ReadSide>(settings_, keys_, request.mixed || purpose_ == Purpose::compare);
    }
    if (purpose_ == Purpose::compare) {
        own_reader_ = std::make_unique<ReadSide>(
            Settings().add(setting::max_kdf_memory, concat(kdf_memory_cap(settings_))), keys_, true);
    }
    if (purpose_ == Purpose::encrypt || renews()) {
        const SideScope scope(written_settings().side);
        prepare_writer();
        prepare_reading_back();
    }
}

const Setting* Operation::rival_of_removal() const {
    for (const Setting* rival : {&setting::offset, &setting::length, &setting::salvage}) {
        if (settings_.has(*rival)) {
            return rival;
        }
    }
    return values::layout_of(settings_);
}

void Operation::check_policy() const {
    settings_.allow_one_of({&setting::strict, &setting::salvage});
    settings_.allow_one_of({&setting::strict, &setting::accept_doubtful});
    settings_.allow_one_of({&setting::in_place, &setting::salvage});
    if (const Setting* const rival = rival_of_removal(); rival != nullptr && policy_.removing) {
        throw Refusal(Failure::usage, {setting::remove_input, " doesn't work with ", *rival},
                      {"leave out ", setting::remove_input});
    }
    if (settings_.has(setting::in_place) && !settings_.has(values::embedded) && !settings_.has(values::column)) {
        throw Refusal(Failure::usage, {setting::in_place, " goes with ", values::embedded, " or ", values::column},
                      {"for whole files, give ", setting::remove_input});
    }
    for (const Setting* of_row : {&values::iv_column, &values::aad_column}) {
        if ((settings_.has(*of_row) || renewed_.has(*of_row)) && !settings_.has(values::column)) {
            throw Refusal(Failure::usage, {*of_row, " goes with ", values::column},
                          "name the column that holds the values");
        }
    }
}

void Operation::prepare_values() {
    const values::Terms read{settings_, keys_};
    const values::Terms written{written_settings(), written_keys()};
    values_ = values::work_for(settings_, purpose_ == Purpose::encrypt ? nullptr : &read,
                               purpose_ == Purpose::encrypt || renews() ? &written : nullptr);
}

void Operation::prepare_writer() {
    const Format& format = format_to_write(written_settings());
    Settings only_identity;
    const Format& for_identity = format_to_write(only_identity.add(setting::identity));
    if (written_settings().has(setting::identity) && &format != &for_identity) {
        throw Refusal(Failure::usage, {"lanecrypt encrypts to an identity only in the ", for_identity.name, " format"},
                      {"leave out ", setting::identity});
    }
    writer_.emplace(format, written_settings(), written_keys());
    in_lanes_ = writer_->in_lanes(cap_);
}

void Operation::prepare_reading_back() {
    const Format& format = writer_->format();
    Settings settings = written_settings();
    for (const Setting* of_writing : {&setting::format, &setting::raw, &setting::max_output}) {
        settings.remove(*of_writing);
    }
    settings.add(setting::format, std::string(format.name)).add(setting::max_kdf_memory, "1048576");
    // The identities open the old files, and the new ones when they are read back.
    for (const Keyring::Entry* identity :
         renews() ? keys_.all(Keyring::Kind::identity) : std::vector<const Keyring::Entry*>{}) {
        new_keys_.add(identity->kind, identity->bytes.view(), identity->origin);
    }
    try {
        if (format.reading_back != nullptr) {
            format.reading_back(settings, written_keys());
        }
        own_reader_ = std::make_unique<ReadSide>(settings, written_keys(), false);
    } catch (const Error&) {
        if (policy_.removing) {
            throw;
        }
    }
}

} // namespace lanecrypt
