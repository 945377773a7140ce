; What Blowfish, CAST5 and Twofish share on AVX2: a Feistel network whose round function sends each byte of a word
; through its own box of 256 dwords. Not constant-time.
;
; Gathers are slower than scalar loads on most CPUs, and scalar code spends a third of its time outside the look-ups.
; So a round is two passes over 64 words in memory. A scalar pass does only the look-ups, from INDICES to RESULTS. A
; vector pass does all the rest, eight words at a time, and leaves the next round's indices.
;
; A context (core/ciphers/common/two_passes.hpp) starts with room for those. The including file says where the four
; boxes are, in BOXES, and which serves each byte, in box_for().

%include "abi.inc"
%include "vector.inc"

use_vectors avx2

%assign HALF_SIZE   256
%assign VECTORS     HALF_SIZE / WIDTH
%assign LEFT        0
%assign RIGHT       HALF_SIZE
%assign INDICES     2 * HALF_SIZE
%assign RESULTS     3 * HALF_SIZE
%assign ROOM_END    4 * HALF_SIZE
%assign BOX_SIZE    1024

; The look-ups need the registers that have a high byte, so two arguments move.
%define output      r12
%define count       r13
%define at          r10
%define subkeys     r11
%define cursor      rbp

%define byte_order  m15
%define vector(array) [context + array + V * WIDTH]

section .rodata align=16
big_endian:     db 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12
little_endian:  db 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

; for_vectors COUNT, MACRO, ARGUMENTS...: with V at 0 to COUNT - 1.
%macro for_vectors 2-3+
    %assign V 0
    %rep %1
        %2      %3
        %assign V V + 1
    %endrep
%endmacro

; look_up OPERATION, OPERATION, OPERATION: they join the entries for bytes 3, 2, 1 and 0.
%macro look_up 3
    mov     cursor, context
    align 32
%%sixteen:
    %assign %%word 0
    %rep 16
        mov     ebx, [cursor + INDICES + %%word]
        movzx   eax, byte [cursor + INDICES + %%word + 2]
        movzx   ecx, bl
        movzx   edx, bh
        shr     ebx, 24
        mov     ebx, [context + 4 * rbx + BOXES + box_for(3) * BOX_SIZE]
        %1      ebx, [context + 4 * rax + BOXES + box_for(2) * BOX_SIZE]
        %2      ebx, [context + 4 * rdx + BOXES + box_for(1) * BOX_SIZE]
        %3      ebx, [context + 4 * rcx + BOXES + box_for(0) * BOX_SIZE]
        mov     [cursor + RESULTS + %%word], ebx
        %assign %%word %%word + 4
    %endrep
    add     cursor, 64
    lea     rax, [context + HALF_SIZE]
    cmp     cursor, rax
    jne     %%sixteen
%endmacro

; load_pair x, y: the first and second words of eight 64-bit blocks. The lanes are mixed up; store_pair undoes it.
%macro load_pair 2
    move    m2, [input + at + 2 * V * WIDTH]
    move    m3, [input + at + (2 * V + 1) * WIDTH]
    xor_unless_null before, at + 2 * V * WIDTH, m4, m2, m3
    vpshufb m2, m2, byte_order
    vpshufb m3, m3, byte_order
    vshufps %1, m2, m3, 0x88
    vshufps %2, m2, m3, 0xdd
%endmacro

%macro store_pair 2
    vpunpckldq m2, %1, %2
    vpunpckhdq m3, %1, %2
    vpshufb m2, m2, byte_order
    vpshufb m3, m3, byte_order
    xor_unless_null after, at + 2 * V * WIDTH, m4, m2, m3
    move    [output + at + 2 * V * WIDTH], m2
    move    [output + at + (2 * V + 1) * WIDTH], m3
%endmacro

; rotate_left x, COUNT, spare
%macro rotate_left 3
    vpsrld  %3, %1, 32 - %2
    vpslld  %1, %1, %2
    vpor    %1, %1, %3
%endmacro

; two_pass_function NAME: the code for one batch follows, then end_two_pass_function.
%macro two_pass_function 1
function %1
    save    rbx, rbp, r12, r13, r14
    mov     output, rdx
    mov     count, rcx
    xor     at, at
.batch:
%endmacro

%macro end_two_pass_function 0
    add     at, 2 * HALF_SIZE
    dec     count
    jnz     .batch
    restore rbx, rbp, r12, r13, r14
end_vector_function
%endmacro
