; Twofish on AVX2, 32 blocks at a time; see two_passes.inc.
;
; A half holds, for each eight blocks, a vector of their first words and one of their second. LEFT and RIGHT trade
; roles instead of places. The context (core/ciphers/twofish/contexts.hpp) has K after the boxes.

%include "two_passes.inc"

%define box_for(byte) byte
%assign BOXES       ROOM_END
%assign K           BOXES + 4 * BOX_SIZE
%assign SETS        VECTORS / 2

%define word_of(array, n) [context + array + (2 * V + n) * WIDTH]
%define key0        m8
%define key1        m9
%define key2        m10
%define key3        m11
%define by_a_byte   m15
%define rounds_left r14d

section .rodata align=16
left_by_8: db 3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14

; Within each 128 bits: from m0, m1, m2, m3 to m0, m2, m1, m3.
%macro transpose 0
    interleave dq, m0, m1, m4
    interleave dq, m2, m3, m4
    interleave qdq, m0, m2, m4
    interleave qdq, m1, m3, m4
%endmacro

%macro use_whitening 1
    vpbroadcastd key0, [context + K + 4 * %1]
    vpbroadcastd key1, [context + K + 4 * %1 + 4]
    vpbroadcastd key2, [context + K + 4 * %1 + 8]
    vpbroadcastd key3, [context + K + 4 * %1 + 12]
%endmacro

; keep HALF, first, second: as that half, and as the next indices.
%macro keep 3
    move    word_of(%1, 0), %2
    move    word_of(%1, 1), %3
    vpshufb %3, %3, by_a_byte
    move    word_of(INDICES, 0), %2
    move    word_of(INDICES, 1), %3
%endmacro

%define place(n) at + (4 * V + n) * WIDTH

%macro load 0
    move    m0, [input + place(0)]
    move    m1, [input + place(1)]
    move    m2, [input + place(2)]
    move    m3, [input + place(3)]
    xor_unless_null before, place(0), m4, m0, m1, m2, m3
    transpose
    vpxor   m0, m0, key0
    vpxor   m2, m2, key1
    vpxor   m1, m1, key2
    vpxor   m3, m3, key3
    keep    LEFT, m0, m2
    move    word_of(RIGHT, 0), m1
    move    word_of(RIGHT, 1), m3
%endmacro

%macro store 0
    vpxor   m0, key0, word_of(RIGHT, 0)
    vpxor   m1, key1, word_of(RIGHT, 1)
    vpxor   m2, key2, word_of(LEFT, 0)
    vpxor   m3, key3, word_of(LEFT, 1)
    transpose
    xor_unless_null after, place(0), m4, m0, m2, m1, m3
    move    [output + place(0)], m0
    move    [output + place(1)], m2
    move    [output + place(2)], m1
    move    [output + place(3)], m3
%endmacro

; change enc|dec, HALF
%macro change 2
    move    m1, word_of(RESULTS, 1)
    vpaddd  m0, m1, word_of(RESULTS, 0)
    vpaddd  m1, m1, key1
    vpaddd  m1, m1, m0
    vpaddd  m0, m0, key0
    %ifidn %1, enc
        vpxor   m0, m0, word_of(%2, 0)
        rotate_left m0, 31, m3
        move    m2, word_of(%2, 1)
        rotate_left m2, 1, m3
        vpxor   m1, m1, m2
    %else
        move    m2, word_of(%2, 0)
        rotate_left m2, 1, m3
        vpxor   m0, m0, m2
        vpxor   m1, m1, word_of(%2, 1)
        rotate_left m1, 31, m3
    %endif
    keep    %2, m0, m1
%endmacro

; round enc|dec, HALF, STEP
%macro round 3
    look_up xor, xor, xor
    vpbroadcastd key0, [subkeys]
    vpbroadcastd key1, [subkeys + 4]
    add     subkeys, %3
    for_vectors SETS, change, %1, %2
%endmacro

; kernel enc|dec, FIRST_WHITENING, FIRST_SUBKEY, STEP
%macro kernel 4
two_pass_function twofish_%1_avx2
    broadcast128 by_a_byte, [left_by_8]
    use_whitening %2
    for_vectors SETS, load
    lea     subkeys, [context + K + 4 * %3]
    mov     rounds_left, 16
.two_rounds:
    round   %1, RIGHT, %4
    round   %1, LEFT, %4
    sub     rounds_left, 2
    jnz     .two_rounds
    use_whitening (4 - %2)
    for_vectors SETS, store
end_two_pass_function
%endmacro

kernel enc, 0, 8, 8
kernel dec, 4, 38, -8
