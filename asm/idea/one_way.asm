; For comparison only: one IDEA block in MMX registers, the code that Lipmaa's 4-way kernel replaced.
;
; `outer` holds X1 and X4 in its low words and `inner` holds X3 and X2, so the two multiplications
; and the two additions that start a round are one each. The other two multiplications use one lane.

%include "abi.inc"
%include "vector.inc"
%include "idea/multiply.inc"

use_vectors mmx

%define outer m0
%define inner m1
%define at    r10
%define word_pair(first, second) (first + 4 * second)

; key_layer FOR_X3, FOR_X2
%macro key_layer 2
    use_subkey 0
    punpcklwd factor, [subkeys + 3 * STRIDE + FACTOR]
    punpcklwd high_factor, [subkeys + 3 * STRIDE + HIGH_FACTOR]
    punpcklwd ceiling, [subkeys + 3 * STRIDE + CEILING]
    punpcklwd decrement, [subkeys + 3 * STRIDE + DECREMENT]
    multiply outer, m2, m3
    movq    m2, [subkeys + %1 * STRIDE]
    punpcklwd m2, [subkeys + %2 * STRIDE]
    paddw   inner, m2
%endmacro

; Uses `decrement` and `high_factor` as spares, each once it has been read.
%macro multiply_by 2
    use_subkey %2
    multiply %1, decrement, high_factor
%endmacro

%macro swap_bytes 0
    op      psrlw, m2, outer, 8
    psllw   outer, 8
    por     outer, m2
%endmacro

function idea_mmx_one_way
    lea     last, [context + 48 * STRIDE]
    xor     at, at
.block:
    movq    outer, [input + at]
    xor_unless_null before, at, m2, outer
    swap_bytes
    pshufw  inner, outer, word_pair(2, 1)
    pshufw  outer, outer, word_pair(0, 3)
    mov     subkeys, context
.round:
    key_layer 2, 1
    op      pxor, m2, outer, inner
    pshufw  m3, m2, 1
    multiply_by m2, 4
    paddw   m3, m2
    multiply_by m3, 5
    paddw   m2, m3
    punpcklwd m3, m2
    pxor    outer, m3
    pxor    inner, m3
    pshufw  inner, inner, word_pair(1, 0)
    add     subkeys, 6 * STRIDE
    cmp     subkeys, last
    jne     .round
    key_layer 1, 2
    punpcklwd outer, inner
    pshufw  outer, outer, word_pair(0, 1) + 16 * word_pair(3, 2)
    swap_bytes
    xor_unless_null after, at, m2, outer
    movq    [output + at], outer
    add     at, 8
    dec     count
    jnz     .block
end_vector_function
