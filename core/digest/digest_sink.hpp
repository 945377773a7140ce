// Hashes what is written to it.
#pragma once

#include "digest/digest.hpp"
#include "stream/io.hpp"

namespace lanecrypt {

class DigestSink final : public Sink {
public:
    explicit DigestSink(const DigestAlgorithm& algorithm) : size_(algorithm.size), digest_(algorithm.start()) {}

    void write(ByteView bytes) override { digest_->update(bytes); }

    Bytes finish() {
        Bytes hash(size_);
        digest_->finish(hash.data());
        return hash;
    }

private:
    std::size_t size_;
    std::unique_ptr<Digest> digest_;
};

} // namespace lanecrypt
