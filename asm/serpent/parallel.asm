; Serpent on AVX-512, 64 blocks at a time. A set is four registers, x0 to x3, which each hold one word of 16 blocks.
; Serpent is bitsliced by design, so an S-box is a circuit on those four (circuits.inc). Constant-time.
;
; The context (core/ciphers/serpent/reference.hpp) is the 33 subkeys.

%include "abi.inc"
%include "vector.inc"

use_vectors avx512

%assign SETS        4
%assign SUBKEY_SIZE 16

%define at          r10
%define subkeys     rax
%define last_key    r11
%define spare       m31

; The gates' results, which the sets share.
%assign i 0
%rep 8
    %assign register 4 * SETS + i
    %xdefine t%[i] m%[register]
    %assign i i + 1
%endrep

; gate result, TRUTH_TABLE, a, b, c
%macro gate 5
    move    %1, %3
    vpternlogd %1, %4, %5, %2
%endmacro

; Names an S-box's results y0 to y3.
%macro outputs 4
    %xdefine y0 %1
    %xdefine y1 %2
    %xdefine y2 %3
    %xdefine y3 %4
%endmacro

%include "serpent/circuits.inc"

%macro each_set 1+
    %assign SET 0
    %rep SETS
        %assign %%word 0
        %rep 4
            %assign %%register 4 * SET + %%word
            %xdefine x%[%%word] m%[%%register]
            %assign %%word %%word + 1
        %endrep
        %1
        %assign SET SET + 1
    %endrep
%endmacro

; Within each 128 bits, between four blocks and four words. It is its own inverse.
%macro transpose 0
    vpunpckldq  t0, x0, x1
    vpunpckhdq  t1, x0, x1
    vpunpckldq  t2, x2, x3
    vpunpckhdq  t3, x2, x3
    vpunpcklqdq x0, t0, t2
    vpunpckhqdq x1, t0, t2
    vpunpcklqdq x2, t1, t3
    vpunpckhqdq x3, t1, t3
%endmacro

%define place(n) at + (4 * SET + n) * WIDTH

%macro load 0
    move    x0, [input + place(0)]
    move    x1, [input + place(1)]
    move    x2, [input + place(2)]
    move    x3, [input + place(3)]
    xor_unless_null before, place(0), spare, x0, x1, x2, x3
    transpose
%endmacro

%macro store 0
    transpose
    xor_unless_null after, place(0), spare, x0, x1, x2, x3
    move    [output + place(0)], x0
    move    [output + place(1)], x1
    move    [output + place(2)], x2
    move    [output + place(3)], x3
%endmacro

; mix_key x|y, SUBKEY: into x.
%macro mix_key 2
    vpxord  x0, %{1}0, [subkeys + %2 * SUBKEY_SIZE]{1to16}
    vpxord  x1, %{1}1, [subkeys + %2 * SUBKEY_SIZE + 4]{1to16}
    vpxord  x2, %{1}2, [subkeys + %2 * SUBKEY_SIZE + 8]{1to16}
    vpxord  x3, %{1}3, [subkeys + %2 * SUBKEY_SIZE + 12]{1to16}
%endmacro

%macro xor_both 3
    vpternlogd %1, %2, %3, 0x96
%endmacro

%macro round 1
    mix_key x, %1
    s_box_%1
    vprold  x0, y0, 13
    vprold  x2, y2, 3
    vpslld  spare, x0, 3
    xor_both y1, x0, x2
    xor_both y3, x2, spare
    vprold  x1, y1, 1
    vprold  x3, y3, 7
    vpslld  spare, x1, 7
    xor_both x0, x1, x3
    xor_both x2, x3, spare
    vprold  x0, x0, 5
    vprold  x2, x2, 22
%endmacro

%macro last_round 0
    mix_key x, 7
    s_box_7
    mix_key y, 8
%endmacro

%macro undo_last_round 0
    mix_key x, 8
    inverse_7
    mix_key y, 7
%endmacro

%macro undo_round 1
    vprord  x2, x2, 22
    vprord  x0, x0, 5
    vpslld  spare, x1, 7
    xor_both x2, x3, spare
    xor_both x0, x1, x3
    vprord  x3, x3, 7
    vprord  x1, x1, 1
    vpslld  spare, x0, 3
    xor_both x3, x2, spare
    xor_both x1, x0, x2
    vprord  x2, x2, 3
    vprord  x0, x0, 13
    inverse_%1
    mix_key y, %1
%endmacro

; each_round MACRO, ROUNDS...
%macro each_round 2-*
    %xdefine %%macro %1
    %rep %0 - 1
        each_set %%macro %2
        %rotate 1
    %endrep
%endmacro

%macro start 0
    lea     last_key, [context + 24 * SUBKEY_SIZE]
    xor     at, at
.batch:
    each_set load
%endmacro

%macro finish 0
    each_set store
    add     at, 4 * SETS * WIDTH
    dec     count
    jnz     .batch
end_vector_function
%endmacro

function serpent_enc_avx512
    start
    mov     subkeys, context
.eight_rounds:
    each_round round, 0, 1, 2, 3, 4, 5, 6
    cmp     subkeys, last_key
    je      .output
    each_set round 7
    add     subkeys, 8 * SUBKEY_SIZE
    jmp     .eight_rounds
.output:
    each_set last_round
    finish

function serpent_dec_avx512
    start
    mov     subkeys, last_key
    each_set undo_last_round
.eight_rounds:
    each_round undo_round, 6, 5, 4, 3, 2, 1, 0
    cmp     subkeys, context
    je      .output
    sub     subkeys, 8 * SUBKEY_SIZE
    each_set undo_round 7
    jmp     .eight_rounds
.output:
    finish
