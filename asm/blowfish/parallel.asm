; Blowfish on AVX-512, 64 blocks at a time. sbox_feistel.inc has the layout and the look-ups.
;
; The context (core/ciphers/blowfish/contexts.hpp) is the S-boxes, then P. To decrypt, P is reversed.

%include "abi.inc"
%include "sbox_feistel.inc"

%define P       BOXES_SIZE
%define ROUNDS  16

%define round   rax
%define key     m31

%macro start_round 0
    vpxord  x0, x0, key
    vpxord  x1, x1, key
    split_input x0, x1
%endmacro

; The last round has crossed the halves once too often, so y is the left one.
%macro whiten 0
    vpxord  x0, x0, [context + P + 4 * ROUNDS]{1to16}
    vpxord  x1, x1, [context + P + 4 * ROUNDS]{1to16}
    vpxord  y0, y0, [context + P + 4 * ROUNDS + 4]{1to16}
    vpxord  y1, y1, [context + P + 4 * ROUNDS + 4]{1to16}
%endmacro

; kernel NAME, BYTE_ORDER
%macro kernel 2
function %1
    load_constants %2
    xor     at, at
.batch:
    each_set load_blocks, x, y
    xor     round, round
    align 32
.round:
    vpbroadcastd key, [context + P + 4 * round]
    each_set start_round
    finish_round add, xor, add
    inc     round
    cmp     round, ROUNDS
    jne     .round
    each_set whiten
    each_set store_blocks, y, x
    add     at, 2 * SET_SIZE
    dec     count
    jnz     .batch
end_vector_function
%endmacro

kernel blowfish_avx512, big_endian
kernel blowfish_compat_avx512, little_endian
