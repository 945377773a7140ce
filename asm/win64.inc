; Lets Windows code call a kernel that is written for System V. Windows passes the arguments in other places, and
; expects rdi, rsi and xmm6 to xmm15 to be kept. No kernel uses the red zone, which Windows lacks.

; NASM would take this name for code.
%define .rodata .rdata
section .rdata rdata align=64

; called_from_windows NAME: defines NAME, which calls the code that follows it.
%macro called_from_windows 1
    %assign %%frame 10 * 16 + 8
    %assign %%fifth %%frame + 2 * 8 + 8 + 32 ; past the two pushes, the return address and the shadow space
    global %1
%1:
    push    rdi
    push    rsi
    sub     rsp, %%frame
    %assign %%n 6
    %rep 10
        movaps  [rsp + 16 * (%%n - 6)], xmm%[%%n]
        %assign %%n %%n + 1
    %endrep
    mov     rdi, rcx
    mov     rsi, rdx
    mov     rdx, r8
    mov     rcx, r9
    mov     r8, [rsp + %%fifth]
    mov     r9, [rsp + %%fifth + 8]
    call    %%kernel
    %assign %%n 6
    %rep 10
        movaps  xmm%[%%n], [rsp + 16 * (%%n - 6)]
        %assign %%n %%n + 1
    %endrep
    add     rsp, %%frame
    pop     rsi
    pop     rdi
    ret
    align 64
%%kernel:
%endmacro
