; DES, Triple DES and DESX in CBC, one block after another, on tables. Not constant-time.
;
; Each half is held spread by E, one S-box's input to a byte, and the tables give f spread too
; (core/ciphers/des/halves.hpp and table_kernel.hpp). So a round is eight look-ups and nothing else:
; the next subkey is XORed into the other half while they run. The chain value stays in this form, so
; no block waits for IP or FP, which are five SWAPMOVEs each.

%include "abi.inc"

%define STAGES      0
%define WHITEN_IN   8
%define WHITEN_OUT  16
%define SUBKEYS     24
%define TABLES      (SUBKEYS + 48 * 8)
%define next_left   [context + TABLES + 8]
%define next_right  [context + TABLES + 16]

; The halves need registers with a high byte.
%define left     rbx
%define right    rax
%define tables   rbp
%define subkeys  r9
%define stages   r15d
%define target   r14
%define blocks   r13

%define entry(byte, index) [tables + 512 * byte + 8 * index]

; swapmove a, b, SHIFT, MASK
%macro swapmove 4
    mov     r12d, %1
    shr     r12d, %3
    xor     r12d, %2
    and     r12d, %4
    xor     %2, r12d
    shl     r12d, %3
    xor     %1, r12d
%endmacro

; spread_into half, value as 32 bits, value as 64
%macro spread_into 3
    mov     r12d, %2
    rol     r12d, 1
    ror     %2, 3
    shl     %3, 32
    or      %3, r12
    and     %3, [six_bits]
    mov     %1, %3
%endmacro

; gather half, value as 32 bits, value as 64
%macro gather 3
    mov     r12, %1
    shr     r12, 32
    rol     r12d, 3
    mov     %3, %1
    ror     %2, 1
    or      %2, r12d
%endmacro

; bring_in left, right: IP of the block in rcx.
%macro bring_in 2
    mov     edx, ecx
    shr     rcx, 32
    swapmove ecx, edx, 4, 0x0f0f0f0f
    swapmove ecx, edx, 16, 0x0000ffff
    swapmove edx, ecx, 2, 0x33333333
    swapmove edx, ecx, 8, 0x00ff00ff
    swapmove ecx, edx, 1, 0x55555555
    spread_into %1, ecx, rcx
    spread_into %2, edx, rdx
%endmacro

; A block is permuted while the rounds of the one before it run.
%macro fetch_next 0
    mov     rcx, [input]
    bswap   rcx
    xor     rcx, [context + WHITEN_IN]
    xor     rcx, [context + WHITEN_OUT]
    bring_in next_left, next_right
%endmacro

; Leaves FP of the halves in rcx.
%macro take_out 0
    gather  left, ecx, rcx
    gather  right, edx, rdx
    swapmove ecx, edx, 1, 0x55555555
    swapmove edx, ecx, 8, 0x00ff00ff
    swapmove edx, ecx, 2, 0x33333333
    swapmove ecx, edx, 16, 0x0000ffff
    swapmove ecx, edx, 4, 0x0f0f0f0f
    shl     rcx, 32
    or      rcx, rdx
%endmacro

; round LETTER, written: reads the half in rLETTERx, which has this round's subkey in it and
; loses it here. Bytes 0, 1, 3 and 7 take one instruction to reach, so they are summed first.
%macro round 2
    %if ROUND < 15
        xor     %2, [subkeys + 8 * (ROUND + 1)]
    %endif
    mov     rdx, r%1x
    shr     rdx, 32
    movzx   r10d, %1l
    movzx   ecx, %1h
    mov     r11d, e%1x
    shr     r11d, 24
    mov     r12, r%1x
    shr     r12, 56
    xor     %2, entry(0, r10)
    mov     r11, entry(3, r11)
    xor     r11, entry(7, r12)
    xor     %2, entry(1, rcx)
    mov     r10d, e%1x
    shr     r10d, 16
    mov     r12, r%1x
    shr     r12, 48
    movzx   r10d, r10b
    movzx   r12d, r12b
    movzx   ecx, dh
    movzx   edx, dl
    mov     r10, entry(2, r10)
    mov     r12, entry(6, r12)
    xor     r10, entry(4, rdx)
    xor     r12, entry(5, rcx)
    xor     %2, r11
    xor     r10, r12
    xor     %2, r10
    xor     r%1x, [subkeys + 8 * ROUND]
    %assign ROUND ROUND + 1
%endmacro

section .rodata align=8
six_bits: dq 0x3f3f3f3f3f3f3f3f

function des_table_chain
    save    rbx, rbp, r12, r13, r14, r15
    mov     target, output
    mov     blocks, count
    mov     tables, [context + TABLES]
    mov     rcx, [state]
    bswap   rcx
    xor     rcx, [context + WHITEN_OUT]
    bring_in left, right
    fetch_next
.block:
    xor     left, next_left
    xor     right, next_right
    cmp     blocks, 1
    je      .fetched
    add     input, 8
    fetch_next
.fetched:
    lea     subkeys, [context + SUBKEYS]
    mov     stages, [context + STAGES]
.stage:
    xor     right, [subkeys]
    %assign ROUND 0
    %rep 8
        round   a, left
        round   b, right
    %endrep
    mov     rcx, left
    mov     left, right
    mov     right, rcx
    sub     subkeys, -16 * 8
    dec     stages
    jnz     .stage
    take_out
    xor     rcx, [context + WHITEN_OUT]
    bswap   rcx
    mov     [target], rcx
    add     target, 8
    dec     blocks
    jnz     .block
    mov     [state], rcx
    restore rbx, rbp, r12, r13, r14, r15
end_function
