; Transposes 64 vectors as 64 x 64 bit matrices, one in each qword lane.
;
; Stage n, for n = 32, 16, 8, 4, 2, 1, pairs the vectors whose indices differ by n, and swaps the
; upper n bits of every 2n in the first with the lower n in the second. The stages commute, and each
; undoes itself. A pass runs two or three stages on a group of vectors in registers. The stages are
; dealt out so that each pass has both shifts and shuffles, which use different ports.

section .rodata align=16
stage_bits_1:  dq 0x5555555555555555
stage_bits_2:  dq 0x3333333333333333
stage_bits_4:  dq 0x0f0f0f0f0f0f0f0f
stage_bits_8:  dq 0x00ff00ff00ff00ff
stage_bits_16: dq 0x0000ffff0000ffff
stage_bits_32: dq 0x00000000ffffffff
stage_bytes_8:  db 1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14
stage_bytes_16: db 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13
stage_bytes_32: db 4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11

%define offset r11

; prepare_stage N, INDEX: loads the constants of the pass's first or second or third stage.
%macro prepare_stage 2
    %assign %%register GROUP + %2
    %xdefine stage_constant_%1 m%[%%register]
    %if REGISTERS == 32 && %1 >= 8
        %assign %%lower 1 + 2 * %2
        %assign %%upper 2 + 2 * %2
        %xdefine lower_bytes_%1 k%[%%lower]
        %xdefine upper_bytes_%1 k%[%%upper]
        %assign %%bytes %1 / 8
        kmovq   lower_bytes_%1, [stage_bits_%[%%bytes]]
        knotq   upper_bytes_%1, lower_bytes_%1
        broadcast128 stage_constant_%1, [stage_bytes_%1]
    %else
        broadcast64 stage_constant_%1, [stage_bits_%1]
    %endif
%endmacro

; swap_bits N, a, b
%macro swap_bits 3
    %if REGISTERS == 32 && %1 >= 8
        move    spare, %2
        vpshufb %2{upper_bytes_%1}, %3, stage_constant_%1
        vpshufb %3{lower_bytes_%1}, spare, stage_constant_%1
    %elif REGISTERS == 32
        vpsrlq  spare, %2, %1
        vpsllq  m12, %3, %1
        vpternlogq %3, spare, stage_constant_%1, 0xd8
        vpternlogq %2, m12, stage_constant_%1, 0xe4
    %elif WIDTH == 32 && %1 >= 16
        vpsrlq  spare, %2, %1
        vpsllq  m12, %3, %1
        %if %1 == 32
            vpblendd %3, %3, spare, 0x55
            vpblendd %2, %2, m12, 0xaa
        %else
            vpblendw %3, %3, spare, 0x55
            vpblendw %2, %2, m12, 0xaa
        %endif
    %else
        op      psrlq, spare, %2, %1
        op      pxor, spare, spare, %3
        op      pand, spare, spare, stage_constant_%1
        op      pxor, %3, %3, spare
        op      psllq, spare, spare, %1
        op      pxor, %2, %2, spare
    %endif
%endmacro

; for_group MACRO: passes it each register of the group, and the distance in bytes to that member's vector.
%macro for_group 1
    %assign %%i 0
    %rep GROUP
        %assign %%member (%%i & 1) * STAGE_0 + (%%i >> 1 & 1) * STAGE_1 + (%%i >> 2) * STAGE_2
        %1      m%[%%i], %%member
        %assign %%i %%i + 1
    %endrep
%endmacro

; pass LOAD, STORE, stages...: the two macros move the group that starts at `offset`.
%macro pass 4-5 0
    %assign STAGE_0 %3
    %assign STAGE_1 %4
    %assign STAGE_2 %5
    %assign %%stages 2 + (%5 > 0)
    %assign GROUP 1 << %%stages
    %assign %%spare GROUP + 3
    %xdefine spare m%[%%spare]
    %assign %%s 0
    %rep %%stages
        prepare_stage %[STAGE_%[%%s]], %%s
        %assign %%s %%s + 1
    %endrep
    xor     offset, offset
%%group:
    %1
    %assign %%s 0
    %rep %%stages
        %assign %%i 0
        %rep GROUP
            %assign %%j %%i | 1 << %%s
            %if %%i != %%j
                swap_bits %[STAGE_%[%%s]], m%[%%i], m%[%%j]
            %endif
            %assign %%i %%i + 1
        %endrep
        %assign %%s %%s + 1
    %endrep
    %2
    ; Counts on through the index bits that aren't this pass's stages.
    or      offset, (%3 | %4 | %5) * WIDTH
    add     offset, WIDTH
    and     offset, ~((%3 | %4 | %5) * WIDTH)
    cmp     offset, 64 * WIDTH
    jb      %%group
%endmacro
