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

%macro place_byte 0
    movzx   r11d, byte [subkeys + PLACES + B]
    move    [I + r11], f%[B]
%endmacro

; The RFC's I = (Km OPERATION D) <<< Kr.
%macro start_round 1
    each_byte broadcast_byte, f, subkeys + KM
    %{1}_word f, x
    rotate_bits f, subkeys + ROTATION
    each_byte place_byte
%endmacro

; finish_round OPERATION, OPERATION, OPERATION: they join the four entries.
%macro finish_round 3
    from_box f, 0, [I + 3 * WIDTH]
    from_box e, 1, [I + 2 * WIDTH]
    %{1}_word f, e
    from_box e, 2, [I + WIDTH]
    %{2}_word f, e
    from_box e, 3, [I]
    %{3}_word f, e
    xor_word f, y
    each_byte cross_halves
%endmacro

%macro round 4
    each_set start_round, %1
    each_set finish_round, %2, %3, %4
    add     subkeys, ROUND_SIZE
    jmp     .choose
%endmacro

plane_function cast5_vbmi
    load_planes PLANES, SCRATCH
    each_set each_byte, load_halves, y, x
    lea     subkeys, [context + ROUNDS]
.choose:
    cmp     dword [subkeys + TYPE], 1
    jb      .output
    je      .type_1
    cmp     dword [subkeys + TYPE], 2
    je      .type_2
    round   sub, add, xor, sub
.type_1:
    round   add, xor, sub, add
.type_2:
    round   xor, sub, add, xor
.output:
    each_set each_byte, store_halves, x, y
    store_planes PLANES, SCRATCH
end_plane_function
