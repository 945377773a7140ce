// What a run does: a side that is read, a side that is written, a layout and a policy. Either side may be plaintext.
#pragma once

#include "operation/meters.hpp"
#include "operation/read_side.hpp"
#include "values/values.hpp"

namespace lanecrypt {

namespace setting {
inline constexpr Setting strict{"strict", "strictness"};
inline constexpr Setting remove_input{"remove-input", "leave to remove inputs"};
inline constexpr Setting in_place{"in-place", "leave to replace inputs"};
inline constexpr Setting dry_run{"dry-run", "a dry run"};
} // namespace setting

enum class Purpose : std::uint8_t {
    encrypt,
    decrypt,
    verify,
    convert,
    renew,   // the same kind of file, under a new secret and a new file key
    examine, // the caller reads the files, and opens them if it will
    compare, // the same, for two of each
};

struct Request {
    Purpose purpose;
    Settings settings{};
    Settings renewed{}; // of what convert and renew write
    Cap cap{};
    bool mixed = false; // the files may be of several formats
    Notes notes{};
};

enum class Content : std::uint8_t { plaintext, ciphertext, armored, values };

// A file that has been opened only to learn what it holds.
struct Opened {
    std::string_view format;
    Findings found;
    Fingerprint plaintext;
};

class Operation;

// One input on its way through an operation. A subclass says where its bytes come from and go.
class Task {
public:
    Task(const Operation& operation, const std::string& name, ThreadBudget& threads, const Notes& notes);
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    virtual ~Task() = default;

    virtual Source& source() = 0;
    // Not called until the input has been recognised.
    virtual Sink& open_output(Content content) = 0;

    void note(const Opened& input);

    Job job;
    Job renewing; // for the side that convert and renew write
    std::string output_name;

    // What came of it.
    std::string_view format;
    std::optional<std::uint64_t> bytes; // of plaintext
    std::exception_ptr damage;          // the output holds what could be salvaged
    std::optional<Fingerprint> written; // of values that are to be read back
};

// Serves any number of tasks at once.
class Operation {
public:
    // Why a walk passes over a file.
    static constexpr std::string_view not_encrypted = "no sign of encryption";
    static constexpr std::string_view looks_random = "no signature, but it looks random";
    static constexpr std::string_view holds_values = "encrypted values among other text";
    static constexpr std::string_view not_sealed = "not sealed";
    static constexpr std::string_view no_values = "no values";

    using NextTask = std::function<std::unique_ptr<Task>()>;
    using EndTask = std::function<void(std::unique_ptr<Task>, const std::exception_ptr& failure)>;

    // Finds every usage error that the settings show, and asks for no secret. Only convert and renew use `new_keys`.
    Operation(Request request, Keyring& keys, Keyring& new_keys);

    void run(Task& task) const;
    // For encrypt: the stage takes the plaintext.
    [[nodiscard]] std::unique_ptr<Stage> start(Task& task, Sink& output) const;
    // Whether many files gain by run_together(), which works on those that `next` gives in a kernel's lanes.
    [[nodiscard]] bool has_lanes() const { return static_cast<bool>(in_lanes_); }
    void run_together(std::size_t most_open, const NextTask& next, const EndTask& end) const;

    // Short messages with no text around them. `take` gets each one's result or trouble, in order, for the moment.
    void run_many(Task& task, std::size_t count, const std::function<ByteView()>& next,
                  const std::function<void(const Message&)>& take) const;

    // Names. Each works on a file's own name, without its folder.
    // Why a file that a walk found is passed over, or empty. `among_outputs`: the run writes into the same folders.
    [[nodiscard]] std::string_view screen(const std::string& name, const std::function<Source&()>& open,
                                          bool among_outputs) const;
    // By its name or a signature, or where the settings name a format, by looking like noise.
    [[nodiscard]] bool is_encrypted(const std::string& name, Source& file) const;
    // Empty if a plaintext's name can't be told.
    [[nodiscard]] std::optional<std::string> output_name_for(const std::string& name, bool elsewhere) const;
    void check_output_name(const std::string& name) const;

    // Reading back.
    // An error unless the output holds what the input does.
    void compare(Task& task, Source& input, Source& output) const;
    // Empty if that can't be told, as for a recipient with no identity.
    [[nodiscard]] std::optional<bool> opens_as_output(const Task& task, Source& file) const;
    // With `proven`, the caller has other evidence, and so nothing is doubted.
    [[nodiscard]] Opened open(const Job& like, const std::string& name, Source& file, bool proven) const;

    [[nodiscard]] Purpose purpose() const { return purpose_; }
    [[nodiscard]] const Policy& policy() const { return policy_; }
    [[nodiscard]] bool has_values() const { return static_cast<bool>(values_); }
    [[nodiscard]] bool writes() const {
        return purpose_ == Purpose::encrypt || purpose_ == Purpose::decrypt || renews();
    }
    // Whether each output takes its input's place.
    [[nodiscard]] bool replaces_inputs() const { return purpose_ == Purpose::renew || policy_.reading_back; }
    // A setting that rules out removing the inputs, or null.
    [[nodiscard]] const Setting* rival_of_removal() const;
    // Throws again, if asking for a secret has failed.
    void require_secrets() const;
    [[nodiscard]] bool lacks_secret() const { return keys_.failed() || new_keys_.failed(); }

private:
    friend class Task;
    class LaneTask;

    [[nodiscard]] bool renews() const { return purpose_ == Purpose::convert || purpose_ == Purpose::renew; }
    [[nodiscard]] const Settings& written_settings() const { return renews() ? renewed_ : settings_; }
    [[nodiscard]] Keyring& written_keys() const { return renews() ? new_keys_ : keys_; }
    void check_policy() const;
    void prepare_values();
    void prepare_writer();
    void prepare_reading_back();

    [[nodiscard]] std::string_view screen_to_open(const std::string& name, const std::function<Source&()>& open) const;
    [[nodiscard]] Encoding encoding_for(const Task& task) const;
    Sink& open_ciphertext(Task& task) const;
    void run_values(Task& task) const;
    void decrypt(Task& task, const std::function<Sink&(EncryptedInput&)>& output_for) const;
    void renew(Task& task) const;
    [[nodiscard]] ReadSide& reader_for(Source& file) const;
    [[nodiscard]] Fingerprint read_output(const Task& task, Source& output) const;
    void compare_values(Task& task, Source& input, Source& output) const;

    Purpose purpose_;
    Settings settings_;
    Settings renewed_;
    Keyring& keys_;
    Keyring& new_keys_;
    Cap cap_;
    Policy policy_;

    std::unique_ptr<ReadSide> reader_;
    std::optional<Encryption> writer_;
    InLanes in_lanes_;
    values::Work values_;
    std::unique_ptr<ReadSide> own_reader_; // of what the writer writes, if the secrets allow; or of the other side
};

} // namespace lanecrypt
