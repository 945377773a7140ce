; ARIA (RFC 5794) on 32 or 64 blocks; see inversion.inc.
;
; SB1 is AES's S-box and SB2 is that and a map. SB3 and SB4 are their inverses. Half the planes thus meet ShiftRows
; and half its inverse. Shifting bytes 2 and 3 of each word twice more brings all into line, in either kind of round,
; and two rounds bring the lanes back.
;
; The diffusion layer is simple on the left grid of byte numbers. Take any place, and XOR the seven bytes of its row
; and its column. That is the output byte whose number has the same place on the right.
;
;        3   8   6  13           0  10   7  13
;        4  15   1  10           5  15   2   8
;        9   2  12   7          11   1  12   6
;       14   5  11   0          14   4   9   3
;
; So a round goes a row at a time. For each byte it stores the XOR of the others in its row, and it keeps the XOR of
; each column in a register, which the next round adds as it loads.
;
; The context (core/ciphers/aria/planes.hpp) has SB2's map and its inverse, the number of rounds, and the round keys.
; All but the first have been moved back to just after the AES instruction, which adds them for nothing.

%include "inversion.inc"

%assign ROUNDS      MAPS + 2 * MAP_SIZE
%assign SUBKEYS     ROUNDS + 4
%assign SUBKEY_SIZE 64

; In hex digits, from the right: the byte at each place of the left grid, and each byte's place in the right one.
%assign GRID        0x0b5e7c29a1f4d683
%assign CELLS       0x5c3a81e72b4df690
%define digit(table, index) ((table >> (4 * (index))) & 15)

%define first       m12
%define second      m13
%define spare       m14
%define rounds_left r11d

; sb2_map x, NUMBER, ITS_CONSTANT: GFNI adds the constant for nothing, if it is part of the instruction.
%macro sb2_map 3
    %if GFNI
        vpbroadcastq first, [context + MAPS + %2 * MAP_SIZE + 32]
        vgf2p8affineqb %1, %1, first, %3
    %else
        load_map first, second, %2
        map     %1, spare, first, second
    %endif
%endmacro

; substitute x, BYTE, BOX: boxes are counted from 0.
%macro substitute 3
    %if %3 == 3
        sb2_map %1, 1, 0x04
    %endif
    vpbroadcastd first, [subkeys + 4 * %2]
    %if %3 < 2
        aes_last enc, %1, first, spare
    %else
        aes_last dec, %1, first, spare
    %endif
    %if %3 == 1
        sb2_map %1, 0, 0x88
    %endif
    %if %2 & 2
        vpshufb %1, %1, [shift_rows_twice]
    %endif
%endmacro

; round ODD, first|middle|last. An odd round goes from the planes to the scratch space, where it stores by place,
; and sums the columns in m4 to m7. An even round goes back, and sums them in m8 to m11.
%macro round 2
    %assign %%sums 8 - 4 * %1
    %assign %%place 0
    %rep 16
        %assign %%column %%place %% 4
        %assign %%byte digit(GRID, %%place)
        %assign %%cell digit(CELLS, %%byte)
        %assign %%old (12 - %%sums) + %%cell %% 4
        %assign %%new %%sums + %%column
        %xdefine %%x m%[%%column]
        %ifidn %2, first
            vpbroadcastd %%x, [subkeys - SUBKEY_SIZE + 4 * %%byte]
            xor_into %%x, plane(%%byte)
        %else
            logic   pxor, %%x, m%[%%old], [PLANES + (1 - %1) * PLANES_SIZE + %%cell * WIDTH]
        %endif
        substitute %%x, %%byte, (%%byte + 2 - 2 * %1) %% 4
        %ifidn %2, last
            move    plane(%%byte), %%x
        %else
            %if %%place < 4
                move    m%[%%new], %%x
            %else
                xor_into m%[%%new], %%x
            %endif
            %if %%column == 3
                store_row PLANES + %1 * PLANES_SIZE + (%%place - 3) * WIDTH
            %endif
        %endif
        %assign %%place %%place + 1
    %endrep
    add     subkeys, SUBKEY_SIZE
%endmacro

%macro store_row 1
    sum_others m0, m1, m2, m3, first, second
    move    [%1], m1
    move    [%1 + WIDTH], m0
    move    [%1 + 2 * WIDTH], m3
    move    [%1 + 3 * WIDTH], m2
%endmacro

%macro crypt_planes 0
    mov     rounds_left, [context + ROUNDS]
    lea     subkeys, [context + SUBKEYS + SUBKEY_SIZE]
    round   1, first
.two_rounds:
    round   0, middle
    round   1, middle
    sub     rounds_left, 2
    cmp     rounds_left, 2
    jne     .two_rounds
    round   0, last
%endmacro

plane_kernels aria, 1
