; Twofish on 128 blocks; see word_planes.inc.
;
; A set is sixteen planes, which stay in memory, and whose halves trade roles instead of places. The tables are the
; four keyed S-boxes alone, and GFNI multiplies their results by the two factors of the MDS matrix. The context
; (core/ciphers/twofish/contexts.hpp) has those two matrices after the tables, then two rotations, then K.

%include "word_planes.inc"

%assign TIMES_5B    TABLES + 4 * TABLE_SIZE
%assign TIMES_EF    TIMES_5B + 8
%assign LEFT_1      TIMES_EF + 8
%assign LEFT_7      LEFT_1 + 16
%assign K           LEFT_7 + 16

%define rounds_left r11d
; Byte B of word w, after a rotation left by `turn` bytes.
%define word_of(w, turn) plane(16 * SET + 4 * (w) + ((B - turn) & 3))

name_word by_5b, 0
name_word by_ef, 4
name_word h, 8                  ; the second word of the round function

%macro substitute 2
    use_index word_of(%1, %2)
    look_up e%[B], B
    multiply_byte by_5b, e, context + TIMES_5B
    multiply_byte by_ef, e, context + TIMES_EF
%endmacro

%macro sum 5
    vpxord  %1, %2, %3
    vpternlogd %1, %4, %5, 0x96
%endmacro

; g RESULT, WORD, TURN
%macro g 3
    each_byte substitute, %2, %3
    sum     %{1}0, e0, by_ef1, by_5b2, by_5b3
    sum     %{1}1, by_5b0, by_ef1, by_ef2, e3
    sum     %{1}2, by_ef0, by_5b1, e2, by_ef3
    sum     %{1}3, by_ef0, e1, by_ef2, by_5b3
%endmacro

; load_byte NAME, WORD
%macro load_byte 2
    move    %1%[B], word_of(%2, 0)
%endmacro

; store_byte NAME, WORD, TURN: rotates right by whole bytes.
%macro store_byte 3
    move    word_of(%2, %3), %1%[B]
%endmacro

; xor_then_rotate F, WORD: right by 1, which is left by 7 and right by a byte.
%macro xor_then_rotate 2
    each_byte load_byte, e, %2
    xor_word e, %1
    rotate_bits e, context + LEFT_7
    each_byte store_byte, e, %2, 1
%endmacro

%macro rotate_then_xor 2
    each_byte load_byte, e, %2
    rotate_bits e, context + LEFT_1
    xor_word e, %1
    each_byte store_byte, e, %2, 0
%endmacro

; round enc|dec, FROM: from that word and the next, to the other two.
%macro round 2
    g       f, %2, 0
    g       h, %2 + 1, 1
    add_word f, h
    add_word h, f
    each_byte broadcast_byte, key, subkeys
    add_word f, key
    each_byte broadcast_byte, key, subkeys + SUBKEY_SIZE
    add_word h, key
    %ifidn %1, enc
        xor_then_rotate f, 2 - %2
        rotate_then_xor h, 3 - %2
    %else
        rotate_then_xor f, 2 - %2
        xor_then_rotate h, 3 - %2
    %endif
%endmacro

; whiten FIRST_SUBKEY, EXCHANGE: with 2, the halves also change places.
%macro whiten 2
    %assign %%p 0
    %rep 16
        move    m%[%%p], plane(16 * SET + (%%p ^ (4 * %2)))
        vpxord  m%[%%p], m%[%%p], [context + K + %1 * SUBKEY_SIZE + 4 * %%p]{1to16}
        %assign %%p %%p + 1
    %endrep
    %rep 16
        %assign %%p %%p - 1
        move    plane(16 * SET + %%p), m%[%%p]
    %endrep
%endmacro

; kernel enc|dec, FIRST_WHITENING, FIRST_SUBKEY, STEP
%macro kernel 4
plane_function twofish_%1_vbmi
    load_wide_sets
    each_set whiten, %2, 0
    lea     subkeys, [context + K + %3 * SUBKEY_SIZE]
    mov     rounds_left, 16
.two_rounds:
    each_set round, %1, 0
    add     subkeys, %4 * SUBKEY_SIZE
    each_set round, %1, 2
    add     subkeys, %4 * SUBKEY_SIZE
    sub     rounds_left, 2
    jnz     .two_rounds
    each_set whiten, (4 - %2), 2
    store_wide_sets
end_plane_function
%endmacro

kernel enc, 0, 8, 2
kernel dec, 4, 38, -2
