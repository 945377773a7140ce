; DES, Triple DES and DESX in CBC on AVX-512, one block after another, in constant time.
;
; Each qword lane of a half holds one S-box's six input bits. An S-box output bit is a 64-bit truth
; table, so rotating the table by the lane looks it up, with no address that depends on a secret.
; Four rotations give all 32 bits, six permutations carry them to the lanes that they feed, and
; one vpternlog merges each. core/ciphers/des/rotating.hpp works out that wiring.
;
; A half always has in it the subkey that it meets next, so keys cost no time. The chain value stays
; in this form, so no block waits for IP or FP.

%include "abi.inc"
%include "vector.inc"

use_vectors avx512

%define STAGES      0
%define WHITEN_IN   8
%define WHITEN_OUT  16
%define WIRING      24
%define KEY_CHANGES 64

; The wiring's vectors, in its order.
%define truth(i)        m %+ i
%define route(i)        m1 %+ i
%define fed_bit(i)      m2 %+ i
%define input_bytes(i)  [wiring + (16 + i) * WIDTH]
%define input_bits(i)   [wiring + (18 + i) * WIDTH]
%define bit_values      [wiring + 20 * WIDTH]
%define output_bytes    [wiring + 21 * WIDTH]
%define output_bits     [wiring + 22 * WIDTH]

%define left     m8
%define right    m9
%define next_left  m28
%define next_right m29
%define zero     m16
%define keys     r9
%define wiring   r10
%define stages   r11d

; spread_half half, INDEX: picks each lane's six bits from the block in m4, one to a byte, and adds them up.
%macro spread_half 2
    vpshufb m5, m4, input_bytes(%2)
    vptestmb k1, m5, input_bits(%2)
    vmovdqu8 m5{k1}{z}, bit_values
    vpsadbw %1, m5, zero
%endmacro

; bring_in left, right: IP of the block in rax.
%macro bring_in 2
    vpbroadcastq m4, rax
    spread_half %1, 0
    spread_half %2, 1
%endmacro

; A block is permuted while the rounds of the one before it run.
%macro fetch_next 0
    mov     rax, [input]
    xor     rax, [context + WHITEN_IN]
    xor     rax, [context + WHITEN_OUT]
    bring_in next_left, next_right
%endmacro

; Leaves FP of the halves in rax.
%macro take_out 0
    vpmovqb xmm4, left
    vpmovqb xmm5, right
    vpunpcklqdq xmm4, xmm4, xmm5
    vshufi64x2 m4, m4, m4, 0
    vpshufb m4, m4, output_bytes
    vptestmb k1, m4, output_bits
    kmovq   rax, k1
%endmacro

; feed written, looked_up, INDEX
%macro feed 3
    vpermq  m17, route(%3), %2
    vpternlogq %1, m17, fed_bit(%3), 0x78       ; a ^ (b & c)
%endmacro

; round read, written
%macro round 2
    vpxorq  %2, %2, [keys + ROUND * WIDTH]
    vprorvq m4, truth(0), %1
    vprorvq m5, truth(1), %1
    vprorvq m6, truth(2), %1
    vprorvq m7, truth(3), %1
    feed    %2, m4, 0
    feed    %2, m4, 1
    feed    %2, m5, 2
    feed    %2, m5, 3
    feed    %2, m6, 4
    feed    %2, m7, 5
    %assign ROUND ROUND + 1
%endmacro

function des_rotating_chain
    mov     wiring, [context + WIRING]
    %assign i 0
    %rep 6
        %if i < 4
            move    m%[i], [wiring + i * WIDTH]
        %endif
        move    m1%[i], [wiring + (4 + i) * WIDTH]
        move    m2%[i], [wiring + (10 + i) * WIDTH]
        %assign i i + 1
    %endrep
    vpxorq  zero, zero, zero
    mov     rax, [state]
    xor     rax, [context + WHITEN_OUT]
    bring_in left, right
    fetch_next
.block:
    vpxorq  left, left, next_left
    vpxorq  right, right, next_right
    cmp     count, 1
    je      .fetched
    add     input, 8
    fetch_next
.fetched:
    lea     keys, [context + KEY_CHANGES]
    mov     stages, [context + STAGES]
.stage:
    vpxorq  right, right, [keys]
    %assign ROUND 1
    %rep 8
        round   right, left
        round   left, right
    %endrep
    vpxorq  m4, left, [keys + 17 * WIDTH]
    move    left, right
    move    right, m4
    add     keys, 18 * WIDTH
    dec     stages
    jnz     .stage
    take_out
    xor     rax, [context + WHITEN_OUT]
    mov     [output], rax
    add     output, 8
    dec     count
    jnz     .block
    mov     [state], rax
end_vector_function
