; Camellia (RFC 3713) on 32 or 128 blocks. Planes 0 to 7 are D1, and 8 to 15 are D2; see inversion.inc.
;
; D2's lanes are kept moved by ShiftRows. A round from D1 to D2 inverts with aesenclast, and a round back with
; aesdeclast, so each result arrives in the lanes where it is needed, and no round shuffles. GFNI inverts and maps in
; one instruction, and moves no lane.
;
; The context (core/ciphers/camellia/planes.hpp) has five maps for each of those two rounds, the number of groups of
; six rounds, and the subkeys in the order of use, so one function serves both directions.

%include "inversion.inc"

%assign GROUPS      MAPS + 10 * MAP_SIZE
%assign SUBKEYS     GROUPS + 4
%assign SUBKEY_SIZE 32

%define first       m8
%define second      m9
%define spare       m10
%define zero        m11
%define ones        m12
%define carry       m13
%define groups_left r11d
%define pairs_left  ebx

section .rodata
low_bits: times 4 db 1

; each_byte MACRO, ARGUMENTS...: with B at 0 to 7.
%macro each_byte 1-2+
    %assign B 0
    %rep 8
        %1      %2
        %assign B B + 1
    %endrep
%endmacro

; Puts byte b of half 0 or 1 in t0 to t7. The P-function leaves its result with the two words exchanged.
%macro name_half 1
    %assign HALF %1
    %assign %%b 0
    %rep 8
        %assign %%register %%b ^ (4 * %1)
        %xdefine t%[%%b] m%[%%register]
        %assign %%b %%b + 1
    %endrep
%endmacro

; add_key register, SUBKEY, BYTE
%macro add_key 3
    vpbroadcastd spare, [subkeys + %2 * SUBKEY_SIZE + 4 * (%3)]
    xor_into %1, spare
%endmacro

; map_each NUMBER, registers...
%macro map_each 2-*
    load_map first, second, 5 * HALF + %1
    %rep %0 - 1
        map     %2, spare, first, second
        %rotate 1
    %endrep
%endmacro

%macro key_byte 0
    add_key t%[B], HALF, B
%endmacro

%macro invert_byte 1
    aes_last %1, t%[B], zero, spare
%endmacro

; xor_words TO, FROM, TURN: words are t0 to t3 and t4 to t7. The source is rotated left by TURN bytes.
%macro xor_words 3
    %assign %%b 0
    %rep 4
        %assign %%to %1 + %%b
        %assign %%from %2 + (%%b + %3) %% 4
        xor_into t%[%%to], t%[%%from]
        %assign %%b %%b + 1
    %endrep
%endmacro

; With the last of the P-function's four steps.
%macro cross_byte 0
    %if B < 4
        %assign %%from 4 + (B + 3) %% 4
        xor_both_into t%[B], t%[%%from], plane(8 * HALF + B)
    %else
        xor_into t%[B], plane(8 * HALF + B)
    %endif
    move    plane(8 * HALF + B), t%[B]
%endmacro

%macro substitute_by_aes 1
    map_each 0, t0, t1, t2, t4, t5, t7
    map_each 1, t3, t6
    each_byte invert_byte, %1
    map_each 2, t0, t3, t6, t7
    map_each 3, t1, t4
    map_each 4, t2, t5
%endmacro

; gfni_each INSTRUCTION, MAP, ITS_CONSTANT, registers...
%macro gfni_each 4-*
    vpbroadcastq first, [context + MAPS + %2 * MAP_SIZE + 32]
    %xdefine %%instruction %1
    %assign %%constant %3
    %rep %0 - 3
        %%instruction %4, %4, first, %%constant
        %rotate 1
    %endrep
%endmacro

; The maps on the way into aesenclast, and out of aesdeclast, are those around a bare inversion.
%macro substitute_by_gfni 0
    gfni_each vgf2p8affineqb, 0, 0x08, t0, t1, t2, t4, t5, t7
    gfni_each vgf2p8affineqb, 1, 0x08, t3, t6
    gfni_each vgf2p8affineinvqb, 7, 0x6e, t0, t3, t6, t7
    gfni_each vgf2p8affineinvqb, 8, 0xdc, t1, t4
    gfni_each vgf2p8affineinvqb, 9, 0x37, t2, t5
%endmacro

; round HALF, enc|dec: from that half, in t0 to t7, to the other, which it leaves there too.
%macro round 2
    name_half %1
    each_byte key_byte
    %if GFNI
        substitute_by_gfni
    %else
        substitute_by_aes %2
    %endif
    xor_words 0, 4, 1
    xor_words 4, 0, 2
    xor_words 0, 4, 3
    name_half (1 - HALF)
    each_byte cross_byte
%endmacro

%macro load_byte 0
    move    t%[B], plane(8 * HALF + B)
%endmacro

%macro store_byte 0
    move    plane(8 * HALF + B), t%[B]
%endmacro

; x2 ^= (x1 & k1) <<< 1: each byte of x1 gives its top bit to the byte before.
%macro and_step 0
    %assign %%b 0
    %rep 4
        %assign %%same 4 + %%b
        %assign %%before 4 + (%%b + 3) %% 4
        vpbroadcastd spare, [subkeys + HALF * SUBKEY_SIZE + 4 * %%b]
        logic   pand, spare, spare, t%[%%b]
        vpsrlw  carry, spare, 7
        logic   pand, carry, carry, ones
        vpaddb  spare, spare, spare
        xor_into t%[%%same], spare
        xor_into t%[%%before], carry
        %assign %%b %%b + 1
    %endrep
%endmacro

; x1 ^= x2 | k2
%macro or_step 0
    %assign %%b 4
    %rep 4
        %assign %%to %%b - 4
        vpbroadcastd spare, [subkeys + HALF * SUBKEY_SIZE + 4 * %%b]
        logic   por, spare, spare, t%[%%b]
        xor_into t%[%%to], spare
        %assign %%b %%b + 1
    %endrep
%endmacro

; FL on D1 and its inverse on D2.
%macro layer 0
    name_half 0
    and_step
    or_step
    each_byte store_byte
    name_half 1
    each_byte load_byte
    or_step
    and_step
    each_byte store_byte
    name_half 0
    each_byte load_byte
%endmacro

%macro shift_lanes 1
    %if !GFNI
        vpshufb carry, carry, [%1]
    %endif
%endmacro

%macro whiten_input 0
    name_half 0
    move    carry, plane(8 + B)
    shift_lanes shift_rows
    add_key carry, 1, B
    move    plane(8 + B), carry
    load_byte
    add_key t%[B], 0, B
    store_byte
%endmacro

; The halves change places.
%macro whiten_output 0
    name_half 0
    move    carry, plane(8 + B)
    shift_lanes shift_rows_back
    add_key carry, 0, B
    move    plane(B), carry
    add_key t%[B], 1, B
    move    plane(8 + B), t%[B]
%endmacro

%macro load_constants 0
    logic   pxor, zero, zero, zero
    vpbroadcastd ones, [low_bits]
%endmacro

%macro crypt_planes 0
    save    rbx
    each_set load_constants
    mov     groups_left, [context + GROUPS]
    lea     subkeys, [context + SUBKEYS]
    each_set each_byte, whiten_input
.group:
    add     subkeys, 2 * SUBKEY_SIZE
    mov     pairs_left, 3
.two_rounds:
    each_set round, 0, enc
    each_set round, 1, dec
    add     subkeys, 2 * SUBKEY_SIZE
    dec     pairs_left
    jnz     .two_rounds
    dec     groups_left
    jz      .output
    each_set layer
    jmp     .group
.output:
    each_set each_byte, whiten_output
    restore rbx
%endmacro

plane_kernels camellia, 2
