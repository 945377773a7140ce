; CAST5 on AVX-512, 64 blocks at a time. sbox_feistel.inc has the layout and the look-ups.
;
; The context (core/ciphers/cast5/contexts.hpp) is the S-boxes, then the rounds in the order of use, so
; one function serves both directions. A round is Km, Kr and its type, 1 to 3. Type 0 ends the list.

%include "abi.inc"
%include "sbox_feistel.inc"

%define KM          0
%define KR          4
%define TYPE        8
%define ROUND_SIZE  12

%define round   rax
%define key     m31

; The RFC's I = (Km OPERATION D) <<< Kr.
%macro start_round 1
    vp%{1}d f0, key, x0
    vp%{1}d f1, key, x1
    vprolvd f0, f0, [round + KR]{1to16}
    vprolvd f1, f1, [round + KR]{1to16}
    split_input f0, f1
%endmacro

%macro whole_round 4
    each_set start_round, %1
    finish_round %2, %3, %4
    add     round, ROUND_SIZE
    jmp     .choose
%endmacro

function cast5_avx512
    load_constants big_endian
    xor     at, at
.batch:
    each_set load_blocks, y, x
    lea     round, [context + BOXES_SIZE]
.choose:
    vpbroadcastd key, [round + KM]
    cmp     dword [round + TYPE], 1
    jb      .crypted
    je      .type_1
    cmp     dword [round + TYPE], 2
    je      .type_2
    whole_round sub, add, xor, sub
.type_1:
    whole_round add, xor, sub, add
.type_2:
    whole_round xor, sub, add, xor
.crypted:
    each_set store_blocks, x, y
    add     at, 2 * SET_SIZE
    dec     count
    jnz     .batch
end_vector_function
