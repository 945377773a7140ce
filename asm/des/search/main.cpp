// des-circuit-search BOX ARITY SEED MOVES TEMPERATURE DEPTH_WEIGHT [WALKERS]: prints a circuit for one DES S-box.
// BOX may also be the sixteen hex digits of a 4-bit S-box, whose inputs are then signals 2 to 5.
// The same arguments give the same circuit.
#include "annealer.hpp"
#include "ciphers/des/tables.hpp"

#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>

namespace {

using namespace circuit_search;

std::uint64_t entry(const std::string& box, unsigned input) {
    if (box.size() == 16) {
        return std::stoul(box.substr(input % 16, 1), nullptr, 16);
    }
    return lanecrypt::des::substitute(std::stoul(box) - 1, input);
}

std::array<Truth, 4> truth_tables(const std::string& box) {
    std::array<Truth, 4> tables{};
    for (unsigned input = 0; input < 64; ++input) {
        for (unsigned bit = 0; bit < 4; ++bit) {
            tables[bit] |= ((entry(box, input) >> (3 - bit)) & 1) << input;
        }
    }
    return tables;
}

void print(const Circuit& circuit, unsigned arity) {
    for (std::size_t signal = input_count; signal < circuit.gates.size(); ++signal) {
        const Gate& gate = circuit.gates[signal];
        std::cout << "gate " << signal << ' ';
        for (unsigned row = 0; row < (1U << arity); ++row) {
            const unsigned index = arity == 3 ? row : (2 * row) + (row & 1);
            std::cout << ((gate.function >> index) & 1);
        }
        for (unsigned slot = 0; slot < arity; ++slot) {
            std::cout << ' ' << gate.operands[slot];
        }
        std::cout << '\n';
    }
    const auto& [a, b, c, d] = circuit.outputs;
    std::cout << "outputs " << a << ' ' << b << ' ' << c << ' ' << d << '\n';
}

void run(const std::vector<std::string>& args) {
    const std::string& box = args.at(0);
    const auto arity = static_cast<unsigned>(std::stoul(args.at(1)));
    if ((box.size() != 16 && std::stoul(box) - 1 > 7) || (arity != 2 && arity != 3)) {
        throw std::out_of_range("box or arity");
    }
    Annealer annealer(arity, std::stoull(args.at(2)));
    const std::size_t walkers = args.size() > 6 ? std::max(1UL, std::stoul(args[6])) : 1;
    const Circuit circuit = annealer.search(
        truth_tables(box), {std::stoull(args.at(3)), std::stod(args.at(4)), std::stod(args.at(5)), walkers});
    for (std::size_t i = 0; i < 4; ++i) {
        const Truth wrong = circuit.values[circuit.outputs[i]] ^ truth_tables(box)[i];
        if (wrong != 0 && wrong != everywhere) {
            throw std::runtime_error("the search ended on a wrong circuit");
        }
    }
    std::cout << "# S" << box << ", " << circuit.gate_count() << " gates, " << circuit.depth()
              << " deep: des-circuit-search";
    for (const std::string& arg : args) {
        std::cout << ' ' << arg;
    }
    std::cout << '\n';
    print(circuit, arity);
}

} // namespace

int main(int argc, char** argv) {
    try {
        run({argv + 1, argv + argc});
        return 0;
    } catch (const std::runtime_error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    } catch (const std::exception&) {
        std::cerr << "usage: des-circuit-search BOX(1-8) ARITY(2|3) SEED MOVES TEMPERATURE DEPTH_WEIGHT [WALKERS]\n";
        return 2;
    }
}
