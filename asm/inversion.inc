; What Camellia, ARIA and SM4 share: 16-byte blocks in byte planes (byte_planes.inc), and S-boxes made of an AES
; instruction and affine maps of a byte's bits (core/ciphers/common/inversion.hpp). No address depends on a secret.
;
; aesenclast also does ShiftRows, and aesdeclast its inverse. On a plane that only moves blocks to other lanes, so a
; kernel need just see that the planes which it combines have moved alike.
;
; A context starts with room for the planes. Its maps follow, and each byte of a subkey is a dword.

%include "abi.inc"
%include "vector.inc"
%include "byte_planes.inc"

%define PLANES      context + SET * 2 * PLANES_SIZE
%define SCRATCH     PLANES + PLANES_SIZE
%assign MAPS        4 * PLANES_SIZE
%assign MAP_SIZE    48

%define plane(p)    [PLANES + (p) * WIDTH]
%define nibble_mask m15
%define subkeys     rax

section .rodata align=64
shift_rows:         times 4 db 0, 5, 10, 15, 4, 9, 14, 3, 8, 13, 2, 7, 12, 1, 6, 11
shift_rows_twice:   times 4 db 0, 9, 2, 11, 4, 13, 6, 15, 8, 1, 10, 3, 12, 5, 14, 7
shift_rows_back:    times 4 db 0, 13, 10, 7, 4, 1, 14, 11, 8, 5, 2, 15, 12, 9, 6, 3
low_nibbles:        times 4 db 0x0f

%assign i 0
%rep 16
    %xdefine low_ymm%[i] xmm%[i]
    %assign i i + 1
%endrep

; each_set MACRO, ARGUMENTS...: a set has planes of its own, and calls its registers m0 to m15. Only AVX-512 has
; room for a second, whose work fills the gaps in the first one's.
%macro each_set 1-2+
    %assign SET SETS
    %rep SETS
        %assign SET SET - 1
        %if SETS > 1
            %assign %%name 0
            %rep 16
                %assign %%register 16 * SET + %%name
                %xdefine m%[%%name] zmm%[%%register]
                %assign %%name %%name + 1
            %endrep
        %endif
        %1      %2
    %endrep
%endmacro

; xor_into d, a
%macro xor_into 2
    logic   pxor, %1, %1, %2
%endmacro

; xor_both_into d, a, b
%macro xor_both_into 3
    %if WIDTH == 64
        vpternlogd %1, %2, %3, 0x96
    %else
        xor_into %1, %3
        xor_into %1, %2
    %endif
%endmacro

; sum_others a, b, c, d, spare, spare: each becomes the XOR of the other three, but a trades registers with b, and c
; with d.
%macro sum_others 6
    logic   pxor, %5, %1, %2
    logic   pxor, %6, %3, %4
    xor_into %1, %6
    xor_into %2, %6
    xor_into %3, %5
    xor_into %4, %5
%endmacro

; load_map first, second, NUMBER: a map takes two registers.
%macro load_map 3
    %if GFNI
        vpbroadcastq %1, [context + MAPS + (%3) * MAP_SIZE + 32]
        vpbroadcastq %2, [context + MAPS + (%3) * MAP_SIZE + 40]
    %else
        broadcast128 %1, [context + MAPS + (%3) * MAP_SIZE]
        broadcast128 %2, [context + MAPS + (%3) * MAP_SIZE + 16]
    %endif
%endmacro

; split x, high: makes x ready for map_split.
%macro split 2
    %if !GFNI
        vpsrlw  %2, %1, 4
        vpand   %1, %1, nibble_mask
        vpand   %2, %2, nibble_mask
    %endif
%endmacro

; map_split result, spare, x, high, first, second: the first two may be the next two.
%macro map_split 6
    %if GFNI
        vgf2p8affineqb %1, %3, %5, 0
        xor_into %1, %6
    %else
        vpshufb %1, %5, %3
        vpshufb %2, %6, %4
        xor_into %1, %2
    %endif
%endmacro

; map x, spare, first, second
%macro map 4
    split   %1, %2
    map_split %1, %2, %1, %2, %3, %4
%endmacro

; aes_last enc|dec, x, key, spare: the S-box or its inverse, then the key.
%macro aes_last 4
    %ifidn UNIT, aesni
        vextracti128 low_%4, %2, 1
        vaes%{1}last low_%2, low_%2, low_%3
        vaes%{1}last low_%4, low_%4, low_%3
        vinserti128 %2, %2, low_%4, 1
    %else
        vaes%{1}last %2, %2, %3
    %endif
%endmacro

%macro load_set 0
    load_planes PLANES, SCRATCH
    add     at, 16 * WIDTH
%endmacro

%macro store_set 0
    store_planes PLANES, SCRATCH
%endmacro

; plane_kernel CIPHER, UNIT, ISA, SETS, GFNI: the macro crypt_planes does a batch, and may use r11.
%macro plane_kernel 5
    %xdefine UNIT %2
    %assign SETS %4
    %assign GFNI %5
    use_vectors %3
function %1_%2
    vpbroadcastd nibble_mask, [low_nibbles]
    xor     at, at
.batch:
    each_set load_set
    sub     at, SETS * 16 * WIDTH
    crypt_planes
    each_set store_set
    dec     count
    jnz     .batch
end_vector_function
%endmacro

; plane_kernels CIPHER, SETS_WITH_AVX512
%macro plane_kernels 2
    plane_kernel %1, aesni, avx2, 1, 0
    plane_kernel %1, vaes, avx2, 1, 0
    plane_kernel %1, gfni, avx2, 1, 1
    plane_kernel %1, avx512, avx512, %2, 1
%endmacro
