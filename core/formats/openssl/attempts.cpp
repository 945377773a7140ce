#include "formats/openssl/attempts.hpp"

#include "keys/hash_lanes.hpp"

#include <algorithm>
#include <future>
#include <numeric>

namespace lanecrypt::openssl {
namespace {

std::size_t parts_of(const Demand& demand) {
    return round_up(demand.size, demand.kdf->digest->size) / demand.kdf->digest->size;
}

// Inputs that are derived together. They are just enough to fill the lanes, since the first often fits.
struct Slice {
    std::size_t first;
    std::size_t count;
    const Demand* demand;
    std::size_t room; // for inputs in the lanes
};

std::vector<Slice> slices_of(std::size_t inputs, std::span<const Demand> demands, bool first_alone, Cap cap) {
    std::vector<Slice> slices;
    for (const Demand& demand : demands) {
        const Kdf& kdf = *demand.kdf;
        const std::size_t width = kdf.count > 1 ? HashLanes(*kdf.digest, cap).width() : 1;
        const std::size_t step = kdf.family == Kdf::Family::pbkdf2 ? width / std::gcd(width, parts_of(demand)) : width;
        for (std::size_t first = 0; first < inputs; first += slices.back().count) {
            slices.push_back({first, first == 0 && first_alone ? 1 : std::min(step, inputs - first), &demand, step});
        }
    }
    std::ranges::sort(slices, {}, [](const Slice& slice) { return std::pair(slice.first, slice.demand); });
    return slices;
}

// Sequels, each with the index of its reading.
using Outcome = std::vector<std::pair<Sequel, std::size_t>>;

Outcome work_on(const Slice& slice, const Subject& subject, std::span<const Reading> readings, std::size_t worker,
                const Examine& examine) {
    const std::size_t salts = subject.salts.size();
    std::vector<Secret> passphrases;
    std::vector<KdfInput> inputs;
    for (std::size_t at = slice.first; at < slice.first + slice.count; ++at) {
        passphrases.push_back(subject.stated.as_taken(readings[at / salts].bytes.view()));
        inputs.push_back({passphrases.back().view(), subject.salts[at % salts]});
    }
    const auto [kdf, size] = *slice.demand;
    const bool has_spare_lanes = slice.first == 0 && slice.count == 1 && slice.room > 1;
    const Secret derived = has_spare_lanes
                               ? subject.foresight.derive(*kdf, inputs.front(), size, slice.room, subject.job)
                               : kdf->derive_many(inputs, size, 0, subject.job.cap);
    Outcome outcome;
    for (std::size_t i = 0; i < slice.count; ++i) {
        const std::size_t at = slice.first + i;
        Attempt attempt{kdf, &readings[at / salts], at % salts, Secret(derived.view().subspan(i * size, size))};
        if (Sequel sequel = examine(worker, std::make_shared<Attempt>(std::move(attempt)))) {
            outcome.emplace_back(std::move(sequel), at / salts);
        }
    }
    return outcome;
}

} // namespace

double Demand::cost(Cap cap) const {
    const std::size_t steps = parts_of(*this) * (kdf->family == Kdf::Family::pbkdf2 ? 2 : 1);
    return static_cast<double>(steps) * kdf->count * HashLanes(*kdf->digest, cap).step_cost();
}

std::optional<std::size_t> make_attempts(const Subject& subject, std::span<const Reading> readings,
                                         std::span<const Demand> demands, bool first_is_likely,
                                         const Examine& examine) {
    const std::vector<Slice> slices =
        slices_of(readings.size() * subject.salts.size(), demands, first_is_likely, subject.job.cap);
    std::vector<std::packaged_task<Outcome(std::size_t)>> tasks;
    std::vector<std::future<Outcome>> outcomes;
    for (const Slice& slice : slices) {
        tasks.emplace_back([&](std::size_t worker) { return work_on(slice, subject, readings, worker, examine); });
        outcomes.push_back(tasks.back().get_future());
    }
    std::atomic<std::size_t> next = 0;
    const auto work_on_one = [&](std::size_t worker) {
        const std::size_t index = next++;
        return index < tasks.size() && (tasks[index](worker), true);
    };
    const auto helper = [&](std::size_t worker) {
        return [&work_on_one, worker] {
            while (work_on_one(worker)) {
            }
        };
    };
    // With few attempts the first nearly always fits, and nothing should be waited for after it.
    const auto is_iterated = [](const Demand& demand) { return demand.kdf->count > 1; };
    const bool shared = readings.size() > 16 || (demands.size() > 1 && std::ranges::any_of(demands, is_iterated));
    Helpers helpers(subject.job.threads);
    for (std::size_t worker = 1;
         shared && worker < std::min(most_workers, tasks.size()) && helpers.start(helper(worker));) {
        ++worker;
    }
    const auto stop_helpers = [&](void* /*unused*/) { next = tasks.size(); };
    const std::unique_ptr<void, decltype(stop_helpers)> at_exit(&next, stop_helpers);
    for (std::future<Outcome>& outcome : outcomes) {
        while (outcome.wait_for(std::chrono::seconds(0)) != std::future_status::ready && work_on_one(0)) {
        }
        for (const auto& [sequel, reading] : outcome.get()) {
            if (sequel()) {
                return reading;
            }
        }
    }
    return std::nullopt;
}

void note_attempt(const Subject& subject, const Attempt& attempt) {
    subject.job.found.kdf = attempt.kdf->name();
    if (attempt.salt > 0) {
        subject.job.notes.tell("the passphrase fits with the salt filled or cut to 8 bytes, as openssl enc -S does");
    }
}

} // namespace lanecrypt::openssl
