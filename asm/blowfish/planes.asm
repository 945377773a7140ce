; Blowfish on 128 blocks; see word_planes.inc.
;
; The context (core/ciphers/blowfish/contexts.hpp) has the boxes, then P, which is reversed to decrypt.

%include "word_planes.inc"

%assign ROUNDS      16
%assign P           TABLES + 16 * TABLE_SIZE

%define last_key    r11

; With the next round's subkey.
%macro finish_round 0
    vpternlogd f%[B], y%[B], [subkeys + 4 * B]{1to16}, 0x96
    cross_halves
%endmacro

%macro round 0
    from_box f, 0, x3
    from_box e, 1, x2
    add_word f, e
    from_box e, 2, x1
    xor_word f, e
    from_box e, 3, x0
    add_word f, e
    each_byte finish_round
%endmacro

; kernel NAME, FLIP
%macro kernel 2
    %assign FLIP %2
plane_function %1
    load_planes PLANES, SCRATCH
    lea     subkeys, [context + P]
    lea     last_key, [subkeys + ROUNDS * SUBKEY_SIZE]
    each_byte broadcast_byte, key, subkeys
    each_set each_byte, load_halves, x, y
    each_set xor_word, x, key
.round:
    add     subkeys, SUBKEY_SIZE
    each_set round
    cmp     subkeys, last_key
    jne     .round
    each_byte broadcast_byte, key, subkeys + SUBKEY_SIZE
    each_set xor_word, y, key
    each_set each_byte, store_halves, y, x
    store_planes PLANES, SCRATCH
end_plane_function
%endmacro

kernel blowfish_vbmi, 3
kernel blowfish_compat_vbmi, 0
