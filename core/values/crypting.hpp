// Takes the values of one file to their formats, and their results and troubles back.
#pragma once

#include "values/sides.hpp"

namespace lanecrypt::values {

// A format's Many, whose first call may set it up and so is made alone.
class Step {
public:
    explicit Step(Many many) : many_(std::move(many)) {}

    std::size_t run(std::span<Message> messages, Arena& arena);
    // Unless it gives up, which leaves the rest failed.
    void run_all(std::span<Message> messages, Arena& arena);
    [[nodiscard]] bool is_light() const { return many_.is_light; }
    [[nodiscard]] bool has_begun() const { return begun_; }

private:
    Many many_;
    std::mutex mutex_;
    std::atomic<bool> begun_ = false;
};

// One thread's memory, kept from batch to batch.
struct Workspace {
    Batch batch;
    std::vector<Message> messages;
    std::vector<Value*> owners; // of the messages
};

class Crypting {
public:
    Crypting(const Conversion& conversion, const Job& reading, const Job& writing);

    // Marks the values that are to be kept, and decodes the others.
    void prepare(Workspace& space, Tally& tally);
    // Takes as many as memory allows, and returns how many. Sets has_given_up() if the rest aren't worth trying.
    std::size_t open(std::span<Value> values, Workspace& space, Tally& tally);
    void seal(std::span<Value> values, Workspace& space, Tally& tally);

    [[nodiscard]] bool has_given_up() const { return gave_up_; }
    // Whether several threads may now work on batches, and gain by it.
    [[nodiscard]] bool suits_threads();
    // Of the values that were read, or else written. Null if there were none.
    [[nodiscard]] const Format* format() const { return format_; }
    [[nodiscard]] const Findings& written() const { return writing_.found; }

private:
    // What opens the new values, quietly.
    struct Checker {
        Checker(std::unique_ptr<ReadSide> reader, const Job& like, Policy policy);

        std::unique_ptr<ReadSide> side;
        Job job;
        Step step;
    };

    struct Sealer {
        Sealer(const Writing& how, const Job& job) : writing(how), step(how.encryption.many(job)) {}

        const Writing& writing;
        Step step;
        std::optional<Checker> checker;
    };

    void gather(std::span<Value> values, Workspace& space, ByteView Row::* iv, ByteView Row::* aad) const;
    void keep_done(Workspace& space);
    void follow_existing(Workspace& space);
    std::optional<Origin> origin_of_existing(const Settings& settings, Workspace& space) const;
    Sealer& sealer_for(const Origin* origin);
    void seal_alike(std::span<Value> values, Sealer& sealer, Workspace& space, Tally& tally);
    static void read_back(Checker& checker, Workspace& space);

    const Conversion& conversion_;
    Job writing_;
    Origin marked_{&format_in_marks()};
    std::optional<Step> opener_;
    std::optional<Checker> done_;
    std::optional<Origin> neighbours_; // of the plaintexts, once they have been looked at
    std::mutex mutex_;
    std::map<const Origin*, Sealer> sealers_;
    std::atomic<const Format*> format_;
    bool gave_up_ = false;
};

} // namespace lanecrypt::values
