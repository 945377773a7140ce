// Serpent's S-boxes and their inverses, as circuits of two-input gates. The inputs are a to d, lowest bit first, and
// each gate makes the next letter; `-` is AND NOT. Last come the four outputs, of which any may be complemented.
// Each is under the arguments with which des-circuit-search (asm/des/search) finds it again.
#pragma once

#include "engine/adapters.hpp"

namespace lanecrypt::serpent {

inline constexpr std::array<std::string_view, 8> circuits{
    // 38f1a65bed42709c 2 25 60000 0.25 0.6
    "a|d b^e c^f c^d d^a b&i h^j j^a l-k m^f g&k o^l k^p pqng",
    // fc27905a1be86d34 2 54 60000 0.25 0.6
    "a^b e&d a^f b-a c^h g&i i^d e^k j^l g^i m^n l&n p^i qmko",
    // 86793cafd1e40b52 2 12 60000 0.25 0.6
    "a&c d^e b&f b^c h^a g^i d|a k^b l&i f^m l^j n^o f^h qpnj",
    // 0fb8c963d124a75e 2 33 60000 0.25 0.6
    "d|a e&c b^d a^g a&b c|i h^j f^k g|i m&b k^n f^m e^p k|p j-f r-s tqol",
    // 1f83c0b6254a9e7d 2 63 60000 0.25 0.6
    "a^b d^e d&a g^c h^d i-b f^j f&b i^l m|h n^f e|d p-h q^b mrok",
    // f52b4a9c03e8d671 2 3 60000 0.25 0.6
    "d^b c^e b^a a^c h&e g^i j&a f^k h&g m|d n^j g|e h^p d|q r^g qsol",
    // 72c5846be91fd3a0 2 5 60000 0.25 0.6
    "d&a c^e b^f d^a g|h f^a i^j h^b k&l f^m k|f o^l k^p qgpn",
    // 1df0e82b74ca9356 2 54 60000 0.25 0.6
    "c|b a&e b^d a|g h^c i^d f^j d&b l^a m|i n^f b^m n&j p^q r|o s^m rtok",
};

inline constexpr std::array<std::string_view, 8> inverse_circuits{
    // d3b0a65c1e47f982 2 54 60000 0.25 0.6
    "a^b e|d f^a a|b h^c g&i d^e j^k d^i i|g k^n l&o i^p oqml",
    // 582ef6c3b4791da0 2 17 60000 0.25 0.6
    "d^b c^e f^a b&e g^h e|a j^d c-k g^l f^k n&i k^o f^o qpmi",
    // c9f4be12036d58a7 2 2 60000 0.25 0.6
    "b^d c&e b^f a^c g-h e^i e^c b&k h^l m|j g^n m^k n^p mqoj",
    // 09a7be6d35c248f1 2 44 60000 0.25 0.6
    "b-c a^e b^c a|g h-d f|b i^j d|f g^l k&m f^n c^f i^p m|k f^r msqo",
    // 5083a97e2cb64fd1 2 27 60000 0.25 0.6
    "d&c e^b c^f b|d a&h g^i a-f d^k j|l i|e m^n j^l p-a q^f proj",
    // 8f2941deb6537ca0 2 10 60000 0.25 0.6
    "a&b e|c d&a g^b f^h b&d a|j c^k g|l m^e i&a d^c b|p l^q o^r b^r tsni",
    // fa1d536049e72c8b 2 54 60000 0.25 0.6
    "a^c d|e c^f c-a d^h i^b g^j b&k j^e l^m n^k m|k i^p njqo",
    // 306d9ef85cb7a142 2 13 60000 0.25 0.6
    "a&d d|c e^f d|a c^h e|i b&f j^k b|g m^i g|n l^d o^p l&q g^r nlqs",
};

template <std::size_t Box, Direction Way, typename Word>
INLINED inline void run_circuit(std::array<Word, 4>& x) {
    static constexpr std::string_view text = (Way == Direction::encrypt ? circuits : inverse_circuits)[Box];
    static constexpr std::size_t gates = (text.size() / 4) - 1;
    std::array<Word, 4 + gates> signals{x[0], x[1], x[2], x[3]};
    const auto named_at = [&](std::size_t at)
                              INLINED -> Word& { return signals[static_cast<std::size_t>(text[at] - 'a')]; };
    unrolled<gates>([&](auto gate) INLINED {
        constexpr char kind = text[(4 * gate) + 1];
        const Word& a = named_at(4 * gate);
        const Word& b = named_at((4 * gate) + 2);
        if constexpr (kind == '^') {
            signals[4 + gate] = a ^ b;
        } else if constexpr (kind == '|') {
            signals[4 + gate] = a | b;
        } else {
            signals[4 + gate] = a & (kind == '&' ? b : ~b);
        }
    });
    unrolled<4>([&](auto bit) INLINED { x[bit] = named_at((4 * gates) + bit); });
}

} // namespace lanecrypt::serpent
