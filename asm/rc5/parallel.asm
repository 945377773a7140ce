; RC5-32 and RC5-64 on AVX2 and AVX-512.
;
; A set is two registers: word A of each block in one, word B in the other. The shuffles that sort
; the words stay within 128 bits, which mixes up the lanes; the store undoes it. A half round is a
; chain of dependent operations, so four to eight sets run side by side. AVX-512 rotates each lane by its
; own amount. AVX2 makes that from two shifts, where a shift by the whole width gives zero.
;
; The context (core/ciphers/rc5/subkeys.hpp) is the number of rounds, then the table S.

%include "abi.inc"
%include "vector.inc"

%define ROUNDS  0
%define TABLE   8

%define at      r10
%define subkey  rax
%define last    r11

%define amount     m14
%define low_bits   [low_bits_ %+ BYTES]
%define word_bits  m15

section .rodata align=32
low_bits_4:  times 8 dd 31
low_bits_8:  times 4 dq 63
word_bits_4: dd 32, 32
word_bits_8: dq 64

; each_set MACRO: passes it A and B of every set. `each_set_crossed` passes B and A.
%macro each_set 1-2 0
    %assign %%i 0
    %rep SETS
        %assign %%first 2 * %%i + %2
        %assign %%second %%first ^ 1
        %1      m%[%%first], m%[%%second]
        %assign %%i %%i + 1
    %endrep
%endmacro

%macro each_set_crossed 1
    each_set %1, 1
%endmacro

; xor_from POINTER
%macro xor_from 1
    test    %1, %1
    jz      %%done
    %assign %%i 0
    %rep 2 * SETS
        logic   pxor, m%[%%i], m%[%%i], [%1 + at + %%i * WIDTH]
        %assign %%i %%i + 1
    %endrep
%%done:
%endmacro

%macro sort_words 2
    %if BYTES == 4
        vshufps spare, %1, %2, 0xdd
        vshufps %1, %1, %2, 0x88
        move    %2, spare
    %else
        interleave qdq, %1, %2, spare
    %endif
%endmacro

%macro unsort_words 2
    %if BYTES == 4
        interleave dq, %1, %2, spare
    %else
        interleave qdq, %1, %2, spare
    %endif
%endmacro

; shift_both TOWARDS, AWAY, x, by: leaves the two parts of a rotation in `spare` and x. They have no
; bit in common, so they join by + or XOR, and the earlier one takes the round's next operand first.
%macro shift_both 4
    vpand           amount, %4, low_bits
    vps%1lv%[UNIT]  spare, %3, amount
    vpsub%[UNIT]    amount, word_bits, amount
    vps%2lv%[UNIT]  %3, %3, amount
%endmacro

%macro add_key 2
    vpadd%[UNIT] %1, %1, key
%endmacro

%macro subtract_key 2
    vpsub%[UNIT] %1, %1, key
%endmacro

%macro half_round 2
    logic   pxor, %1, %1, %2
    %if WIDTH == 64
        vprolv%[UNIT] %1, %1, %2
        add_key %1, %2
    %else
        shift_both l, r, %1, %2
        add_key spare, %2
        vpadd%[UNIT] %1, %1, spare
    %endif
%endmacro

%macro undo_half_round 2
    subtract_key %1, %2
    %if WIDTH == 64
        vprorv%[UNIT] %1, %1, %2
        vpxord  %1, %1, %2
    %else
        shift_both r, l, %1, %2
        vpxor   spare, spare, %2
        vpxor   %1, %1, spare
    %endif
%endmacro

%macro load_key 1
    vpbroadcast%[UNIT] key, [subkey + %1 * BYTES]
%endmacro

%macro encrypt_sets 0
    mov     subkey, context
    load_key 0
    each_set add_key
    load_key 1
    each_set_crossed add_key
    cmp     subkey, last
    je      .crypted
    align 32
.round:
    load_key 2
    each_set half_round
    load_key 3
    each_set_crossed half_round
    add     subkey, 2 * BYTES
    cmp     subkey, last
    jne     .round
.crypted:
%endmacro

%macro decrypt_sets 0
    mov     subkey, last
    cmp     subkey, context
    je      .first_keys
    align 32
.round:
    load_key 1
    each_set_crossed undo_half_round
    load_key 0
    each_set undo_half_round
    sub     subkey, 2 * BYTES
    cmp     subkey, context
    jne     .round
.first_keys:
    load_key 1
    each_set_crossed subtract_key
    load_key 0
    each_set subtract_key
%endmacro

; kernel BITS, UNIT, DIRECTION
%macro kernel 3
    %assign BYTES %1 / 8
    %xdefine UNIT %2
function rc5_%1_%3_%[ISA]_x%[SETS]
    imul    last, [context + ROUNDS], 2 * BYTES
    add     context, TABLE
    add     last, context
    %if WIDTH == 32
        vpbroadcastq word_bits, [word_bits_%[BYTES]]
    %endif
    xor     at, at
.batch:
    %assign i 0
    %rep 2 * SETS
        move    m%[i], [input + at + i * WIDTH]
        %assign i i + 1
    %endrep
    xor_from before
    each_set sort_words
    %3_sets
    each_set unsort_words
    xor_from after
    %assign i 0
    %rep 2 * SETS
        move    [output + at + i * WIDTH], m%[i]
        %assign i i + 1
    %endrep
    add     at, 2 * SETS * WIDTH
    dec     count
    jnz     .batch
end_vector_function
%endmacro

; kernels ISA, SETS
%macro kernels 2
    use_vectors %1
    %assign SETS %2
    %assign %%key 2 * SETS
    %assign %%spare 2 * SETS + 1
    %xdefine key m%[%%key]
    %xdefine spare m%[%%spare]
    kernel  32, d, encrypt
    kernel  32, d, decrypt
    kernel  64, q, encrypt
    kernel  64, q, decrypt
%endmacro

kernels avx2, 4
kernels avx2, 6
kernels avx512, 4
kernels avx512, 8
