// A gate circuit of six inputs. Each signal's value on all 64 inputs is one 64-bit word.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace circuit_search {

using Truth = std::uint64_t;
inline constexpr Truth everywhere = ~Truth{0};
inline constexpr std::size_t input_count = 6;

// Bit 4a + 2b + c of `function` is the output for operands a, b, c. A two-input gate ignores c.
struct Gate {
    std::array<std::size_t, 3> operands{};
    unsigned function = 0;
};

inline Truth cell(unsigned index, Truth a, Truth b, Truth c) {
    return ((index & 4) != 0 ? a : ~a) & ((index & 2) != 0 ? b : ~b) & ((index & 1) != 0 ? c : ~c);
}

inline Truth evaluate(const Gate& gate, const std::vector<Truth>& values) {
    const auto choose = [](Truth selector, Truth zero, Truth one) { return zero ^ (selector & (zero ^ one)); };
    const auto bit = [&](unsigned index) { return Truth{0} - ((gate.function >> index) & 1); };
    const Truth b = values[gate.operands[1]];
    const Truth c = values[gate.operands[2]];
    return choose(values[gate.operands[0]], choose(b, choose(c, bit(0), bit(1)), choose(c, bit(2), bit(3))),
                  choose(b, choose(c, bit(4), bit(5)), choose(c, bit(6), bit(7))));
}

// Signals 0 to 5 are the inputs, most significant first. Outputs may come out complemented.
struct Circuit {
    std::vector<Gate> gates;
    std::vector<Truth> values;
    std::array<std::size_t, 4> outputs{};

    Circuit()
        : gates(input_count), values{0xffffffff00000000, 0xffff0000ffff0000, 0xff00ff00ff00ff00,
                                     0xf0f0f0f0f0f0f0f0, 0xcccccccccccccccc, 0xaaaaaaaaaaaaaaaa} {}

    [[nodiscard]] std::size_t gate_count() const { return gates.size() - input_count; }

    // Of a tidy circuit: halfway between the mean and the greatest number of gates on the way to an output.
    [[nodiscard]] double depth() const {
        std::array<std::uint8_t, 256> levels{};
        for (std::size_t signal = input_count; signal < gates.size(); ++signal) {
            const auto& [a, b, c] = gates[signal].operands;
            levels.at(signal) = static_cast<std::uint8_t>(1 + std::max({levels[a], levels[b], levels[c]}));
        }
        const auto& [a, b, c, d] = outputs;
        const int deepest = std::max({levels[a], levels[b], levels[c], levels[d]});
        return (levels[a] + levels[b] + levels[c] + levels[d] + (4 * deepest)) / 8.0;
    }

    std::size_t add(const Gate& gate) {
        values.push_back(evaluate(gate, values));
        gates.push_back(gate);
        return gates.size() - 1;
    }

    // Puts operands before their users, drops gates that feed no output, and recomputes the values.
    void tidy_into(Circuit& tidy) const {
        tidy.gates.resize(input_count);
        tidy.values.resize(input_count);
        std::vector<std::size_t> moved_to(gates.size(), 0);
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            tidy.outputs[i] = copy_cone(outputs[i], tidy, moved_to);
        }
    }

    // The signals of a tidy circuit that the outputs would need if `cut` needed nothing.
    [[nodiscard]] std::vector<bool> needed_without(std::size_t cut) const {
        std::vector<bool> needed(gates.size(), false);
        for (const std::size_t output : outputs) {
            needed[output] = true;
        }
        for (std::size_t signal = gates.size(); signal-- > 0;) {
            needed[signal] = needed[signal] || signal < input_count;
            for (const std::size_t operand : gates[signal].operands) {
                needed[operand] = needed[operand] || (needed[signal] && signal != cut);
            }
        }
        return needed;
    }

    // Makes every user of `signal` read `twin`, which equals it or, if `opposite`, its complement.
    void redirect(std::size_t signal, std::size_t twin, bool opposite) {
        for (Gate& gate : gates) {
            for (unsigned slot = 0; slot < 3; ++slot) {
                if (gate.operands[slot] == signal) {
                    gate.operands[slot] = twin;
                    gate.function = opposite ? with_operand_inverted(gate.function, slot) : gate.function;
                }
            }
        }
        for (std::size_t& output : outputs) {
            output = output == signal ? twin : output;
        }
    }

private:
    static unsigned with_operand_inverted(unsigned function, unsigned slot) {
        unsigned result = 0;
        for (unsigned index = 0; index < 8; ++index) {
            result |= ((function >> (index ^ (4U >> slot))) & 1) << index;
        }
        return result;
    }

    // NOLINTNEXTLINE(misc-no-recursion): no deeper than the circuit
    std::size_t copy_cone(std::size_t signal, Circuit& tidy, std::vector<std::size_t>& moved_to) const {
        if (signal < input_count) {
            return signal;
        }
        if (moved_to[signal] == 0) {
            Gate gate = gates[signal];
            for (std::size_t& operand : gate.operands) {
                operand = copy_cone(operand, tidy, moved_to);
            }
            moved_to[signal] = tidy.add(gate);
        }
        return moved_to[signal];
    }
};

} // namespace circuit_search
