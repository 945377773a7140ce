; IDEA in CBC, one block after another, with no branch on key or data.
;
; A multiplied subkey is stored as K = k (2^64 - 1) / 65537 (FractionMultiplier in
; core/ciphers/idea/portable.hpp). The top 16 bits of x K are then the product less 1, so a
; multiplication is imul, add and shr. The term that is added is made while imul runs: the missing 1,
; 65536 K if x is zero, and any word that the round would add next.

%include "abi.inc"

%define subkeys rax
%define x1      r9
%define x2      r10
%define x3      r11
%define x4      rbx
%define product rbp
%define term    r12
%define zero    r13
%define one     r14             ; 2^48
%define spare   r15
%define addend  rdi

; multiply x, SUBKEY, addend: x must be clean above bit 15, and stays so. The addend is in the top 16 bits.
%macro multiply 3
    mov     term, [subkeys + 8 * %2]
    shl     term, 16
    test    %1, %1
    cmovnz  term, zero
    imul    %1, [subkeys + 8 * %2]
    add     term, %3
    add     %1, term
    shr     %1, 48
%endmacro

; XORs a big-endian block into x1 to x4.
%macro mix_in 1
    mov     spare, %1
    bswap   spare
    %assign index 4
    %rep 4
        movzx   ebp, r15w
        xor     x%[index], product
        shr     spare, 16
        %assign index index - 1
    %endrep
%endmacro

function idea_chain
    save    rbx, rbp, r12, r13, r14, r15
    xor     zero, zero
    mov     one, 1 << 48
    xor     x1, x1
    xor     x2, x2
    xor     x3, x3
    xor     x4, x4
    mix_in  [state]
    mov     subkeys, context
    align 32
.block:
    mix_in  [input]
    %assign k 0
    %rep 8
        multiply x1, k, one
        multiply x4, (k + 3), one
        add     x2, [subkeys + 8 * (k + 1)]
        add     x3, [subkeys + 8 * (k + 2)]
        movzx   r11d, r11w
        mov     product, x3
        xor     product, x1
        mov     spare, x2
        xor     spare, x4
        lea     addend, [spare + 1]
        shl     addend, 48
        multiply product, (k + 4), addend   ; (b ^ d) + e
        neg     spare
        add     spare, product              ; e
        multiply product, (k + 5), one      ; f
        xor     x1, product
        add     spare, product
        movzx   r15d, r15w                  ; g
        xor     x4, spare
        xor     spare, x2
        xor     product, x3
        mov     x2, product
        mov     x3, spare
        %assign k k + 6
    %endrep
    multiply x1, 48, one
    multiply x4, 51, one
    add     x3, [subkeys + 8 * 49]
    add     x2, [subkeys + 8 * 50]
    movzx   ebp, r10w
    movzx   r10d, r11w
    mov     x3, product

    mov     spare, x1
    %assign index 2
    %rep 3
        shl     spare, 16
        or      spare, x%[index]
        %assign index index + 1
    %endrep
    bswap   spare
    mov     [output], spare
    add     input, 8
    add     output, 8
    dec     count
    jnz     .block
    mov     [state], spare
    xor     edi, edi
    restore rbx, rbp, r12, r13, r14, r15
end_function
