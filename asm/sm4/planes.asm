; SM4 on 32 or 128 blocks. Word w is planes 4w to 4w + 3; see inversion.inc.
;
; Every byte of the state is kept under the linear part of the S-box's first map, so a round's input is ready for the
; AES instruction. The linear layer L works on bytes too: with u(b) = b ^ (b << 2) and v(b) = b ^ (b >> 6), let
; c[j] = v(b[j]) ^ u(b[j - 1]). Then byte j of L is the XOR of the other three c. So two maps of each AES result do
; the S-box's last map, L, and the next first map at once.
;
; The context (core/ciphers/sm4/planes.hpp) has the maps into and out of that form, those for u and v, and the round
; keys in the order of use, so one function serves both directions.

%include "inversion.inc"

%assign SUBKEYS     MAPS + 4 * MAP_SIZE
%assign SUBKEY_SIZE 16

%define u_first     m8
%define u_second    m9
%define v_first     m10
%define v_second    m11
%define spare       m12
%define high        m13
%define zero        m14
%define last_key    r11

; The newest word stays in x0 to x3. Its order changes with each round, as sum_others has it.
%macro name_word 1
    %assign %%b 0
    %rep 4
        %assign %%register %%b ^ (%1 & 1)
        %xdefine x%[%%b] m%[%%register]
        %assign %%b %%b + 1
    %endrep
%endmacro

; each_byte MACRO, WORD: with B at 0 to 3. Of m4 to m7, `own` goes with byte B and `previous` with byte B - 1.
%macro each_byte 2
    %assign B 0
    %rep 4
        %assign %%own 4 + B
        %assign %%previous 4 + (B + 3) %% 4
        %xdefine own m%[%%own]
        %xdefine previous m%[%%previous]
        %1      %2
        %assign B B + 1
    %endrep
%endmacro

%define byte_of(word) plane(4 * ((word) %% 4) + B)

%macro invert 1
    vpbroadcastd own, [subkeys + %1 * SUBKEY_SIZE + 4 * B]
    xor_into own, byte_of(%1 + 1)
    xor_both_into own, x%[B], byte_of(%1 + 2)
    vpshufb own, own, [shift_rows_back]
    aes_last enc, own, zero, spare
%endmacro

%macro apply_maps 1
    split   own, high
    map_split x%[B], spare, own, high, v_first, v_second
    map_split own, high, own, high, u_first, u_second
%endmacro

%macro join 1
    xor_into x%[B], previous
%endmacro

%macro replace 1
    xor_into x%[B], byte_of(%1)
    move    byte_of(%1), x%[B]
%endmacro

; round WORD: the one that it changes.
%macro round 1
    name_word %1
    each_byte invert, %1
    each_byte apply_maps, %1
    each_byte join, %1
    sum_others m0, m1, m2, m3, spare, high
    name_word (%1 + 1)
    each_byte replace, %1
%endmacro

%macro enter_word 1
    move    x%[B], byte_of(%1)
    map     x%[B], high, u_first, u_second
    move    byte_of(%1), x%[B]
%endmacro

; The words come out in reverse order.
%macro leave_words 1
    move    own, byte_of(%1)
    move    x%[B], byte_of(3 - %1)
    map     own, high, u_first, u_second
    map     x%[B], high, u_first, u_second
    move    byte_of(%1), x%[B]
    move    byte_of(3 - %1), own
%endmacro

%macro enter_rounds 0
    logic   pxor, zero, zero, zero
    name_word 0
    load_map u_first, u_second, 0
    each_byte enter_word, 0
    each_byte enter_word, 1
    each_byte enter_word, 2
    each_byte enter_word, 3
    load_map u_first, u_second, 2
    load_map v_first, v_second, 3
%endmacro

%macro leave_rounds 0
    name_word 0
    load_map u_first, u_second, 1
    each_byte leave_words, 0
    each_byte leave_words, 1
%endmacro

%macro crypt_planes 0
    each_set enter_rounds
    lea     subkeys, [context + SUBKEYS]
    lea     last_key, [subkeys + 32 * SUBKEY_SIZE]
.four_rounds:
    each_set round, 0
    each_set round, 1
    each_set round, 2
    each_set round, 3
    add     subkeys, 4 * SUBKEY_SIZE
    cmp     subkeys, last_key
    jne     .four_rounds
    each_set leave_rounds
%endmacro

plane_kernels sm4, 2
