; The whole operating system for new-cpus.sh: it runs one static Linux program under Bochs, with AVX-512 on.
; The disk holds this code and then the program. The first 1 GiB is mapped to itself and all runs in ring 0, so any
; fault stops the emulator. That includes a touch of a page that the program has made unreadable.

%define TABLES 0x1000           ; three pages: a table for each upper level
%define PAGES  0x100000         ; 2 MiB: an entry for each page
%define STACK  0x400000         ; grows down from where static programs are linked
%define DISK   0x4000000
%define HEAP   0x8000000

%macro write_msr 1              ; from rax
    mov     ecx, %1
    xor     edx, edx
    wrmsr
%endmacro

section boot vstart=0x7c00
bits 16
    cli
    xor     ax, ax
    mov     ds, ax
    mov     es, ax
    mov     di, TABLES
    mov     cx, 0x1800
    rep stosw
    mov     word [TABLES], TABLES + 0x1003
    mov     word [TABLES + 0x1000], TABLES + 0x2003
    mov     byte [TABLES + 0x2000], 0x83        ; two pages of 2 MiB, until the small ones are ready
    mov     dword [TABLES + 0x2008], 0x200083
    in      al, 0x92
    or      al, 2               ; A20
    out     0x92, al
    mov     eax, TABLES
    mov     cr3, eax
    mov     eax, 0x40620        ; OSXSAVE, SSE and its exceptions, PAE
    mov     cr4, eax
    mov     eax, 0x101          ; long mode, and syscall
    write_msr 0xc0000080
    lgdt    [descriptors]
    mov     eax, 0x80000033     ; paging, protection, the FPU
    mov     cr0, eax
    jmp     8:long_mode

bits 64
long_mode:
    mov     edi, PAGES
    mov     eax, 3              ; present, writable
.page:
    stosq
    add     eax, 0x1000
    cmp     edi, PAGES + 0x200000
    jne     .page
    mov     edi, TABLES + 0x2000
    mov     eax, PAGES + 3
.table:
    stosq
    add     eax, 0x1000
    cmp     edi, TABLES + 0x3000
    jne     .table

    mov     edi, DISK
    mov     ebx, 0xe0000001     ; the first drive, by sector number
.sector:
    mov     dx, 0x1f2           ; ATA's registers: the count, the sector in four, the command
    mov     al, 1
    out     dx, al
    mov     eax, ebx
    %rep 4
        inc     edx
        out     dx, al
        shr     eax, 8
    %endrep
    inc     edx
    mov     al, 0x20            ; read
    out     dx, al
.wait:
    in      al, dx
    and     al, 0x88            ; busy, and data ready
    cmp     al, 0x08
    jne     .wait
    mov     dx, 0x1f0
    mov     ecx, 256
    rep insw
    inc     ebx
    cmp     edi, disk_end
    jb      .sector
    jmp     start

; The unused first descriptor holds the table's size and address.
descriptors:
    dw 15
    dd descriptors
    dw 0
    dq 0x00209a0000000000

times 510 - ($ - $$) db 0
dw 0xaa55

section system follows=boot vstart=DISK
start:
    xor     ecx, ecx
    xor     edx, edx
    mov     eax, 0xe7           ; every vector and mask register
    xsetbv
    fninit
    mov     eax, system_call
    write_msr 0xc0000082

    mov     ebx, [program + 32] ; ELF's table of segments, and their count
    add     ebx, program
    mov     [headers], rbx
    movzx   edx, word [program + 56]
    mov     [header_count], rdx
.segment:
    cmp     dword [rbx], 1      ; PT_LOAD
    jne     .next
    mov     esi, [rbx + 8]
    add     esi, program
    mov     edi, [rbx + 16]
    mov     ecx, [rbx + 32]
    rep movsb
.next:
    add     ebx, 56
    dec     edx
    jnz     .segment

    mov     esi, first_frame
    mov     esp, STACK - 0x1000
    mov     edi, esp
    mov     ecx, first_frame.end - first_frame
    rep movsb
    jmp     [program + 24]

; Each handler returns its result in rax, and may change rcx, rdx, rsi and rdi.
%macro on_call 2
    cmp     eax, %1
    je      %2
%endmacro

system_call:
    lea     rsp, [rsp - 128]    ; the red zone
    push    rcx
    push    rdx
    push    rsi
    push    rdi
    call    dispatch
    pop     rdi
    pop     rsi
    pop     rdx
    ret     128

dispatch:
    on_call 1, write
    on_call 9, mmap
    on_call 10, mprotect
    on_call 11, succeed         ; munmap: memory is never reused
    on_call 12, brk
    on_call 158, arch_prctl
    on_call 202, succeed        ; futex: there is one thread
    on_call 228, succeed        ; clock_gettime
    on_call 231, exit
    on_call 318, getrandom
    mov     rax, -38            ; ENOSYS
    ret

write:
    mov     rax, rdx
    mov     rcx, rdx
    mov     dx, 0xe9            ; Bochs prints it
    rep outsb
    ret

mmap:
    mov     rdi, [unmapped]
    lea     rax, [rdi + rsi + 0xfff]
    and     rax, -0x1000
    mov     [unmapped], rax
    push    rdi
    call    mprotect
    pop     rax
    ret

mprotect:
    add     rsi, rdi
    test    edx, edx
    setnz   dl
.page:
    mov     rax, rdi
    shr     rax, 12
    and     byte [PAGES + 8 * rax], ~1
    or      [PAGES + 8 * rax], dl
    invlpg  [rdi]
    add     rdi, 0x1000
    cmp     rdi, rsi
    jb      .page
succeed:
    xor     eax, eax
    ret

brk:
    mov     rax, [heap_end]
    test    rdi, rdi
    cmovnz  rax, rdi
    mov     [heap_end], rax
    ret

arch_prctl:
    cmp     edi, 0x1002         ; ARCH_SET_FS
    mov     rax, -22
    jne     .done
    mov     eax, esi
    write_msr 0xc0000100
    xor     eax, eax
.done:
    ret

getrandom:                      ; no test here needs it to be random
    mov     rax, rsi
    ret

exit:
    mov     esi, shutdown
    mov     ecx, 8
    mov     dx, 0x8900
    rep outsb
    hlt

shutdown: db "Shutdown"
heap_end: dq HEAP
unmapped: dq 2 * HEAP

; The arguments, the environment, and what the C library asks of a kernel.
first_frame:
    dq 2, name, argument, 0
    dq variable, without_sha, 0
    dq 6, 0x1000                ; AT_PAGESZ
    dq 25, name                 ; AT_RANDOM
    dq 3                        ; AT_PHDR
headers: dq 0
    dq 5                        ; AT_PHNUM
header_count: dq 0
    dq 0, 0
first_frame.end:

name: db "program", 0
argument: incbin "argument"
    db 0
variable: db "ONLY_NEW_KERNELS=1", 0
; libcrypto is the judge of our hashes, and Bochs 2.7 gets the SHA-1 instructions wrong.
without_sha: db "OPENSSL_ia32cap=:~0x20000000", 0

align 16
program: incbin "program"
disk_end:
