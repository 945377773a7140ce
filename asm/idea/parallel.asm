; Lipmaa's 4-way IDEA on MMX, and the same on SSE2 and AVX2: each vector holds one word of 4, 8 or
; 16 blocks.
;
; A round is one chain of dependent operations, and there are too few registers to run several
; chains in them. So the sets wait in the context, and a round takes them through one
; multiplication at a time, with that subkey's constants in registers. Values are named as in the
; reference: a to d replace X1 to X4.

%define BIG_ENDIAN 1

%include "abi.inc"
%include "vector.inc"
%include "four_words.inc"
%include "idea/multiply.inc"

%define SCRATCH 52 * STRIDE
%define slot(n) [context + SCRATCH + (5 * SET + n) * WIDTH]
%define X1 slot(0)
%define X2 slot(1)
%define X3 slot(2)
%define X4 slot(3)
%define E  slot(4)
%define added(n) [subkeys + n * STRIDE]

; MMX has no register to spare.
%macro use_addend 1
    %if REGISTERS > 8
        %xdefine addend m8
        move    addend, added(%1)
    %else
        %xdefine addend added(%1)
    %endif
%endmacro

%macro load 0
    load_set SET, m0, m1, m2, m3, m4
    move    X1, m0
    move    X2, m2
    move    X3, m1
    move    X4, m3
%endmacro

%macro multiply_word 1
    move    m0, slot(%1)
    multiply m0, m1, m2
    move    slot(%1), m0
%endmacro

%macro step_e 0
    op      paddw, m0, addend, X3
    move    X3, m0
    op      pxor, m0, m0, X1
    multiply m0, m1, m2
    move    E, m0
%endmacro

%macro step_f_and_mix 0
    op      paddw, m3, addend, X2
    op      pxor, m0, m3, X4
    op      paddw, m0, m0, E
    multiply m0, m1, m2
    op      pxor, m1, m0, X1
    move    X1, m1
    op      pxor, m1, m0, X3
    move    X2, m1
    op      paddw, m0, m0, E
    op      pxor, m3, m3, m0
    move    X3, m3
    op      pxor, m0, m0, X4
    move    X4, m0
%endmacro

; The output undoes the last round's swap.
%macro store 0
    move    m0, X1
    move    m1, X2
    move    m2, X3
    move    m3, X4
    op      paddw, m1, m1, added(2)
    op      paddw, m2, m2, added(1)
    store_set SET, m0, m1, m2, m3, m4
%endmacro

; kernel ISA, SETS
%macro kernel 2
    use_vectors %1
    %assign SETS %2
function idea_%1_x%2
    lea     last, [context + 48 * STRIDE]
    xor     at, at
.batch:
    each_set load
    mov     subkeys, context
    align 32
.round:
    use_subkey 0
    each_set multiply_word, 0
    use_subkey 3
    each_set multiply_word, 3
    cmp     subkeys, last
    je      .output
    use_subkey 4
    use_addend 2
    each_set step_e
    use_subkey 5
    use_addend 1
    each_set step_f_and_mix
    add     subkeys, 6 * STRIDE
    jmp     .round
.output:
    each_set store
    add     at, 4 * SETS * WIDTH
    dec     count
    jnz     .batch
end_vector_function
%endmacro

kernel mmx, 8
kernel sse2, 8
kernel avx2, 16
kernel avx2, 4
