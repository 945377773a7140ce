#include "modes/mac.hpp"

#include "base/commands.hpp"
#include "base/refusal.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt {
namespace {

struct NamedMac {
    std::string_view name;
    MacKind kind;
};

constexpr std::array<NamedMac, 3> macs{
    {{"cbc-mac", MacKind::cbc}, {"retail-mac", MacKind::retail}, {"cmac", MacKind::cmac}}};

struct NamedMacPadding {
    std::string_view name;
    MacPadding padding;
};

constexpr std::array<NamedMacPadding, 2> mac_paddings{{{"zero", MacPadding::zero}, {"iso7816", MacPadding::iso7816}}};

// Takes the ciphertext that a MAC throws away, and stays in the first-level cache.
constexpr std::size_t scratch_size = 4 * kibibyte;

// Multiplies by x in GF(2^64) or GF(2^128), with no branch on the secret top bit.
void double_in_field(MutableBytes block) {
    const unsigned reduction = block.size() == 8 ? 0x1b : 0x87;
    unsigned carry = reduction & (0U - (block.front() >> 7U));
    for (std::size_t i = block.size(); i-- > 0;) {
        const unsigned shifted = unsigned{block[i]} << 1U;
        block[i] = static_cast<Byte>(shifted ^ carry);
        carry = shifted >> 8U;
    }
}

} // namespace

MacKind parse_mac(std::string_view name) { return find_named(macs, "MAC", name).kind; }

std::string_view name_of(MacKind kind) { return macs.at(static_cast<std::size_t>(kind)).name; }

std::vector<std::string> mac_names() { return names_in(macs); }

MacPadding parse_mac_padding(std::string_view name) { return find_named(mac_paddings, "MAC padding", name).padding; }

MacSpec MacSpec::checked(MacKind kind, CipherSpec cipher, std::optional<MacPadding> padding) {
    if (cipher.cipher->is_stream()) {
        throw Refusal(Failure::usage,
                      concat(cipher.name(), " is a stream cipher, but ", name_of(kind), " needs a block cipher"),
                      {command::list, " shows them"});
    }
    if (kind == MacKind::cmac && cipher.block_size() != 8 && cipher.block_size() != 16) {
        throw Error(Failure::usage,
                    concat("cmac is defined for 64- and 128-bit blocks, but ", cipher.name(), " has ",
                           8 * cipher.block_size(), "-bit blocks"),
                    "choose another cipher");
    }
    if (kind == MacKind::cmac && padding) {
        throw Refusal(Failure::usage, "cmac has its own padding", {"leave out ", setting::padding});
    }
    return {kind, cipher, padding.value_or(MacPadding::zero)};
}

void MacSpec::check_key_size(std::size_t size) const {
    if (kind != MacKind::retail) {
        cipher.check_key_size(size);
        return;
    }
    const Range& one = cipher.cipher->key_sizes;
    const Range two{.least = 2 * one.least, .most = 2 * one.most, .step = 2 * one.step};
    if (!two.holds(size)) {
        throw Refusal(
            Failure::usage,
            {"the key is ", counted(size, "byte"), ", but retail-mac with ", cipher.name(), " takes ", two.describe()},
            {"give two keys of one length, K and then K' (the usual retail MAC is ", setting::cipher,
             " des with 16 bytes)"});
    }
}

void MacSpec::check_tag_size(std::size_t size) const {
    const Range sizes{.least = shortest_tag, .most = cipher.block_size()};
    if (!sizes.holds(size)) {
        throw Error(Failure::usage,
                    concat("the tag to check is ", counted(size, "byte"), ", but with ", cipher.name(), " it takes ",
                           sizes.describe()),
                    concat("give the whole tag, or at least its first ", 2 * shortest_tag, " hex digits"));
    }
}

Mac::Mac(const MacSpec& spec, ByteView key, Cap cap)
    : spec_(spec), cipher_(spec.cipher, cap), state_(cipher_.block_size()), last_(cipher_.block_size()),
      scratch_(round_down(scratch_size, cipher_.block_size())) {
    spec.check_key_size(key.size());
    if (spec.kind == MacKind::retail) {
        second_cipher_.emplace(spec.cipher, cap).set_key(key.last(key.size() / 2));
        key = key.first(key.size() / 2);
    }
    cipher_.set_key(key);
}

void Mac::update(ByteView bytes) {
    const ByteView filling = bytes.first(std::min(bytes.size(), last_.size() - held_));
    copy_bytes(filling, last_.data() + held_);
    held_ += filling.size();
    bytes = bytes.subspan(filling.size());
    if (bytes.empty()) {
        return;
    }
    const std::size_t whole = round_down(bytes.size() - 1, last_.size());
    absorb(last_.view());
    absorb(bytes.first(whole));
    copy_bytes(bytes.subspan(whole), last_.data());
    held_ = bytes.size() - whole;
}

Bytes Mac::finish() {
    const bool full = held_ == last_.size();
    if (spec_.kind == MacKind::cmac) {
        pad_last_block();
        mask_last_block(!full);
    } else {
        if (full && spec_.padding == MacPadding::iso7816) {
            absorb(last_.view());
            held_ = 0;
        }
        pad_last_block();
    }
    absorb(last_.view());
    if (second_cipher_) {
        second_cipher_->crypt(Direction::decrypt, {state_.data(), last_.data(), 1});
        wipe(state_.data(), state_.size());
        absorb(last_.view());
    }
    Bytes tag(state_.data(), state_.data() + state_.size());
    wipe(state_.data(), state_.size());
    held_ = 0;
    return tag;
}

void Mac::absorb(ByteView blocks) {
    for (std::size_t at = 0; at < blocks.size(); at += scratch_.size()) {
        const std::size_t size = std::min(scratch_.size(), blocks.size() - at);
        cipher_.chain(&blocks[at], scratch_.data(), size / state_.size(), state_.data());
    }
}

// An empty message fills a block too, as ISO 9797-1 asks: otherwise its tag wouldn't depend on the key.
void Mac::pad_last_block() {
    const MutableBytes rest = last_.bytes().subspan(held_);
    std::ranges::fill(rest, 0);
    if (!rest.empty() && (spec_.kind == MacKind::cmac || spec_.padding == MacPadding::iso7816)) {
        rest.front() = 0x80;
    }
}

// With SP 800-38B's subkey K1, or K2 for a padded block.
void Mac::mask_last_block(bool padded) {
    const MutableBytes subkey = scratch_.bytes().first(last_.size());
    std::ranges::fill(subkey, 0);
    cipher_.crypt(Direction::encrypt, {subkey.data(), subkey.data(), 1});
    double_in_field(subkey);
    if (padded) {
        double_in_field(subkey);
    }
    xor_bytes(last_.data(), last_.data(), subkey.data(), subkey.size());
}

bool tag_matches(ByteView tag, ByteView given) {
    return given.size() >= shortest_tag && given.size() <= tag.size() &&
           equal_in_constant_time(tag.first(given.size()), given);
}

} // namespace lanecrypt
