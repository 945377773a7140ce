// Finds small, shallow circuits. A first one comes from splitting on inputs. Then, again and again, a gate
// or its whole cone is rebuilt so that it is right only on the inputs where an output depends on
// it. Most such moves keep the size, some orphan gates, and a few are allowed to add one.
#pragma once

#include "circuit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <random>

namespace circuit_search {

struct Effort {
    std::uint64_t moves;
    double temperature;
    double depth_weight;
    std::size_t walkers;
};

class Annealer {
public:
    Annealer(unsigned arity, std::uint64_t seed) : arity_(arity), random_(seed) {}

    // A level of depth costs `depth_weight` gates. That weight grows from nothing, so that size is found first.
    // Several circuits may share the moves. In each epoch, the one that has done worst gives way to a copy of a good
    // one.
    Circuit search(const std::array<Truth, 4>& targets, const Effort& effort) {
        std::vector<Walker> walkers(effort.walkers);
        for (Walker& walker : walkers) {
            walker.circuit = first_circuit(targets);
        }
        best_ = walkers[0].circuit;
        for (std::uint64_t move = 0; move < effort.moves;) {
            for (Walker& walker : walkers) {
                walker.recent_cost *= 0.75;
                for (const std::uint64_t end = std::min(effort.moves, move + epoch); move < end; ++move) {
                    walker.recent_cost += step(walker.circuit, effort, move);
                }
            }
            if (walkers.size() > 1) {
                // By insertion, so that ties fall alike in every library.
                for (auto next = walkers.begin(); next != walkers.end(); ++next) {
                    const auto place =
                        std::ranges::upper_bound(walkers.begin(), next, next->recent_cost, {}, &Walker::recent_cost);
                    std::rotate(place, next, next + 1);
                }
                walkers.back() = walkers[below(walkers.size() / 2)];
            }
        }
        return best_;
    }

private:
    struct Walker {
        Circuit circuit;
        double recent_cost = 0;
    };

    static double cost(const Circuit& circuit, double weight) {
        return static_cast<double>(circuit.gate_count()) + (weight == 0 ? 0 : weight * circuit.depth());
    }

    // Returns the cost that the circuit is left with.
    double step(Circuit& circuit, const Effort& effort, std::uint64_t move) {
        const double weight = effort.depth_weight * static_cast<double>(move) / static_cast<double>(effort.moves);
        const double before = cost(circuit, weight);
        changed_ = circuit;
        if (!rebuild_a_gate(changed_)) {
            return before;
        }
        changed_.tidy_into(next_);
        const double after = cost(next_, weight);
        const bool moves = after <= before ||
                           static_cast<double>(below(1000000)) < 1e6 * std::exp((before - after) / effort.temperature);
        if (moves) {
            std::swap(circuit, next_);
        }
        if (cost(circuit, effort.depth_weight) < cost(best_, effort.depth_weight)) {
            best_ = circuit;
        }
        return moves ? after : before;
    }

    // The inputs on which a signal must be 1 and must be 0.
    struct Goal {
        Truth ones;
        Truth zeros;

        [[nodiscard]] Goal within(Truth mask) const { return {ones & mask, zeros & mask}; }
        [[nodiscard]] bool mixed() const { return ones != 0 && zeros != 0; }
        [[nodiscard]] bool met_by(Truth value) const { return ((ones & ~value) | (zeros & value)) == 0; }
        [[nodiscard]] bool split_by(Truth value) const { return !mixed() || met_by(value) || met_by(~value); }
    };

    // Not the standard distributions, whose results differ between libraries.
    std::size_t below(std::size_t limit) { return static_cast<std::size_t>(random_() % limit); }

    void shuffle_pool() {
        for (std::size_t i = pool_.size(); i > 1; --i) {
            std::swap(pool_[i - 1], pool_[below(i)]);
        }
    }

    // The gate on these operands that meets the goal, with its free cells filled at random.
    Gate gate_for(const Circuit& circuit, Goal goal, std::size_t a, std::size_t b, std::size_t c) {
        Gate gate{{a, b, arity_ == 2 ? b : c}, 0};
        const auto& values = circuit.values;
        for (unsigned index = 0; index < 8; ++index) {
            const Goal part = goal.within(cell(index, values[a], values[b], values[gate.operands[2]]));
            const bool one = part.ones != 0 || (part.zeros == 0 && below(2) == 0);
            gate.function |= (one ? 1U : 0U) << index;
        }
        return gate;
    }

    // The parts of the goal that `a` and `b` leave undecided.
    static std::size_t mixed_cells(Goal goal, Truth a, Truth b, std::array<Goal, 4>& cells) {
        std::size_t count = 0;
        for (const Truth mask : {a & b, a & ~b, ~a & b, ~a & ~b}) {
            cells[count] = goal.within(mask);
            count += cells[count].mixed() ? 1U : 0U;
        }
        return count;
    }

    std::optional<Gate> one_gate(const Circuit& circuit, Goal goal) {
        shuffle_pool();
        pool_values_.clear();
        for (const std::size_t signal : pool_) {
            pool_values_.push_back(circuit.values[signal]);
        }
        std::array<Goal, 4> cells{};
        for (std::size_t i = 0; i < pool_.size(); ++i) {
            for (std::size_t j = arity_ == 2 ? i : i + 1; j < (arity_ == 2 ? i + 1 : pool_.size()); ++j) {
                const std::size_t count = mixed_cells(goal, pool_values_[i], pool_values_[j], cells);
                const Truth first_care = count == 0 ? 0 : cells[0].ones | cells[0].zeros;
                for (std::size_t k = j + 1; k < pool_.size(); ++k) {
                    const Truth value = pool_values_[k];
                    const Truth wrong = (value ^ cells[0].ones) & first_care;
                    if ((wrong == 0 || wrong == first_care) &&
                        std::all_of(cells.data(), cells.data() + count, [&](Goal g) { return g.split_by(value); })) {
                        return gate_for(circuit, goal, pool_[i], pool_[k], pool_[j]);
                    }
                }
            }
        }
        return std::nullopt;
    }

    // What a third operand must tell apart, given two. Each undecided cell may go either way round.
    Goal left_to_decide(const Circuit& circuit, Goal goal, std::size_t a, std::size_t c) {
        std::array<Goal, 4> cells{};
        const std::size_t count = mixed_cells(goal, circuit.values[a], circuit.values[c], cells);
        Goal rest{0, 0};
        for (std::size_t i = 0; i < count; ++i) {
            const bool flip = below(2) == 0;
            rest.ones |= flip ? cells[i].zeros : cells[i].ones;
            rest.zeros |= flip ? cells[i].ones : cells[i].zeros;
        }
        return rest;
    }

    // Fixes all operands of the outer gate but one, and looks for an inner gate to be that one.
    std::optional<Gate> two_gates(Circuit& circuit, Goal goal, const Gate& old) {
        const auto pick = [&] {
            const std::size_t near = old.operands[below(arity_)];
            const std::size_t choice = below(4);
            if (choice == 0) {
                return pool_[below(pool_.size())];
            }
            return choice == 1 && near >= input_count ? circuit.gates[near].operands[below(arity_)] : near;
        };
        const std::size_t a = pick();
        const std::size_t c = arity_ == 2 ? a : pick();
        const auto inner = one_gate(circuit, left_to_decide(circuit, goal, a, c));
        if (!inner) {
            return std::nullopt;
        }
        const std::size_t b = circuit.add(*inner);
        return gate_for(circuit, goal, a, b, c);
    }

    // What the outputs need of `signal`. Leaves in the pool every signal that doesn't depend on it.
    Goal goal_of(const Circuit& circuit, std::size_t signal) {
        flipped_ = circuit.values;
        flipped_[signal] = ~flipped_[signal];
        depends_.assign(circuit.gates.size(), 0);
        depends_[signal] = 1;
        pool_.clear();
        for (std::size_t i = 0; i < circuit.gates.size(); ++i) {
            const auto& [a, b, c] = circuit.gates[i].operands;
            if (i > signal && (depends_[a] | depends_[b] | depends_[c]) != 0) {
                depends_[i] = 1;
                flipped_[i] = evaluate(circuit.gates[i], flipped_);
            } else if (i != signal) {
                pool_.push_back(i);
            }
        }
        Truth care = 0;
        for (const std::size_t output : circuit.outputs) {
            care |= flipped_[output] ^ circuit.values[output];
        }
        return Goal{circuit.values[signal], ~circuit.values[signal]}.within(care);
    }

    bool rebuild_a_gate(Circuit& circuit) {
        const std::size_t signal = input_count + below(circuit.gate_count());
        const Goal goal = goal_of(circuit, signal);
        if (const auto twin = reuse(circuit, goal)) {
            // A goal that a constant would meet is split by any signal, but not met by it.
            const Truth value = circuit.values[*twin];
            circuit.redirect(signal, *twin, !goal.met_by(value));
            return goal.met_by(value) || goal.met_by(~value);
        }
        if (below(regrow_period) == 0) {
            return regrow(circuit, signal, goal);
        }
        const Gate old = circuit.gates[signal];
        const auto gate = below(3) == 0 ? one_gate(circuit, goal) : two_gates(circuit, goal, old);
        if (gate) {
            circuit.gates[signal] = *gate;
        }
        return gate.has_value();
    }

    // Cuts out the gates that serve `signal` alone and builds it afresh, with at most one more.
    bool regrow(Circuit& circuit, std::size_t signal, Goal goal) {
        const std::vector<bool> shared = circuit.needed_without(signal);
        const std::size_t freed = std::erase_if(pool_, [&](std::size_t other) { return !shared[other]; }) + 1;
        const auto fresh = build(circuit, goal, freed + 1);
        if (fresh) {
            circuit.redirect(signal, *fresh, !goal.met_by(circuit.values[*fresh]));
        }
        return fresh.has_value();
    }

    [[nodiscard]] std::optional<std::size_t> reuse(const Circuit& circuit, Goal goal) const {
        const auto found = std::ranges::find_if(pool_, [&](std::size_t s) { return goal.split_by(circuit.values[s]); });
        return found == pool_.end() ? std::nullopt : std::optional(*found);
    }

    std::size_t grow(Circuit& circuit, const Gate& gate) {
        pool_.push_back(circuit.add(gate));
        return pool_.back();
    }

    // A signal that meets the goal or its complement, from the smallest of a few random splits.
    // NOLINTNEXTLINE(misc-no-recursion): the budget shrinks at each level
    std::optional<std::size_t> build(Circuit& circuit, Goal goal, std::size_t budget) {
        if (const auto signal = reuse(circuit, goal); signal || budget == 0) {
            return signal;
        }
        if (const auto gate = one_gate(circuit, goal)) {
            return grow(circuit, *gate);
        }
        const std::size_t start = circuit.gates.size();
        std::vector<Gate> best;
        for (unsigned attempt = 0; attempt < splits_tried && budget >= 2; ++attempt) {
            if (split(circuit, goal, budget)) {
                best.assign(circuit.gates.begin() + static_cast<std::ptrdiff_t>(start), circuit.gates.end());
                budget = best.size() - 1;
            }
            circuit.gates.resize(start);
            circuit.values.resize(start);
            std::erase_if(pool_, [&](std::size_t signal) { return signal >= start; });
        }
        for (const Gate& gate : best) {
            grow(circuit, gate);
        }
        return best.empty() ? std::nullopt : std::optional(circuit.gates.size() - 1);
    }

    // Builds the goal where a selector holds, then what is left to decide, and joins the two.
    // NOLINTNEXTLINE(misc-no-recursion): as build
    bool split(Circuit& circuit, Goal goal, std::size_t budget) {
        const std::size_t end = circuit.gates.size() + budget - 1;
        const std::size_t selector = pick_selector(circuit, goal);
        const Truth half = below(2) == 0 ? circuit.values[selector] : ~circuit.values[selector];
        const Truth care = goal.ones | goal.zeros;
        if ((care & half) == 0 || (care & ~half) == 0) {
            return false;
        }
        const bool decided = !goal.within(half).mixed() || !goal.within(~half).mixed();
        const auto first = decided && arity_ == 2 ? selector : build(circuit, goal.within(half), budget - 1);
        if (!first) {
            return false;
        }
        const std::size_t other = arity_ == 2 ? *first : selector;
        Goal rest = left_to_decide(circuit, goal, *first, other);
        if (arity_ == 2 && !decided) {
            const Truth wrong = goal.ones ^ circuit.values[*first];
            rest = Goal{wrong, ~wrong}.within(care);
        }
        const auto second = build(circuit, rest, end - circuit.gates.size());
        if (second) {
            grow(circuit, gate_for(circuit, goal, *first, *second, other));
        }
        return second.has_value();
    }

    // With two-input gates, best a signal that settles a large part of the goal alone; else an input.
    std::size_t pick_selector(const Circuit& circuit, Goal goal) {
        std::size_t best = below(input_count);
        int most = arity_ == 2 ? std::popcount(goal.ones | goal.zeros) / 4 : 64;
        for (const std::size_t signal : pool_) {
            for (const Goal part : {goal.within(circuit.values[signal]), goal.within(~circuit.values[signal])}) {
                if (const int size = std::popcount(part.ones | part.zeros); !part.mixed() && size > most) {
                    most = size;
                    best = signal;
                }
            }
        }
        return best;
    }

    Circuit first_circuit(const std::array<Truth, 4>& targets) {
        Circuit circuit;
        pool_ = {0, 1, 2, 3, 4, 5};
        const std::size_t start = below(4);
        for (std::size_t i = start; i < start + 4;) {
            if (const auto output = build(circuit, {targets[i % 4], ~targets[i % 4]}, arity_ == 2 ? 30 : 14)) {
                circuit.outputs[i++ % 4] = *output;
            }
        }
        Circuit tidy;
        circuit.tidy_into(tidy);
        return tidy;
    }

    static constexpr std::uint64_t epoch = 10000;
    static constexpr std::size_t regrow_period = 50;
    static constexpr unsigned splits_tried = 3;

    unsigned arity_;
    std::mt19937_64 random_;
    Circuit best_;
    Circuit changed_;
    Circuit next_;
    std::vector<std::size_t> pool_;
    std::vector<Truth> pool_values_;
    std::vector<Truth> flipped_;
    std::vector<std::uint8_t> depends_;
};

} // namespace circuit_search
