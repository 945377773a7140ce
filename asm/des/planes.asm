; DES, Triple DES and DESX on 64 blocks, for AVX-512 with VBMI and GFNI. A batch takes a fraction of the time of a
; bitsliced one, which serves when few chains are left. Constant-time.
;
; A half is kept expanded by E, in eight planes: plane i has a byte for each block, with the inputs of S-box i. So an
; S-box is one permutation of bytes. No two inputs of an S-box come from the same S-box, and none from itself, so the bit
; that goes from box s to box i is given place (s ^ i) - 1 in both planes. Then P and E together are three steps, each of
; which trades some places between planes whose numbers differ in one bit.
;
; IP transposes a block's 8 x 8 bits. Row m of the left half is then byte 6 - 2m, and of the right half the next byte.
; core/ciphers/des/planes.hpp has the context.

%include "abi.inc"
%include "vector.inc"

use_vectors avx512

%define STAGES      0
%define WHITEN_IN   8
%define WHITEN_OUT  16
%define WIRING      24
%define SUBKEYS     32
%assign SUBKEY_SIZE 32

%assign BOXES       0
%assign EXPAND      1024
%assign GATHER      EXPAND + 128

%define subkeys     rax
%define at          r10
%define wiring      r11
%define stages_left ebx
%define pairs_left  ebp

; The first registers of the two halves, and of the planes that go through the S-boxes.
%assign LEFT        0
%assign RIGHT       8
%assign WORK        16
%define places_1    m24
%define places_2    m25
%define places_4    m26
%define spare       m27
%define constant    m28

section .rodata align=16
pair_bytes:     db 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15
unpair_bytes:   db 0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15
rising_bits:    db 1, 2, 4, 8, 16, 32, 64, 128
falling_bits:   db 128, 64, 32, 16, 8, 4, 2, 1
traded_places:  dd 0x55555555, 0x66666666, 0x78787878

; each_plane MACRO, ARGUMENTS...: with I at 0 to 7, and x, left and right as its planes.
%macro each_plane 1-2+
    %assign I 0
    %rep 8
        %assign N WORK + I
        %xdefine x m%[N]
        %assign N LEFT + I
        %xdefine left m%[N]
        %assign N RIGHT + I
        %xdefine right m%[N]
        %1      %2
        %assign I I + 1
    %endrep
%endmacro

; in_pairs MACRO, DISTANCE: for each_plane. The partner of x is y.
%macro in_pairs 2
    %if (I & %2) == 0
        %assign N WORK + I + %2
        %xdefine y m%[N]
        %1      %2
    %endif
%endmacro

%macro riffle 1
    interleave wd, x, y, spare
%endmacro

; Within each 128 bits, 8 x 8 pairs of bytes. It is its own inverse.
%macro transpose 0
    each_plane in_pairs, riffle, 4
    each_plane in_pairs, riffle, 2
    each_plane in_pairs, riffle, 1
%endmacro

%macro trade 1
    move    spare, x
    vpternlogd x, y, places_%1, 0xd8
    vpternlogd y, spare, places_%1, 0xd8
%endmacro

%macro load 0
    vpxord  x, constant, [input + at + I * WIDTH]
%endmacro

%macro store 0
    vpxord  x, x, constant
    move    [output + at + I * WIDTH], x
%endmacro

%macro shuffle 0
    vpshufb x, x, constant
%endmacro

%macro transpose_bits 0
    vgf2p8affineqb x, constant, x, 0
%endmacro

; expand PLANE, 0 or 1: an S-box takes five bits of its own row, and one of the row before or after.
%macro expand 2
    %assign N WORK + 6 - 2 * (I / 2) + %2
    %xdefine own m%[N]
    %assign N WORK + 6 - 2 * ((I / 2 + 3 + 2 * (I & 1)) & 3) + %2
    %xdefine neighbour m%[N]
    vgf2p8affineqb %1, own, [wiring + EXPAND + 16 * I]{1to8}, 0
    vgf2p8affineqb spare, neighbour, [wiring + EXPAND + 16 * I + 8]{1to8}, 0
    vpxord  %1, %1, spare
%endmacro

; The rows go in the opposite order, as the transposition of bits wants them.
%macro gather 0
    %assign %%box I & ~1
    %assign N RIGHT - 8 * (I & 1) + %%box
    %xdefine even m%[N]
    %assign N RIGHT - 8 * (I & 1) + %%box + 1
    %xdefine odd m%[N]
    vgf2p8affineqb x, even, [wiring + GATHER + 8 * %%box]{1to8}, 0
    vgf2p8affineqb spare, odd, [wiring + GATHER + 8 * %%box + 8]{1to8}, 0
    vpxord  x, x, spare
%endmacro

%macro start_stage 0
    vpxord  x, right, [subkeys + 4 * I]{1to16}
%endmacro

%macro substitute 0
    move    spare, [wiring + BOXES + 2 * I * WIDTH]
    vpermi2b x, spare, [wiring + BOXES + (2 * I + 1) * WIDTH]
%endmacro

; change_half HALF: the next round's subkey goes in at once, and comes out of the half again off the critical path.
%macro change_half 1
    %assign N %1 + I
    %xdefine written m%[N]
    vpternlogd x, written, [subkeys + 4 * I]{1to16}, 0x96
    vpxord  written, x, [subkeys + 4 * I]{1to16}
%endmacro

; round WRITTEN_HALF
%macro round 1
    add     subkeys, SUBKEY_SIZE
    each_plane substitute
    each_plane in_pairs, trade, 1
    each_plane in_pairs, trade, 2
    each_plane in_pairs, trade, 4
    each_plane change_half, %1
%endmacro

%macro swap_halves 0
    move    spare, left
    move    left, right
    move    right, spare
%endmacro

%macro expand_both 0
    expand  left, 0
    expand  right, 1
%endmacro

function des_planes
    save    rbx, rbp
    mov     wiring, [context + WIRING]
    broadcast32 places_1, [traded_places]
    broadcast32 places_2, [traded_places + 4]
    broadcast32 places_4, [traded_places + 8]
    xor     at, at
.batch:
    broadcast64 constant, [context + WHITEN_IN]
    each_plane load
    xor_unless_null before, at, spare, m16, m17, m18, m19, m20, m21, m22, m23
    broadcast64 constant, [rising_bits]
    each_plane transpose_bits
    broadcast128 constant, [pair_bytes]
    each_plane shuffle
    transpose
    each_plane expand_both
    lea     subkeys, [context + SUBKEYS]
    mov     stages_left, [context + STAGES]
.stage:
    each_plane start_stage
    mov     pairs_left, 8
.two_rounds:
    round   LEFT
    round   RIGHT
    dec     pairs_left
    jnz     .two_rounds
    each_plane swap_halves
    dec     stages_left
    jnz     .stage
    each_plane gather
    transpose
    broadcast128 constant, [unpair_bytes]
    each_plane shuffle
    broadcast64 constant, [falling_bits]
    each_plane transpose_bits
    xor_unless_null after, at, spare, m16, m17, m18, m19, m20, m21, m22, m23
    broadcast64 constant, [context + WHITEN_OUT]
    each_plane store
    add     at, 8 * WIDTH
    dec     count
    jnz     .batch
    restore rbx, rbp
end_vector_function
