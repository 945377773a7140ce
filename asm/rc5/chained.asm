; RC5-32 and RC5-64 in CBC encryption, one block at a time.
;
; The time is the latency of xor, rotate and add, so A and B stay in registers from block to block
; and the rounds are unrolled, with a way out after each. The context is as in parallel.asm.

%include "abi.inc"

%define ROUNDS  0
%define TABLE   8
%define UNROLL  16

%define blocks  r9
%define subkey  rbx
%define left    rbp

%macro half_round 3
    mov     ecx, %2d
    xor     %1%[SUFFIX], %2%[SUFFIX]
    rol     %1%[SUFFIX], cl
    add     %1%[SUFFIX], [subkey + (%3) * BYTES]
%endmacro

; kernel BITS, register suffix
%macro kernel 1-2
    %assign BYTES %1 / 8
    %xdefine SUFFIX %2
    %xdefine A r10%2
    %xdefine B r11%2
function rc5_%1_chain
    save    rbx, rbp
    mov     blocks, count
    mov     A, [state]
    mov     B, [state + BYTES]
.block:
    lea     subkey, [context + TABLE]
    mov     left, [context + ROUNDS]
    xor     A, [input]
    xor     B, [input + BYTES]
    add     A, [subkey]
    add     B, [subkey + BYTES]
    test    left, left
    jz      .store
.rounds:
    %assign i 1
    %rep UNROLL
        half_round r10, r11, 2 * i
        half_round r11, r10, 2 * i + 1
        sub     left, 1
        jz      .store
        %assign i i + 1
    %endrep
    add     subkey, 2 * UNROLL * BYTES
    jmp     .rounds
.store:
    mov     [output], A
    mov     [output + BYTES], B
    add     input, 2 * BYTES
    add     output, 2 * BYTES
    sub     blocks, 1
    jnz     .block
    mov     [state], A
    mov     [state + BYTES], B
    restore rbx, rbp
end_function
%endmacro

kernel 32, d
kernel 64
