#include "keys/keyring.hpp"

#include "base/refusal.hpp"

#include <algorithm>

namespace lanecrypt {

void Keyring::add(Kind kind, ByteView secret, std::string origin, ByteView saved) {
    const std::scoped_lock lock(mutex_);
    entries_.push_back({kind, Secret(secret), std::move(origin), Secret(saved)});
}

void Keyring::add_line(ByteView passphrase, std::string_view file, std::uint32_t number) {
    const std::scoped_lock lock(mutex_);
    if (!holds(Kind::passphrase)) {
        add(Kind::passphrase, passphrase, concat(file, ":", number));
        return;
    }
    if (passphrase.size() > unused_page_.size()) {
        unused_page_ = line_pages_.emplace_back(std::max(passphrase.size(), 64 * kibibyte)).bytes();
    }
    if (line_files_.empty() || line_files_.rbegin()->second != file) {
        line_files_.emplace(lines_.size(), file);
    }
    copy_bytes(passphrase, unused_page_.data());
    lines_.push_back({unused_page_.data(), static_cast<std::uint32_t>(passphrase.size()), number});
    unused_page_ = unused_page_.subspan(passphrase.size());
}

std::size_t Keyring::count(Kind kind) {
    const std::scoped_lock lock(mutex_);
    return all(kind).size() + (kind == Kind::passphrase ? lines_.size() : 0);
}

Keyring::Held Keyring::at(Kind kind, std::size_t index) {
    const std::scoped_lock lock(mutex_);
    const std::vector<const Entry*> entries = all(kind);
    if (index < entries.size()) {
        return {entries[index]->bytes.view(), entries[index]->saved.view()};
    }
    const Line& line = lines_.at(index - entries.size());
    return {{line.bytes, line.size}, {}};
}

std::string Keyring::origin(Kind kind, std::size_t index) {
    const std::scoped_lock lock(mutex_);
    const std::vector<const Entry*> entries = all(kind);
    if (index < entries.size()) {
        return entries[index]->origin;
    }
    const std::size_t line = index - entries.size();
    return concat(std::prev(line_files_.upper_bound(line))->second, ":", lines_.at(line).number);
}

void Keyring::ask_with(Ask ask, unsigned retries) {
    ask_ = std::move(ask);
    retries_ = retries;
}

bool Keyring::ask_again(std::string_view name) {
    const std::scoped_lock lock(mutex_);
    if (retries_ == 0) {
        return false;
    }
    --retries_;
    add(Kind::passphrase, ask_(name).view());
    return true;
}

std::vector<const Keyring::Entry*> Keyring::all(Kind kind) {
    const std::scoped_lock lock(mutex_);
    std::vector<const Entry*> found;
    for (const Entry& entry : entries_) {
        if (entry.kind == kind) {
            found.push_back(&entry);
        }
    }
    return found;
}

ByteView Keyring::key(std::string_view user) {
    if (!holds_key()) {
        throw Refusal(Failure::usage, {user, " needs a key", holds(Kind::passphrase) ? ", not a passphrase" : ""},
                      {"give ", Brief{setting::key_file}, " FILE or ", Brief{setting::key}, " HEX"});
    }
    return all(Kind::key).front()->bytes.view();
}

ByteView Keyring::passphrase(std::string_view user, std::string_view name) {
    const std::scoped_lock lock(mutex_);
    if (will_prompt() && !failure_) {
        try {
            add(Kind::passphrase, ask_(name).view());
        } catch (const Error&) {
            failure_ = std::current_exception();
            failed_ = true;
        }
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (!holds(Kind::passphrase)) {
        throw Refusal(Failure::usage, {user, " needs a passphrase, not a key"},
                      {"give ", setting::passphrase_file, ", or no option to be asked"});
    }
    return all(Kind::passphrase).back()->bytes.view();
}

Secret Keyring::stretched(ByteView passphrase, ByteView salt, Argon2Cost cost) {
    constexpr std::size_t remembered = 256;
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(stretched_, [&](const Stretched& entry) {
        return entry.cost == cost && std::ranges::equal(entry.salt, salt) &&
               equal_in_constant_time(entry.passphrase.view(), passphrase);
    });
    if (found != stretched_.end()) {
        return Secret(found->key.view());
    }
    Secret key = argon2id(passphrase, salt, cost);
    if (stretched_.size() == remembered) {
        stretched_.pop_front();
    }
    stretched_.push_back({Secret(passphrase), {salt.begin(), salt.end()}, cost, Secret(key.view())});
    return key;
}

ByteView Keyring::salt_for_writing() {
    const std::scoped_lock lock(mutex_);
    if (salt_.empty()) {
        salt_ = random_bytes(argon2_salt_size);
    }
    return salt_;
}

} // namespace lanecrypt
