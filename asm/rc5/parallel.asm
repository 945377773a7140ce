; RC5-32 and RC5-64 on AVX2 and AVX-512.
;
; A set is two registers: word A of each block in one, word B in the other. The shuffles that sort
; the words stay within 128 bits, which mixes up the lanes; the store undoes it. A half round is a
; chain of dependent operations, so four sets run side by side. AVX-512 rotates each lane by its
; own amount. AVX2 makes that from two shifts, where a shift by the whole width gives zero.
;
; The context (core/ciphers/rc5/subkeys.hpp) is the number of rounds, then the table S.

%include "abi.inc"
%include "vector.inc"

%define ROUNDS  0
%define TABLE   8
%define SETS    4

%define at      r10
%define subkey  rax
%define last    r11

%define key        m8
%define amount     m9
%define spare      m10
%define low_bits   m11
%define word_bits  m12

section .rodata align=8
bits_32: dd 31, 31, 32, 32
bits_64: dq 63, 64

; each_set MACRO: passes it A and B of every set. `each_set_crossed` passes B and A.
%macro each_set 1
    %1      m0, m1
    %1      m2, m3
    %1      m4, m5
    %1      m6, m7
%endmacro

%macro each_set_crossed 1
    %1      m1, m0
    %1      m3, m2
    %1      m5, m4
    %1      m7, m6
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

; rotate TOWARDS, AWAY, x, by: the directions are l and r.
%macro rotate 4
    %if WIDTH == 64
        vpro%1v%[UNIT]  %3, %3, %4
    %else
        vpand           amount, %4, low_bits
        vps%1lv%[UNIT]  spare, %3, amount
        vpsub%[UNIT]    amount, word_bits, amount
        vps%2lv%[UNIT]  %3, %3, amount
        vpor            %3, %3, spare
    %endif
%endmacro

%macro add_key 2
    vpadd%[UNIT] %1, %1, key
%endmacro

%macro subtract_key 2
    vpsub%[UNIT] %1, %1, key
%endmacro

%macro half_round 2
    logic   pxor, %1, %1, %2
    rotate  l, r, %1, %2
    add_key %1, %2
%endmacro

%macro undo_half_round 2
    subtract_key %1, %2
    rotate  r, l, %1, %2
    logic   pxor, %1, %1, %2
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
function rc5_%1_%3_%[ISA]
    imul    last, [context + ROUNDS], 2 * BYTES
    add     context, TABLE
    add     last, context
    %if WIDTH == 32
        vpbroadcastq low_bits, [bits_%1]
        vpbroadcastq word_bits, [bits_%1 + 8]
    %endif
    xor     at, at
.batch:
    %assign i 0
    %rep 2 * SETS
        move    m%[i], [input + at + i * WIDTH]
        %assign i i + 1
    %endrep
    xor_unless_null before, at, spare, m0, m1, m2, m3, m4, m5, m6, m7
    each_set sort_words
    %3_sets
    each_set unsort_words
    xor_unless_null after, at, spare, m0, m1, m2, m3, m4, m5, m6, m7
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

%macro kernels 1
    use_vectors %1
    kernel  32, d, encrypt
    kernel  32, d, decrypt
    kernel  64, q, encrypt
    kernel  64, q, decrypt
%endmacro

kernels avx2
kernels avx512
