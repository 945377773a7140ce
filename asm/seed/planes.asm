; SEED (RFC 4269) on 128 blocks; see word_planes.inc.
;
; A set is sixteen planes, which stay in memory, and whose halves trade roles instead of places. The context
; (core/ciphers/seed/seed.cpp) has S0 and S1, then the subkeys in the order of use, so one function serves both
; directions. A round is one long chain, so the two sets take each step in turn.

%include "word_planes.inc"

%assign K           TABLES + 2 * TABLE_SIZE

%define last_key    r11
%define word_of(w)  plane(16 * SET + 4 * (w) + 3 - B)
%define mask(n)     [masks + 4 * ((n) & 3)]{1to16}

section .rodata align=16
masks: dd 0xfcfcfcfc, 0xf3f3f3f3, 0xcfcfcfcf, 0x3f3f3f3f

%macro substitute 1
    use_index %1%[B]
    look_up e%[B], B & 1
%endmacro

%macro mix 1
    vpandd  %1%[B], e0, mask(B)
    vpternlogd %1%[B], e1, mask(B + 1), 0x78
    vpternlogd %1%[B], e2, mask(B + 2), 0x78
    vpternlogd %1%[B], e3, mask(B + 3), 0x78
%endmacro

%macro G 1
    each_byte substitute, %1
    each_byte mix, %1
%endmacro

%macro add_then_G 2
    add_word %1, %2
    G       %1
%endmacro

%macro start_round 1
    move    x%[B], word_of(%1)
    move    y%[B], word_of(%1 + 1)
    vpxord  x%[B], x%[B], [subkeys + 4 * B]{1to16}
    vpternlogd y%[B], x%[B], [subkeys + SUBKEY_SIZE + 4 * B]{1to16}, 0x96
%endmacro

%macro finish_round 1
    vpxord  x%[B], x%[B], word_of(%1)
    vpxord  y%[B], y%[B], word_of(%1 + 1)
    move    word_of(%1), x%[B]
    move    word_of(%1 + 1), y%[B]
%endmacro

; round FROM: from that word and the next, to the other two.
%macro round 1
    each_set each_byte, start_round, %1
    each_set G, y
    each_set add_then_G, x, y
    each_set add_then_G, y, x
    each_set add_word, x, y
    each_set each_byte, finish_round, 2 - %1
    add     subkeys, 2 * SUBKEY_SIZE
%endmacro

; The last round's result is still in x and y.
%macro exchange_halves 0
    move    e0, word_of(0)
    move    e1, word_of(1)
    move    word_of(0), x%[B]
    move    word_of(1), y%[B]
    move    word_of(2), e0
    move    word_of(3), e1
%endmacro

plane_function seed_vbmi
    load_wide_sets
    lea     subkeys, [context + K]
    lea     last_key, [subkeys + 32 * SUBKEY_SIZE]
.two_rounds:
    round   2
    round   0
    cmp     subkeys, last_key
    jne     .two_rounds
    each_set each_byte, exchange_halves
    store_wide_sets
end_plane_function
