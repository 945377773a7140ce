; AES on the CPU's own instructions, with one, two or four blocks in each of m0 to m7. Eight registers keep two AES
; units busy through a latency of four cycles.
;
; The context (core/ciphers/aes/aes.cpp) is the round keys in the order of use, then the offset of the last. They
; are those of the equivalent inverse cipher for decryption, so both directions have one shape.

%include "abi.inc"
%include "vector.inc"

%define LAST_KEY    15 * 16

%define key         m8
%define spare       m9
%define counters    m10         ; with their bytes reversed, so that a dword addition counts
%define step        m11
%define reversal    m12

%define round       rax
%define at          r10
%define last_key    r11

section .rodata align=64
lane_numbers:   dq 0, 0, 1, 0, 2, 0, 3, 0, 4, 0
reversed:       db 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0

; each_set MACRO, ARGUMENTS...: `x` is the set's register, and `place` its offset in the data.
%macro each_set 1-2+
    %assign %%set 0
    %rep SETS
        %xdefine x m%[%%set]
        %xdefine place at + %%set * WIDTH
        %1      %2
        %assign %%set %%set + 1
    %endrep
%endmacro

%macro load 0
    move    x, [input + place]
%endmacro

%macro store 0
    move    [output + place], x
%endmacro

%macro xor_with 1
    %if WIDTH == 16
        move    spare, [%1 + place]
        pxor    x, spare
    %else
        logic   pxor, x, x, [%1 + place]
    %endif
%endmacro

%macro xor_all_unless_null 1
    test    %1, %1
    jz      %%done
    each_set xor_with, %1
%%done:
%endmacro

%macro add_key 0
    logic   pxor, x, x, key
%endmacro

%macro keyed 1
    op      %1, x, x, key
%endmacro

%macro next_counters 0
    op      pshufb, x, counters, reversal
    op      paddd, counters, counters, step
%endmacro

%macro start 0
    mov     last_key, [context + LAST_KEY]
    add     last_key, context
    xor     at, at
%endmacro

; middle_rounds enc|dec: they are odd in number. Leaves the last key in `key`.
%macro middle_rounds 1
    broadcast128 key, [context + 16]
    each_set keyed, aes%1
    lea     round, [context + 32]
%%pair:
    broadcast128 key, [round]
    each_set keyed, aes%1
    broadcast128 key, [round + 16]
    each_set keyed, aes%1
    add     round, 32
    cmp     round, last_key
    jne     %%pair
    broadcast128 key, [last_key]
%endmacro

%macro rounds 1
    middle_rounds %1
    each_set keyed, aes%{1}last
%endmacro

%macro store_and_repeat 0
    each_set store
    add     at, SETS * WIDTH
    dec     count
    jnz     .batch
%endmacro

%macro batch_function 1
function aes_%1_%[ISA]_x%[SETS]
    start
.batch:
    each_set load
    xor_all_unless_null before
    broadcast128 key, [context]
    each_set add_key
    rounds  %1
    xor_all_unless_null after
    store_and_repeat
end_vector_function
%endmacro

%macro counter_function 0
function aes_ctr_%[ISA]
    start
    broadcast128 reversal, [reversed]
    broadcast128 step, [lane_numbers + WIDTH]
    broadcast128 counters, [state]
    op      pshufb, counters, counters, reversal
    op      paddd, counters, counters, [lane_numbers]
.batch:
    each_set next_counters
    broadcast128 key, [context]
    each_set add_key
    rounds  enc
    each_set xor_with, input
    store_and_repeat
end_vector_function
%endmacro

%macro kernel 1
    use_vectors %1
    %assign SETS 8
    batch_function enc
    batch_function dec
    counter_function
%endmacro

kernel avx512
kernel avx2
kernel sse2

%assign SETS 1
batch_function enc
batch_function dec

; The next block and the first key join the last key, so that the chain passes through AES instructions alone.
%define ahead m1
%define result m2

function aes_chain
    start
    move    m0, [state]
    move    ahead, [input]
    pxor    ahead, [context]
    pxor    m0, ahead
.block:
    middle_rounds enc
    dec     count
    jz      .last
    move    ahead, [input + at + WIDTH]
    pxor    ahead, [context]
    pxor    key, ahead
    aesenclast m0, key
    op      pxor, result, m0, ahead
    move    [output + at], result
    add     at, WIDTH
    jmp     .block
.last:
    aesenclast m0, key
    move    [output + at], m0
    move    [state], m0
end_vector_function
