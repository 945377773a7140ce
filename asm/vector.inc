; One spelling for four vector widths. After `use_vectors ISA`, m0, m1, ... are its registers and
; WIDTH is their size in bytes. avx512vl is AVX-512's instructions and registers at 256 bits.

%macro use_vectors 1
    %xdefine ISA %1
    %ifidn %1, mmx
        name_registers mm, 8, 8
    %elifidn %1, sse2
        name_registers xmm, 16, 16
    %elifidn %1, avx2
        name_registers ymm, 16, 32
    %elifidn %1, avx512vl
        name_registers ymm, 32, 32
    %else
        name_registers zmm, 32, 64
    %endif
%endmacro

%macro name_registers 3
    %assign REGISTERS %2
    %assign WIDTH %3
    %assign %%i 0
    %rep %2
        %xdefine m%[%%i] %1%[%%i]
        %assign %%i %%i + 1
    %endrep
%endmacro

; Register to register, or memory at any alignment.
%macro move 2
    %if WIDTH == 8
        movq        %1, %2
    %elif WIDTH == 16
        movdqu      %1, %2
    %elif REGISTERS == 16
        vmovdqu     %1, %2
    %else
        vmovdqu64   %1, %2
    %endif
%endmacro

; op NAME, d, a, b: d = a NAME b. Below AVX2, d may be b only if it is a too, and memory must be aligned.
%macro op 4
    %if WIDTH >= 32
        v%1     %2, %3, %4
    %else
        %ifnidn %2, %3
            move    %2, %3
        %endif
        %1      %2, %4
    %endif
%endmacro

; The bitwise operations, whose names differ in AVX-512.
%macro logic 4
    %if REGISTERS == 32
        v%1d    %2, %3, %4
    %else
        op      %1, %2, %3, %4
    %endif
%endmacro

%macro broadcast32 2
    %if WIDTH == 8
        movd        %1, %2
        punpckldq   %1, %1
    %elif WIDTH == 16
        movd        %1, %2
        pshufd      %1, %1, 0
    %else
        vpbroadcastd %1, %2
    %endif
%endmacro

%macro broadcast64 2
    %if WIDTH <= 16
        movq        %1, %2
        %if WIDTH == 16
            punpcklqdq %1, %1
        %endif
    %else
        vpbroadcastq %1, %2
    %endif
%endmacro

; MMX takes the first half.
%macro broadcast128 2
    %if WIDTH <= 16
        move        %1, %2
    %elif WIDTH == 32
        vbroadcasti128 %1, %2
    %else
        vbroadcasti32x4 %1, %2
    %endif
%endmacro

; interleave SIZE, a, b, spare: a and b become their low and high halves, interleaved in units of
; SIZE (wd, dq or qdq) within each 128 bits.
%macro interleave 4
    op      punpckh%1, %4, %2, %3
    op      punpckl%1, %2, %2, %3
    move    %3, %4
%endmacro

; xor_unless_null POINTER, OFFSET, spare, registers...: XORs consecutive vectors into the registers.
%macro xor_unless_null 4-*
    %xdefine %%pointer %1
    %xdefine %%offset %2
    %xdefine %%spare %3
    test    %1, %1
    jz      %%done
    %assign %%i 0
    %rep %0 - 3
        %if WIDTH == 16
            move    %%spare, [%%pointer + %%offset + %%i * WIDTH]
            pxor    %4, %%spare
        %else
            logic   pxor, %4, %4, [%%pointer + %%offset + %%i * WIDTH]
        %endif
        %assign %%i %%i + 1
        %rotate 1
    %endrep
%%done:
%endmacro

; Clears the vector registers and leaves the unit ready for other code.
%macro end_vector_function 0
    %if WIDTH <= 16
        %assign %%i 0
        %rep REGISTERS
            pxor    m%[%%i], m%[%%i]
            %assign %%i %%i + 1
        %endrep
        %if WIDTH == 8
            emms
        %endif
    %else
        %assign %%i 16
        %rep REGISTERS - 16
            vpxord  xmm%[%%i], xmm%[%%i], xmm%[%%i]
            %assign %%i %%i + 1
        %endrep
        %if REGISTERS == 32
            %assign %%i 1
            %rep 7
                kxorq   k%[%%i], k%[%%i], k%[%%i]
                %assign %%i %%i + 1
            %endrep
        %endif
        vzeroall
    %endif
    end_function
%endmacro
