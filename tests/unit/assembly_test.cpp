// Sanitizers can't see into NASM. Guard pages catch a stray access, and a trampoline a broken convention.
#if LANECRYPT_ASM

#include "base/secret.hpp"
#include "catch.hpp"
#include "kernel_walk.hpp"

#include <cpuid.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>

using namespace lanecrypt;
using namespace lanecrypt::test;

namespace {

// Registers that only XSAVE shows, by the number of their state component.
enum class Wide : std::uint8_t { ymm_upper_halves = 2, masks = 5, zmm_upper_halves = 6, zmm16_to_31 = 7 };

std::vector<Wide> wide_registers() {
    if (Cap{}.permits(Features::avx512)) {
        return {Wide::ymm_upper_halves, Wide::masks, Wide::zmm_upper_halves, Wide::zmm16_to_31};
    }
    return Cap{}.permits(Features::avx2) ? std::vector{Wide::ymm_upper_halves} : std::vector<Wide>{};
}

// The trampoline knows this layout.
struct alignas(64) Aftermath {
    std::array<std::uint64_t, 6> callee_saved;
    std::uint64_t flags;
    std::uint64_t components; // for XSAVE to add to what FXSAVE stores
    std::array<Byte, 4096> saved;

    [[nodiscard]] bool kept_registers() const {
        return callee_saved == std::array<std::uint64_t, 6>{0x5a01, 0x5a02, 0x5a03, 0x5a04, 0x5a05, 0x5a06};
    }
    [[nodiscard]] bool cleared_direction() const { return (flags & 0x400) == 0; }
    [[nodiscard]] bool released_mmx() const { return saved[4] == 0; }
    [[nodiscard]] bool cleared_xmm() const { return all_zero(160, 256); }
    // Intel and AMD put the components at different offsets.
    [[nodiscard]] bool cleared(Wide registers) const {
        std::array<unsigned, 4> leaf{};
        auto& [size, offset, ecx, edx] = leaf;
        __get_cpuid_count(0xd, static_cast<unsigned>(registers), &size, &offset, &ecx, &edx);
        return all_zero(offset, size);
    }
    [[nodiscard]] bool all_zero(std::size_t offset, std::size_t size) const {
        return std::ranges::all_of(std::span(saved).subspan(offset, size), [](Byte byte) { return byte == 0; });
    }
};

using Arguments = std::array<const void*, 6>;

} // namespace

// Marks the callee-saved registers, zeroes the vector and mask ones, calls the function, and records what it left.
extern "C" void trampoline(const void* function, const Arguments* arguments, Aftermath* aftermath);
extern "C" void ill_behaved();
extern "C" void leaves_ymm();
extern "C" void leaves_mask();
extern "C" void leaves_zmm();
extern "C" void leaves_high_zmm();
asm(R"(
    .text
    .intel_syntax noprefix
    .macro on_components instruction
    mov eax, [r11 + 56]
    test eax, eax
    jz 1f
    xor edx, edx
    \instruction [r11 + 64]
1:
    .endm
trampoline:
    .irp r, rbx, rbp, r12, r13, r14, r15, rdx
    push \r
    .endr
    .set mark, 0x5a01
    .irp r, rbx, rbp, r12, r13, r14, r15
    mov \r, OFFSET mark
    .set mark, mark + 1
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    pxor xmm\n, xmm\n
    .endr
    mov r11, rdx
    stmxcsr [r11 + 64 + 24]
    on_components xrstor
    mov rax, rdi
    mov r10, rsi
    .irp r, rdi, rsi, rdx, rcx, r8, r9
    mov \r, [r10]
    add r10, 8
    .endr
    call rax
    pop r11
    pushfq
    pop qword ptr [r11 + 48]
    cld
    fxsave [r11 + 64]
    on_components xsave
    emms
    .irp r, rbx, rbp, r12, r13, r14, r15
    mov [r11], \r
    add r11, 8
    .endr
    .irp r, r15, r14, r13, r12, rbp, rbx
    pop \r
    .endr
    ret
ill_behaved:
    inc r13
    pcmpeqw mm0, mm0
    pcmpeqw xmm9, xmm9
    std
    ret
leaves_ymm:
    vpcmpeqw ymm15, ymm15, ymm15
    pxor xmm15, xmm15
    ret
leaves_mask:
    kxnorq k7, k7, k7
    ret
leaves_zmm:
    vpternlogd zmm15, zmm15, zmm15, 0xff
    vinserti64x4 zmm15, zmm15, ymm0, 0
    ret
leaves_high_zmm:
    vpternlogd zmm31, zmm31, zmm31, 0xff
    ret
    .att_syntax
)");

namespace {

// Memory that touches an unreadable page at one end.
class Guarded {
public:
    Guarded(ByteView content, bool at_end)
        : page_(static_cast<std::size_t>(sysconf(_SC_PAGESIZE))), room_(round_up(content.size(), page_)),
          mapping_(
              static_cast<Byte*>(mmap(nullptr, room_ + (2 * page_), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
          data_(mapping_ + page_ + (at_end ? room_ - content.size() : 0)) {
        REQUIRE(mprotect(mapping_ + page_, room_, PROT_READ | PROT_WRITE) == 0);
        copy_bytes(content, data_);
    }
    Guarded(const Guarded&) = delete;
    Guarded& operator=(const Guarded&) = delete;
    ~Guarded() { munmap(mapping_, room_ + (2 * page_)); }

    [[nodiscard]] Byte* data() const { return data_; }

private:
    std::size_t page_;
    std::size_t room_;
    Byte* mapping_;
    Byte* data_;
};

template <typename Function>
Aftermath call(Function* function, const Arguments& arguments) {
    Aftermath aftermath{};
    for (const Wide registers : wide_registers()) {
        aftermath.components |= 1U << static_cast<unsigned>(registers);
    }
    trampoline(reinterpret_cast<const void*>(function), &arguments, &aftermath);
    return aftermath;
}

void check_convention(const Aftermath& aftermath, bool all_assembly) {
    CHECK(aftermath.kept_registers());
    CHECK(aftermath.cleared_direction());
    CHECK(aftermath.released_mmx());
    CHECK((aftermath.cleared_xmm() || !all_assembly));
    for (const Wide registers : wide_registers()) {
        CAPTURE(registers);
        CHECK((aftermath.cleared(registers) || !all_assembly));
    }
}

void run_guarded(const Cipher& cipher, const Kernel& kernel, Direction direction, std::size_t batches, bool at_end) {
    Random random(batches);
    const Bytes key = random.bytes(cipher.key_sizes.usual);
    const Key full_key{key, static_cast<unsigned>(cipher.rounds.usual)};
    const Bytes data = random.bytes(batches * kernel.batch_blocks() * cipher.block_size);
    const Guarded context(Bytes(round_up(kernel.schedule->size, 64)), at_end);
    const Guarded in(data, at_end);
    const Guarded zeros(Bytes(data.size()), at_end);
    const Guarded out(Bytes(data.size()), at_end);
    kernel.schedule->expand(context.data(), full_key, direction);
    Bytes wanted = data;
    cipher.reference(full_key, direction, wanted);

    const auto* const count = std::bit_cast<const void*>(batches);
    if (BatchFunction* const batch = direction == Direction::encrypt ? kernel.encrypt : kernel.decrypt) {
        check_convention(call(batch, {context.data(), in.data(), out.data(), count, zeros.data(), zeros.data()}),
                         kernel.chain == nullptr);
        CHECK(std::equal(wanted.begin(), wanted.end(), out.data()));
    }
    if (kernel.counter != nullptr && direction == Direction::encrypt) {
        const Guarded first(Bytes(cipher.block_size), at_end);
        check_convention(call(kernel.counter, {context.data(), in.data(), out.data(), count, first.data()}), true);
    }
    if (kernel.chain != nullptr && direction == Direction::encrypt) {
        const Guarded state(Bytes(cipher.block_size), at_end);
        check_convention(call(kernel.chain, {context.data(), in.data(), out.data(), count, state.data()}), true);
        CHECK(std::equal(out.data(), out.data() + cipher.block_size, wanted.begin()));
    }
}

} // namespace

TEST_CASE("the trampoline notices each breach of the convention", "[kernels]") {
    const Aftermath aftermath = call(ill_behaved, {});
    CHECK_FALSE(aftermath.kept_registers());
    CHECK_FALSE(aftermath.cleared_direction());
    CHECK_FALSE(aftermath.released_mmx());
    CHECK_FALSE(aftermath.cleared_xmm());
}

TEST_CASE("the trampoline notices data left in each kind of wide register, and in no other", "[kernels]") {
    const std::array leavers{leaves_ymm, leaves_mask, leaves_zmm, leaves_high_zmm};
    const std::vector<Wide> kinds = wide_registers();
    if (kinds.size() < leavers.size()) {
        WARN("skipped " << leavers.size() - kinds.size() << " kinds of register that this CPU lacks");
    }
    for (std::size_t left = 0; left < kinds.size(); ++left) {
        const Aftermath aftermath = call(leavers.at(left), {});
        CHECK(aftermath.cleared_xmm());
        for (const Wide registers : kinds) {
            CAPTURE(kinds[left], registers);
            CHECK(aftermath.cleared(registers) == (registers != kinds[left]));
        }
    }
}

TEST_CASE("assembly stays inside its buffers and keeps the calling convention", "[kernels]") {
    for_each_kernel([](const Cipher& cipher, const Kernel& kernel) {
        if (kernel.needs == Features::none) {
            return;
        }
        for (const Direction direction : {Direction::encrypt, Direction::decrypt}) {
            for (const bool at_end : {false, true}) {
                run_guarded(cipher, kernel, direction, 1, at_end);
                run_guarded(cipher, kernel, direction, 3, at_end);
            }
        }
    });
}

#endif
