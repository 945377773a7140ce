; Bitsliced DES, Triple DES and DESX: 64, 128, 256 or 512 blocks at once.
;
; A batch is transposed into 64 slots, so that slot p holds bit p of every block. IP, E, P and FP then
; only say which slot to read, and the S-boxes are gate circuits (rounds/, written by emit/). Triple
; DES transposes once each way. core/ciphers/des/bitsliced.hpp explains the slots and the key masks,
; and has the same steps in C++.

%include "abi.inc"
%include "vector.inc"
%include "des/transpose.inc"

%define SLOTS       0
%define SPILLS      4096
%define WHITEN_IN   5120
%define WHITEN_OUT  5128
%define STAGES      5136
%define MASKS       5184
%define ROUND_MASKS 48 * 4
%define STAGE_MASKS 32 * 4

%define masks        rax
%define at           r10
%define read_half    rbx
%define written_half rbp
%define stages_left  r12d
%define rounds_left  r13d
%define place        r13            ; at + offset, outside the rounds

%define read(slot)          [read_half + slot * WIDTH]
%define written(slot)       [written_half + slot * WIDTH]
%define spill(index)        [context + SPILLS + index * WIDTH]

%macro load_mask 2
    %if WIDTH == 8
        pshufw  %1, [masks + 8 * (%2 / 2)], 0x44 + 0xaa * (%2 & 1)
    %elif WIDTH == 16
        pshufd  %1, [masks + 16 * (%2 / 4)], 0x55 * (%2 & 3)
    %else
        vpbroadcastd %1, [masks + 4 * %2]
    %endif
%endmacro

%macro from_slot 2
    move    %1, [context + offset + SLOTS + %2 * WIDTH]
%endmacro

; The output is R16 then L16, so the halves change places here.
%macro from_other_half 2
    move    %1, [context + offset + SLOTS + (%2 ^ 1) * WIDTH]
%endmacro

%macro to_slot 2
    move    [context + offset + SLOTS + %2 * WIDTH], %1
%endmacro

%macro from_input 2
    move    %1, [input + place + %2 * WIDTH]
%endmacro

%macro to_output 2
    move    [output + place + %2 * WIDTH], %1
%endmacro

%macro whiten 2
    logic   pxor, %1, %1, spare
%endmacro

%macro xor_from_pointer 2
    %if WIDTH == 16
        move    spare, [POINTER + place + %2 * WIDTH]
        pxor    %1, spare
    %else
        logic   pxor, %1, %1, [POINTER + place + %2 * WIDTH]
    %endif
%endmacro

; mix_in WHITENING, POINTER
%macro mix_in 2
    broadcast64 spare, [context + %1]
    for_group whiten
    test    %2, %2
    jz      %%done
    %xdefine POINTER %2
    for_group xor_from_pointer
%%done:
%endmacro

%macro load_input 0
    lea     place, [at + offset]
    for_group from_input
    mix_in  WHITEN_IN, before
%endmacro

%macro store_output 0
    lea     place, [at + offset]
    mix_in  WHITEN_OUT, after
    for_group to_output
%endmacro

%macro transpose_in 0
    %if WIDTH == 8
        pass    load_input, {for_group to_slot}, 32, 4
        pass    {for_group from_slot}, {for_group to_slot}, 16, 2
        pass    {for_group from_slot}, {for_group to_slot}, 8, 1
    %else
        pass    load_input, {for_group to_slot}, 32, 4, 2
        pass    {for_group from_slot}, {for_group to_slot}, 16, 8, 1
    %endif
%endmacro

%macro transpose_out 0
    %if WIDTH == 8
        pass    {for_group from_other_half}, {for_group to_slot}, 8, 1
        pass    {for_group from_slot}, {for_group to_slot}, 16, 2
        pass    {for_group from_slot}, store_output, 32, 4
    %else
        pass    {for_group from_other_half}, {for_group to_slot}, 16, 8, 1
        pass    {for_group from_slot}, store_output, 32, 4, 2
    %endif
%endmacro

; A stage starts by reading the half that the last one ended by reading, under another subkey.
%macro change_stage 0
    xchg    read_half, written_half
    %assign %%i 0
    %rep 32
        load_mask m0, %%i
        logic   pxor, m0, m0, read(2 * %%i)
        move    read(2 * %%i), m0
        %assign %%i %%i + 1
    %endrep
    sub     masks, -STAGE_MASKS
%endmacro

%macro kernel 1
    use_vectors %1
function des_bitsliced_%1
    save    rbx, rbp, r12, r13
    xor     at, at
.batch:
    transpose_in
    lea     masks, [context + MASKS]
    lea     written_half, [context + SLOTS]
    lea     read_half, [context + SLOTS + WIDTH]
    mov     stages_left, [context + STAGES]
.stage:
    mov     rounds_left, 16
    align 32
.round:
    %1_round
    xchg    read_half, written_half
    add     masks, ROUND_MASKS
    dec     rounds_left
    jnz     .round
    dec     stages_left
    jz      .output
    change_stage
    jmp     .stage
.output:
    transpose_out
    add     at, 64 * WIDTH
    dec     count
    jnz     .batch
    restore rbx, rbp, r12, r13
end_vector_function
%endmacro

%include "des/rounds/mmx.inc"
%include "des/rounds/sse2.inc"
%include "des/rounds/avx2.inc"
%include "des/rounds/avx512.inc"

kernel mmx
kernel sse2
kernel avx2

%define every_lane_mask(i) [masks + 4 * i]{1to16}
kernel avx512

; Half the lanes in less time, where narrower vectors have more ports. It serves a batch that isn't full.
%define every_lane_mask(i) [masks + 4 * i]{1to8}
%define avx512vl_round avx512_round
kernel avx512vl
