; What every NASM object needs: ELF notes, the System V calling convention (on Windows too), and a clean exit.

default rel

%ifidn __?OUTPUT_FORMAT?__, win64
%include "win64.inc"
%else
section .note.GNU-stack noalloc noexec nowrite progbits

; Says that the code is fit for indirect-branch tracking and shadow stacks.
section .note.gnu.property note alloc noexec nowrite align=8
    dd 4, 16, 5
    db "GNU", 0
    dd 0xc0000002, 4, 3, 0
%endif

; Arguments of a batch function and of a chain function (core/engine/kernel.hpp).
%define context rdi
%define input   rsi
%define output  rdx
%define count   rcx
%define before  r8
%define after   r9
%define state   r8

; function NAME: starts lanecrypt_NAME, which isn't exported from a shared library.
%macro function 1
    %xdefine FUNCTION lanecrypt_%1
    section .text align=64
    align 64
    %ifidn __?OUTPUT_FORMAT?__, win64
        called_from_windows FUNCTION
    %else
        global FUNCTION:function hidden (FUNCTION %+ .end - FUNCTION)
FUNCTION:
        endbr64
    %endif
%endmacro

; Returns with no key or data left in the scratch registers.
%macro end_function 0
    xor     eax, eax
    xor     ecx, ecx
    xor     edx, edx
    xor     r8d, r8d
    xor     r9d, r9d
    xor     r10d, r10d
    xor     r11d, r11d
    ret
.end:
%endmacro

%macro save 1-*
    %rep %0
        push    %1
        %rotate 1
    %endrep
%endmacro

; Takes the same list as `save`.
%macro restore 1-*
    %rep %0
        %rotate -1
        pop     %1
    %endrep
%endmacro
