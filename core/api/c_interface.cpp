#include "api/setting_names.hpp"
#include "api/stream_task.hpp"
#include "engine/registry.hpp"
#include "formats/presets.hpp"

#include <lanecrypt/lanecrypt.h>

#include <set>

using namespace lanecrypt;

struct lanecrypt_operation {
    Request request;
    Keyring keys{};
    Keyring new_keys{};
    unsigned threads = 1;
    std::mutex listening{};
    std::exception_ptr failure{}; // the first while it was set up
    std::optional<Operation> prepared{};
};

struct lanecrypt_results {
    Bytes bytes;
    std::vector<std::size_t> offsets{0};
    Bytes statuses;
    std::map<std::size_t, const char*> errors;
    std::set<std::string> texts; // of those
};

namespace {

// Fixed in size, so that keeping a failure can't fail.
using Text = std::array<char, 2048>;
thread_local Text last_error;
thread_local Text last_hint;

int keep_failure(Failure failure, std::string_view cause, std::string_view hint) noexcept {
    last_error[cause.copy(last_error.data(), last_error.size() - 1)] = 0;
    last_hint[hint.copy(last_hint.data(), last_hint.size() - 1)] = 0;
    return static_cast<int>(failure);
}

template <typename Action>
int status_of_call(Action action) noexcept {
    try {
        action();
        return LANECRYPT_OK;
    } catch (const Error& error) {
        return keep_failure(error.failure(), error.what(), error.hint());
    } catch (const std::bad_alloc&) {
        return keep_failure(Failure::io, "out of memory", "");
    } catch (const std::exception& error) {
        return keep_failure(Failure::io, error.what(), "");
    } catch (...) {
        return keep_failure(Failure::io, "a callback threw an exception", "");
    }
}

void require(bool holds, const char* problem) {
    if (!holds) {
        throw Error(Failure::usage, problem);
    }
}

// A caller that overlooks one failure must not go on without that setting.
template <typename Change>
int set_up(lanecrypt_operation* operation, Change change) noexcept {
    return status_of_call([&] {
        require(operation != nullptr && !operation->prepared, "the operation is null, or has been prepared");
        try {
            change();
        } catch (...) {
            operation->failure = operation->failure ? operation->failure : std::current_exception();
            throw;
        }
    });
}

bool is_new_side(const lanecrypt_operation& operation, int side) {
    require(side == LANECRYPT_MAIN || (side == LANECRYPT_NEW && operation.request.purpose == Purpose::convert),
            "only converting has a new side");
    return side == LANECRYPT_NEW;
}

void add_secret(lanecrypt_operation& operation, int side, Keyring::Kind kind, const void* bytes, std::size_t size) {
    Keyring& keys = is_new_side(operation, side) ? operation.new_keys : operation.keys;
    const bool writes = side == LANECRYPT_NEW || operation.request.purpose == Purpose::encrypt;
    require(bytes != nullptr && (size > 0 || (!writes && kind == Keyring::Kind::passphrase)), "the secret is empty");
    require(!writes || kind == Keyring::Kind::identity || (!keys.holds_key() && !keys.holds(Keyring::Kind::passphrase)),
            "data is written under one key or passphrase");
    keys.add(kind, {static_cast<const Byte*>(bytes), size});
}

const Operation& prepared(const lanecrypt_operation* operation) {
    require(operation != nullptr && operation->prepared, "the operation hasn't been prepared");
    return *operation->prepared;
}

class CallbackSource final : public Source {
public:
    CallbackSource(lanecrypt_reader reader, void* context) : read_(reader), context_(context) {}

    std::size_t read_some(MutableBytes buffer) override {
        const std::ptrdiff_t size = read_(context_, buffer.data(), buffer.size());
        if (size < 0 || size > std::ssize(buffer)) {
            throw Error(Failure::io, "can't read the input stream");
        }
        return static_cast<std::size_t>(size);
    }

private:
    lanecrypt_reader read_;
    void* context_;
};

class CallbackSink final : public Sink {
public:
    CallbackSink(lanecrypt_writer writer, void* context) : write_(writer), context_(context) {}

    void write(ByteView bytes) override {
        if (!bytes.empty() && write_(context_, bytes.data(), bytes.size()) != 0) {
            throw Error(Failure::io, "can't write the output stream");
        }
    }

private:
    lanecrypt_writer write_;
    void* context_;
};

void add_result(lanecrypt_results& results, const Message& message, std::optional<Refusal>& first_failure) {
    if (message.has_failed()) {
        results.errors[results.statuses.size()] = results.texts.emplace(message.trouble->what()).first->c_str();
        if (!first_failure) {
            first_failure = *message.trouble;
        }
    } else {
        append(results.bytes, message.bytes);
    }
    results.statuses.push_back(message.has_failed() ? static_cast<Byte>(message.trouble->failure()) : 0);
    results.offsets.push_back(results.bytes.size());
}

std::map<std::string, std::vector<std::string>> all_names() {
    std::map<std::string, std::vector<std::string>> names{{"preset", names_in(all_presets())}};
    for (const Cipher* cipher : all_ciphers()) {
        names["cipher"].emplace_back(cipher->name);
    }
    for (const Format* format : all_formats()) {
        names["format"].emplace_back(format->name);
    }
    for (const Setting* setting : library_settings()) {
        names[is_switch(*setting) ? "switch" : "setting"].emplace_back(setting->name);
    }
    return names;
}

} // namespace

const char* lanecrypt_version() { return LANECRYPT_VERSION; }
const char* lanecrypt_error() { return last_error.data(); }
const char* lanecrypt_hint() { return last_hint.data(); }

const char* lanecrypt_name(const char* kind, size_t index) {
    const char* name = nullptr;
    status_of_call([&] {
        static const auto names = all_names();
        require(kind != nullptr && names.contains(kind), "there is no such kind of name");
        name = index < names.at(kind).size() ? names.at(kind)[index].c_str() : nullptr;
    });
    return name;
}

lanecrypt_operation* lanecrypt_new(int purpose) {
    static constexpr std::array purposes{Purpose::encrypt, Purpose::decrypt, Purpose::verify, Purpose::convert};
    lanecrypt_operation* operation = nullptr;
    status_of_call([&] {
        require(purpose >= 0 && purpose < std::ssize(purposes), "there is no such purpose");
        operation = new lanecrypt_operation{{purposes.at(static_cast<std::size_t>(purpose))}};
    });
    return operation;
}

void lanecrypt_free(lanecrypt_operation* operation) { delete operation; }

int lanecrypt_set(lanecrypt_operation* operation, const char* name, const char* value) {
    return set_up(operation, [&] {
        require(name != nullptr, "the name is null");
        const std::string_view given = name;
        Request& request = operation->request;
        const bool is_new = is_new_side(*operation, given.starts_with("new-") ? LANECRYPT_NEW : LANECRYPT_MAIN);
        set_by_name(is_new ? request.renewed : request.settings, given.substr(is_new ? 4 : 0), value);
    });
}

int lanecrypt_add_key(lanecrypt_operation* operation, int side, const void* bytes, size_t size) {
    return set_up(operation, [&] { add_secret(*operation, side, Keyring::Kind::key, bytes, size); });
}

int lanecrypt_add_passphrase(lanecrypt_operation* operation, int side, const void* bytes, size_t size) {
    return set_up(operation, [&] { add_secret(*operation, side, Keyring::Kind::passphrase, bytes, size); });
}

int lanecrypt_add_identity(lanecrypt_operation* operation, const void* bytes, size_t size) {
    return set_up(operation, [&] {
        add_secret(*operation, LANECRYPT_MAIN, Keyring::Kind::identity, bytes, size);
        operation->request.settings.add(setting::identity);
    });
}

int lanecrypt_set_threads(lanecrypt_operation* operation, unsigned threads) {
    return set_up(operation, [&] { operation->threads = threads; });
}

int lanecrypt_on_warning(lanecrypt_operation* operation, lanecrypt_listener listen, void* context) {
    return set_up(operation, [&] {
        require(listen != nullptr, "the listener is null");
        Notes& notes = operation->request.notes;
        notes.warn = notes.warn_once = [=](const Phrase& text) {
            const std::scoped_lock lock(operation->listening);
            listen(context, text.text().c_str());
        };
    });
}

int lanecrypt_prepare(lanecrypt_operation* operation) {
    return set_up(operation, [&] {
        if (operation->failure) {
            std::rethrow_exception(operation->failure);
        }
        operation->prepared.emplace(operation->request, operation->keys, operation->new_keys);
    });
}

int lanecrypt_stream(const lanecrypt_operation* operation, lanecrypt_reader read, lanecrypt_writer write,
                     void* context) {
    return status_of_call([&] {
        const Operation& work = prepared(operation);
        require(read != nullptr && (write != nullptr || !work.writes()), "a callback is null");
        CallbackSource input(read, context);
        CallbackSink output(write, context);
        ThreadBudget threads = budget_of(operation->threads);
        StreamTask task(work, input, output, threads, operation->request.notes);
        work.run(task);
        if (task.damage) {
            std::rethrow_exception(task.damage);
        }
    });
}

int lanecrypt_many(const lanecrypt_operation* operation, const void* bytes, const size_t* sizes, size_t count,
                   lanecrypt_results** results) {
    return status_of_call([&] {
        require(results != nullptr, "the place for the results is null");
        *results = nullptr;
        const Operation& work = prepared(operation);
        require(count == 0 || (bytes != nullptr && sizes != nullptr), "the messages are null");
        MemorySource no_input({});
        NullSink no_output;
        ThreadBudget threads = budget_of(operation->threads);
        StreamTask task(work, no_input, no_output, threads, operation->request.notes);
        auto made = std::make_unique<lanecrypt_results>();
        made->offsets.reserve(count + 1);
        std::optional<Refusal> first_failure;
        const auto* next = static_cast<const Byte*>(bytes);
        work.run_many(
            task, count,
            [&] {
                const ByteView message(next, *sizes++);
                next += message.size();
                return message;
            },
            [&](const Message& message) { add_result(*made, message, first_failure); });
        *results = made.release();
        if (first_failure) {
            throw Refusal(*first_failure);
        }
    });
}

const unsigned char* lanecrypt_results_bytes(const lanecrypt_results* results) { return results->bytes.data(); }
const size_t* lanecrypt_results_offsets(const lanecrypt_results* results) { return results->offsets.data(); }
const unsigned char* lanecrypt_results_statuses(const lanecrypt_results* results) { return results->statuses.data(); }

const char* lanecrypt_results_error(const lanecrypt_results* results, size_t index) {
    const auto found = results->errors.find(index);
    return found != results->errors.end() ? found->second : nullptr;
}

void lanecrypt_results_free(lanecrypt_results* results) { delete results; }
