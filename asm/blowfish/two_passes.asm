; Blowfish on AVX2, 64 blocks at a time; see two_passes.inc.
;
; The half that a round reads is its indices, so it lives only there. The other is in RIGHT. The context
; (core/ciphers/blowfish/contexts.hpp) has P, reversed to decrypt, and then the boxes.

%include "two_passes.inc"

%define box_for(byte) (3 - byte)
%assign ROUNDS      16
%assign P           ROOM_END
%assign BOXES       P + 4 * (ROUNDS + 2)

%define key         m14
%define last_key    m13
%define last        r14

%macro load 0
    load_pair m0, m1
    vpxor   m0, m0, key
    move    vector(INDICES), m0
    move    vector(RIGHT), m1
%endmacro

; The changed half, with the next subkey, is in m0, and the other in m1.
%macro finish_round 0
    vpxor   m0, key, vector(RIGHT)
    vpxor   m0, m0, vector(RESULTS)
    move    m1, vector(INDICES)
%endmacro

%macro cross 0
    finish_round
    move    vector(INDICES), m0
    move    vector(RIGHT), m1
%endmacro

%macro store 0
    finish_round
    vpxor   m1, m1, last_key
    store_pair m1, m0
%endmacro

; kernel NAME, BYTE_ORDER
%macro kernel 2
two_pass_function %1
    broadcast128 byte_order, [%2]
    lea     subkeys, [context + P]
    lea     last, [subkeys + 4 * ROUNDS]
    vpbroadcastd key, [subkeys]
    for_vectors VECTORS, load
.round:
    look_up add, xor, add
    add     subkeys, 4
    vpbroadcastd key, [subkeys]
    cmp     subkeys, last
    je      .output
    for_vectors VECTORS, cross
    jmp     .round
.output:
    vpbroadcastd last_key, [subkeys + 4]
    for_vectors VECTORS, store
end_two_pass_function
%endmacro

kernel blowfish_avx2, big_endian
kernel blowfish_compat_avx2, little_endian
