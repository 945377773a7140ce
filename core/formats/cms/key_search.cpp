#include "formats/cms/key_search.hpp"

#include "formats/common/sample.hpp"

#include <algorithm>
#include <cmath>

namespace lanecrypt::cms {
namespace {

using Kind = Keyring::Kind;

constexpr std::string_view subject = "this CMS message";

// Noise has one of 256 lengths.
double bits_in_size(const StoredCipher& cipher, std::size_t size) {
    if (size == cipher.key_size) {
        return 8;
    }
    return size == 5 || size == 8 || size == 16 || size == 24 ? 6 : 0;
}

class Search {
public:
    Search(const Message& message, Reader& ciphertext, Identities& identities, const Job& job)
        : message_(message), sample_(Sample::peek(ciphertext), 4 * kibibyte), identities_(identities), job_(job) {}

    // What costs no prompt comes first.
    ContentKey run() {
        if (!(try_private_keys(false) || try_shared_keys() || try_private_keys(true) || try_passwords()) && !best_) {
            refuse();
        }
        return *std::move(best_);
    }

private:
    template <typename Way>
    [[nodiscard]] bool any_has(Way Recipient::* way) const {
        return std::ranges::any_of(message_.recipients, [&](const Recipient& one) { return bool(one.*way); });
    }

    [[nodiscard]] bool is_bare() const { return message_.kind == Message::Kind::encrypted && !message_.password; }
    [[nodiscard]] bool takes_key() const { return is_bare() || any_has(&Recipient::by_key); }
    [[nodiscard]] bool takes_passphrase() const { return message_.password || any_has(&Recipient::by_passphrase); }

    // openssl writes the identifier of CFB for its 8-bit and 1-bit forms too. Each gets a part of the other's
    // plaintext right, so all are tried.
    Trial best_trial(ContentKey& candidate) const {
        const auto judge = [&](const Scheme& scheme) {
            return sample_.judge({scheme, candidate.key.view(), candidate.iv}, job_.cap);
        };
        Trial trial = judge(candidate.scheme);
        for (const std::size_t bits : {8U, 1U}) {
            if (candidate.scheme.mode.kind == ModeKind::cfb) {
                const Scheme narrow = Scheme::checked(candidate.scheme.cipher, ModeSpec{ModeKind::cfb, bits});
                if (Trial other = judge(narrow); other.bits >= std::max(trial.bits, 0.0) + convincing_bits) {
                    candidate.scheme = narrow;
                    trial = std::move(other);
                }
            }
        }
        return trial;
    }

    // Whether the key is proven. One that is only possible is kept, in case none is better. Each try makes a fit by
    // luck likelier, and so asks for more evidence.
    bool offer(ByteView key, ByteView iv, double bits) {
        bits -= std::log2(static_cast<double>(++tries_));
        if (key.empty() || !message_.cipher.takes(key.size())) {
            return false;
        }
        ContentKey candidate{message_.cipher.scheme_for(key.size()), Secret(key), {iv.begin(), iv.end()}};
        bool possible = true;
        if (!message_.has_tag()) {
            const Trial trial = best_trial(candidate);
            // The padding of a long message is still to be checked.
            const double later = trial.ending == Ending::unknown ? bits_in_padding(candidate.scheme.padding, 1) : 0;
            bits += std::max(trial.bits, 0.0) + later;
            possible = trial.ending != Ending::wrong;
            // A few letters and their padding are little evidence, but no noise either.
            if (trial.ending == Ending::right && trial.is_text() && tries_ == 1) {
                bits = std::max(bits, convincing_bits);
            }
        }
        const bool proven = candidate.proven = bits >= convincing_bits;
        if (proven || (possible && (!best_ || bits > best_bits_))) {
            best_ = std::move(candidate);
            best_bits_ = bits;
        }
        return proven;
    }

    template <typename Way, typename Given>
    bool try_recipients(Way Recipient::* way, Given& given) {
        return std::ranges::any_of(message_.recipients, [&](const Recipient& recipient) {
            if (!(recipient.*way)) {
                return false;
            }
            const Secret key = (recipient.*way)(given, job_.cap);
            const bool fits =
                offer(key.view(), message_.cipher.iv, recipient.check_bits + bits_in_size(message_.cipher, key.size()));
            job_.found.kdf = fits && recipient.kdf ? recipient.kdf->name() : "";
            return fits;
        });
    }

    bool try_private_keys(bool locked) {
        return any_has(&Recipient::by_private_key) && identities_.try_each(job_, locked, [&](EVP_PKEY& key) {
            return try_recipients(&Recipient::by_private_key, key);
        });
    }

    bool try_shared_keys() {
        if (!takes_key() || !job_.keys.holds_key()) {
            return false;
        }
        tried_.emplace_back("key");
        return try_keys(job_, subject, [&](ByteView key) {
            return is_bare() ? offer(key, message_.cipher.iv, 0) : try_recipients(&Recipient::by_key, key);
        });
    }

    bool try_passwords() {
        if (!takes_passphrase() || (job_.keys.count(Kind::passphrase) == 0 && !job_.keys.will_prompt())) {
            return false;
        }
        tried_.emplace_back("passphrase");
        return try_passphrases(job_, Lock{subject, pkcs_habits}, [&](ByteView passphrase) {
            if (!message_.password) {
                return try_recipients(&Recipient::by_passphrase, passphrase);
            }
            const Secret derived = message_.password->derive(passphrase, job_.cap);
            job_.found.kdf = message_.password->derivation.kdf.name();
            return offer(message_.password->key_in(derived.view()), message_.password->iv_in(derived.view()), 0);
        });
    }

    [[nodiscard]] std::string readers() const {
        constexpr std::size_t most_shown = 3;
        std::vector<std::string> names;
        for (const Recipient& recipient : message_.recipients) {
            if (recipient.by_private_key) {
                names.push_back(recipient.name);
            }
        }
        const std::size_t more = names.size() - std::min(names.size(), most_shown);
        names.resize(names.size() - more);
        return concat(join(names, ", "), more > 0 ? concat(" and ", more, " more") : "");
    }

    [[nodiscard]] Phrase ways_to_open() const {
        Phrase ways;
        const auto add = [&](bool serves, const Phrase& way) {
            ways = serves ? Phrase(ways, ways.empty() ? "" : ", or ", way) : ways;
        };
        add(any_has(&Recipient::by_private_key),
            {"the private key for ", readers(), " with ", Brief{setting::identity}});
        add(takes_passphrase(), "its passphrase");
        add(takes_key(), {"its ", is_bare() ? message_.cipher.scheme.cipher.name() : "shared", " key with ",
                          Brief{setting::key}, " or ", Brief{setting::key_file}});
        return ways;
    }

    [[noreturn]] void refuse() {
        const auto lacking =
            std::ranges::find_if(message_.recipients, [](const Recipient& one) { return one.unsupported.has_value(); });
        const Phrase ways = ways_to_open();
        if (ways.empty()) {
            throw Refusal(*lacking->unsupported);
        }
        const Phrase fix("give ", ways,
                         lacking == message_.recipients.end()
                             ? Phrase()
                             : Phrase("; for another recipient ", lacking->unsupported->problem));
        if (any_has(&Recipient::by_private_key) && job_.keys.holds(Kind::identity)) {
            const std::string problems = identities_.problems();
            throw Refusal(Failure::key, {"no key given fits", problems.empty() ? "" : concat(" (", problems, ")")},
                          fix);
        }
        if (tried_.empty()) {
            throw Refusal(Failure::key, "it is encrypted for a secret of a kind that wasn't given", fix);
        }
        throw Refusal(Failure::key, {"wrong ", join(tried_, " and ")}, fix);
    }

    const Message& message_;
    Sample sample_;
    Identities& identities_;
    const Job& job_;
    std::vector<std::string> tried_;
    std::uint64_t tries_ = 0;
    std::optional<ContentKey> best_;
    double best_bits_ = 0;
};

} // namespace

ContentKey find_key(const Message& message, Reader& ciphertext, Identities& identities, const Job& job) {
    return Search(message, ciphertext, identities, job).run();
}

} // namespace lanecrypt::cms
