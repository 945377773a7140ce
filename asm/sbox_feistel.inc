; What Blowfish and CAST5 share on AVX-512: a Feistel network on 64-bit blocks, whose round function
; sends each byte of a half through its own S-box of 256 dwords.
;
; A set is 32 blocks. x0 and x1 hold the half that a round reads, y0 and y1 the half that it changes,
; and f0 and f1 the round function. The shuffles that sort the halves mix up the lanes; the store
; undoes it. Two sets run side by side and share each load of a table.
;
; The look-ups are permutations, not gathers. vpermi2w picks 32 words from a table of 64, and an
; S-box is stored as eight such tables: the low words of its four quarters, then their high words
; (core/ciphers/common/split_s_boxes.hpp). Each quarter is applied under a mask of the lanes that want it.
; The other lanes keep their index until their turn comes.
;
; A context starts with the four S-boxes.

%include "vector.inc"

use_vectors avx512

%assign BOX_SIZE    1024
%assign BOXES_SIZE  4 * BOX_SIZE
%assign SET_SIZE    4 * WIDTH

%define at r10

; Each set has its own of these, named inside `each_set`.
%define x0          of_set(m0, m11)
%define x1          of_set(m1, m12)
%define y0          of_set(m2, m13)
%define y1          of_set(m3, m14)
%define f0          of_set(m4, m15)
%define f1          of_set(m5, m16)
%define upper       of_set(m6, m17)
%define lower       of_set(m7, m18)
%define low_words   of_set(m8, m19)
%define high_words  of_set(m9, m20)
%define top_bits    of_set(m10, m21)
%define wanted      of_set(k1, k2)

%define table0      m22
%define table1      m23
%define spare       m24
%define byte_order  m25
%define word_mask   m26
%define quarter0    m27
%define quarter1    m28
%define quarter2    m29
%define quarter3    m30

section .rodata align=16
big_endian:     db 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12
little_endian:  db 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
word_constants: dw 0, 64, 128, 192, 0xffff, 0

; each_set MACRO, ARGUMENTS...: the arguments can't be a set's own registers.
%macro each_set 1-2+
    %define of_set(first, second) first
    %1      %2
    %define of_set(first, second) second
    %1      %2
%endmacro

; load_constants BYTE_ORDER
%macro load_constants 1
    broadcast128 byte_order, [%1]
    vpbroadcastw quarter0, [word_constants]
    vpbroadcastw quarter1, [word_constants + 2]
    vpbroadcastw quarter2, [word_constants + 4]
    vpbroadcastw quarter3, [word_constants + 6]
    vpbroadcastd word_mask, [word_constants + 8]
%endmacro

%define place(vector) at + of_set(0, SET_SIZE) + vector * WIDTH

; load_blocks FIRST, SECOND: x or y, for each half of a block.
%macro load_blocks 2
    move    f0, [input + place(0)]
    move    f1, [input + place(1)]
    move    upper, [input + place(2)]
    move    lower, [input + place(3)]
    xor_unless_null before, place(0), spare, f0, f1, upper, lower
    reorder_bytes f0, f1, upper, lower
    vshufps %{1}0, f0, f1, 0x88
    vshufps %{2}0, f0, f1, 0xdd
    vshufps %{1}1, upper, lower, 0x88
    vshufps %{2}1, upper, lower, 0xdd
%endmacro

%macro store_blocks 2
    vpunpckldq f0, %{1}0, %{2}0
    vpunpckhdq f1, %{1}0, %{2}0
    vpunpckldq upper, %{1}1, %{2}1
    vpunpckhdq lower, %{1}1, %{2}1
    reorder_bytes f0, f1, upper, lower
    xor_unless_null after, place(0), spare, f0, f1, upper, lower
    move    [output + place(0)], f0
    move    [output + place(1)], f1
    move    [output + place(2)], upper
    move    [output + place(3)], lower
%endmacro

%macro reorder_bytes 1-*
    %rep %0
        vpshufb %1, %1, byte_order
        %rotate 1
    %endrep
%endmacro

; Packs the upper and the lower words of the S-boxes' input, in the order that unpacking undoes.
%macro split_input 2
    vpsrld      upper, %1, 16
    vpsrld      spare, %2, 16
    vpackusdw   upper, upper, spare
    vpandd      lower, %1, word_mask
    vpandd      spare, %2, word_mask
    vpackusdw   lower, lower, spare
%endmacro

; Box 0 takes the most significant byte. A permutation reads only the low six bits of an index.
%macro take_index 1
    %if %1 < 2
        %xdefine %%words upper
    %else
        %xdefine %%words lower
    %endif
    %if %1 %% 2 == 0
        vpsrlw  low_words, %%words, 8
    %else
        move    low_words, %%words
    %endif
    move    high_words, low_words
    vpandd  top_bits, low_words, quarter3
%endmacro

%macro choose_lanes 1
    vpcmpeqw wanted, top_bits, %1
%endmacro

%macro pick_low_words 0
    vpermi2w low_words{wanted}, table0, table1
%endmacro

%macro pick_high_words 0
    vpermi2w high_words{wanted}, table0, table1
%endmacro

%macro load_table 1
    move    table0, [context + %1]
    move    table1, [context + %1 + WIDTH]
%endmacro

; f = f OPERATION the entries just picked, or just those entries for `set`.
%macro combine 1
    %ifidn %1, set
        vpunpcklwd  f0, low_words, high_words
        vpunpckhwd  f1, low_words, high_words
    %else
        vpunpcklwd  spare, low_words, high_words
        vp%{1}d     f0, f0, spare
        vpunpckhwd  spare, low_words, high_words
        vp%{1}d     f1, f1, spare
    %endif
%endmacro

; look_up BOX, OPERATION
%macro look_up 2
    each_set take_index, %1
    %assign %%q 0
    %rep 4
        each_set choose_lanes, quarter%[%%q]
        load_table %1 * BOX_SIZE + %%q * 2 * WIDTH
        each_set pick_low_words
        load_table %1 * BOX_SIZE + BOX_SIZE / 2 + %%q * 2 * WIDTH
        each_set pick_high_words
        %assign %%q %%q + 1
    %endrep
    each_set combine, %2
%endmacro

%macro cross_halves 0
    vpxord  f0, f0, y0
    vpxord  f1, f1, y1
    move    y0, x0
    move    y1, x1
    move    x0, f0
    move    x1, f1
%endmacro

; The rest of a round after `split_input`. The operations (add, sub or xor) join the four entries.
%macro finish_round 3
    look_up 0, set
    look_up 1, %1
    look_up 2, %2
    look_up 3, %3
    each_set cross_halves
%endmacro
