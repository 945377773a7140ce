; What Blowfish, CAST5, Twofish and SEED share on AVX-512 with VBMI: 32-bit words in byte planes (byte_planes.inc).
;
; A word is four registers, such as f0 to f3 with the least significant first, and holds one word of 64 blocks. In
; that form a table of 256 bytes is four permutations, with no address that depends on the data. The price is that an
; addition must carry from plane to plane. The permutations have one port to themselves, so carries are found with
; operations that the other port can do. A batch is two sets of 64 blocks, so that one's look-ups hide the other's
; carries.
;
; A context (core/ciphers/common/word_planes.hpp) starts with room for the planes. Each byte of a subkey is a dword.

%include "abi.inc"
%include "vector.inc"
%include "byte_planes.inc"

use_vectors avx512

%define PLANES      context
%define SCRATCH     context + 2 * PLANES_SIZE
%assign TABLES      3 * PLANES_SIZE
%assign TABLE_SIZE  256
%assign SUBKEY_SIZE 16

%define plane(p)    [PLANES + (p) * WIDTH]
%define subkeys     rax
%define index       m28
%define spare       m29
%define minus_one   m30
%define carry       k4

; name_word NAME, FIRST_REGISTER
%macro name_word 2
    %assign %%b 0
    %rep 4
        %assign %%register %2 + %%b
        %xdefine %1%[%%b] m%[%%register]
        %assign %%b %%b + 1
    %endrep
%endmacro

name_word f, 16                 ; the round function
name_word e, 20                 ; an entry of a table
name_word key, 24

; each_byte MACRO, ARGUMENTS...: with B at 0 to 3.
%macro each_byte 1-2+
    %assign B 0
    %rep 4
        %1      %2
        %assign B B + 1
    %endrep
%endmacro

; broadcast_byte WORD, ADDRESS
%macro broadcast_byte 2
    vpbroadcastd %1%[B], [%2 + 4 * B]
%endmacro

; Marks the lanes whose index lies in the second and fourth, the last two, and the last quarter of a table.
%macro use_index 1
    move    index, %1
    vpsllw  spare, index, 1
    vpmovb2m k1, spare
    vpmovb2m k2, index
    kandq   k3, k1, k2
%endmacro

; look_up result, TABLE
%macro look_up 2
    vpermb  %1, index, [context + TABLES + (%2) * TABLE_SIZE]
    vpermb  %1{k1}, index, [context + TABLES + (%2) * TABLE_SIZE + WIDTH]
    vpermb  %1{k2}, index, [context + TABLES + (%2) * TABLE_SIZE + 2 * WIDTH]
    vpermb  %1{k3}, index, [context + TABLES + (%2) * TABLE_SIZE + 3 * WIDTH]
%endmacro

; carry_byte OPERATION, ITS_OPPOSITE, TRUTH_TABLE, WORD, OTHER: the top bits of the operands and the result give the carry.
%macro carry_byte 5
    %if B < 3
        move    spare, %4%[B]
    %endif
    vp%{1}b %4%[B], %4%[B], %5%[B]
    %if B > 0
        vp%{2}b %4%[B]{carry}, %4%[B], minus_one
    %endif
    %if B < 3
        vpternlogd spare, %4%[B], %5%[B], %3
        vpmovb2m carry, spare
    %endif
%endmacro

%macro xor_byte 2
    vpxord  %1%[B], %1%[B], %2%[B]
%endmacro

; These three change their first word.
%macro add_word 2
    each_byte carry_byte, add, sub, 0xb2, %1, %2
%endmacro

%macro sub_word 2
    each_byte carry_byte, sub, add, 0x8e, %1, %2
%endmacro

%macro xor_word 2
    each_byte xor_byte, %1, %2
%endmacro

; multiply_byte RESULT, WORD, MATRIX
%macro multiply_byte 3
    vgf2p8affineqb %1%[B], %2%[B], [%3]{1to8}, 0
%endmacro

; rotate_bits WORD, ADDRESS: left by 0 to 7. Each byte rotates, then takes the bits that wrapped from the byte below.
; At the address are GFNI's matrix for that, and a mask of those bits.
%macro rotate_bits 2
    each_byte multiply_byte, %1, %1, %2
    move    spare, %{1}3
    vpternlogq %{1}3, %{1}2, [%2 + 8]{1to8}, 0xd8
    vpternlogq %{1}2, %{1}1, [%2 + 8]{1to8}, 0xd8
    vpternlogq %{1}1, %{1}0, [%2 + 8]{1to8}, 0xd8
    vpternlogq %{1}0, spare, [%2 + 8]{1to8}, 0xd8
%endmacro

; each_set MACRO, ARGUMENTS...: a set has the words x and y to itself.
%macro each_set 1-2+
    %assign SET 0
    %rep 2
        name_word x, 8 * SET
        name_word y, 8 * SET + 4
        %1      %2
        %assign SET SET + 1
    %endrep
%endmacro

; The planes of the first and second half of a 64-bit block. FLIP is 3 for big-endian words, and otherwise 0.
%define half(n) plane(8 * SET + 4 * n + (B ^ FLIP))

%macro load_halves 2
    move    %1%[B], half(0)
    move    %2%[B], half(1)
%endmacro

%macro store_halves 2
    move    half(0), %1%[B]
    move    half(1), %2%[B]
%endmacro

; x is the half that a round reads, and f the one that it has made.
%macro cross_halves 0
    move    y%[B], x%[B]
    move    x%[B], f%[B]
%endmacro

; from_box WORD, BOX, index: a box of 256 words is four tables.
%macro from_box 3
    use_index %3
    look_up %{1}0, 4 * %2
    look_up %{1}1, 4 * %2 + 1
    look_up %{1}2, 4 * %2 + 2
    look_up %{1}3, 4 * %2 + 3
%endmacro

; Blocks of 128 bits take sixteen planes for each set.
%macro load_wide_sets 0
    load_planes PLANES, SCRATCH
    add     at, PLANES_SIZE
    load_planes PLANES + PLANES_SIZE, SCRATCH
    sub     at, PLANES_SIZE
%endmacro

%macro store_wide_sets 0
    store_planes PLANES, SCRATCH
    store_planes PLANES + PLANES_SIZE, SCRATCH
%endmacro

; plane_function NAME: the code for one batch follows, then end_plane_function.
%macro plane_function 1
function %1
    vpternlogd minus_one, minus_one, minus_one, 0xff
    xor     at, at
.batch:
%endmacro

%macro end_plane_function 0
    dec     count
    jnz     .batch
end_vector_function
%endmacro
