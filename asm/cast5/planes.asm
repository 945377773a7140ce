; CAST5 on 128 blocks; see word_planes.inc.
;
; The context (core/ciphers/cast5/contexts.hpp) has the boxes, then the rounds in the order of use, so one function
; serves both directions. Kr rotates by bits in the registers, and by whole bytes on a way through memory.

%include "word_planes.inc"

%assign FLIP        3
%assign ROUNDS      TABLES + 16 * TABLE_SIZE

%assign KM          0
%assign ROTATION    16
%assign PLACES      32          ; where in I each byte goes
%assign TYPE        36          ; 1 to 3, or 0 after the last round
%assign ROUND_SIZE  40

%define I           SCRATCH + SET * 4 * WIDTH

; by_type MACRO, ROUND: passes it the round, the operation that takes in Km, and the three that join the entries.
%macro by_type 2
    cmp     dword [%2 + TYPE], 2
    jb      %%type_1
    je      %%type_2
    %1      %2, sub, add, xor, sub
    jmp     %%done
%%type_1:
    %1      %2, add, xor, sub, add
    jmp     %%done
%%type_2:
    %1      %2, xor, sub, add, xor
%%done:
%endmacro

%macro place_byte 1
    movzx   r11d, byte [%1 + PLACES + B]
    move    [I + r11], f%[B]
%endmacro

; The RFC's I = (Km OPERATION D) <<< Kr.
%macro start_round 5
    each_byte broadcast_byte, f, %1 + KM
    %{2}_word f, x
    rotate_bits f, %1 + ROTATION
    each_byte place_byte, %1
%endmacro

%macro finish_round 5
    from_box f, 0, [I + 3 * WIDTH]
    from_box e, 1, [I + 2 * WIDTH]
    %{3}_word f, e
    from_box e, 2, [I + WIDTH]
    %{4}_word f, e
    from_box e, 3, [I]
    %{5}_word f, e
    xor_word f, y
    each_byte cross_halves
%endmacro

; A set starts its next round while the other is in its look-ups. The start after the last round is thrown away.
%macro round 0
    by_type finish_round, subkeys
    by_type start_round, subkeys + ROUND_SIZE
%endmacro

plane_function cast5_vbmi
    load_planes PLANES, SCRATCH
    each_set each_byte, load_halves, y, x
    lea     subkeys, [context + ROUNDS]
    each_set by_type, start_round, subkeys
.round:
    each_set round
    add     subkeys, ROUND_SIZE
    cmp     dword [subkeys + TYPE], 0
    jne     .round
    each_set each_byte, store_halves, x, y
    store_planes PLANES, SCRATCH
end_plane_function
