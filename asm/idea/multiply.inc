; IDEA's multiplication in eight operations and no masks.
;
; With y = x - 1, which turns the zero that stands for 2^16 into 65535, x k = y k + k. Since
; 2^16 = -1 modulo 65537, that is low + (k - 1 - high) + 1. The bracket is never negative, so one
; comparison reduces the sum: the final 1 is added unless the addition overflows. A zero subkey has
; other constants, with which the same steps give 1 - x.
;
; The context (core/ciphers/idea/contexts.hpp) has four constants for each subkey, each in all the
; words of 32 bytes. An added subkey has only the first.

%define FACTOR       0          ; k, or for a zero subkey, -1
%define HIGH_FACTOR  32         ; k, or 0
%define CEILING      64         ; k - 1, or 0
%define DECREMENT    96         ; 1, or 0
%define STRIDE       128

%define factor       m4
%define high_factor  m5
%define ceiling      m6
%define decrement    m7

%define subkeys      rax
%define last         r11

%macro use_subkey 1
    move    factor, [subkeys + %1 * STRIDE + FACTOR]
    move    high_factor, [subkeys + %1 * STRIDE + HIGH_FACTOR]
    move    ceiling, [subkeys + %1 * STRIDE + CEILING]
    move    decrement, [subkeys + %1 * STRIDE + DECREMENT]
%endmacro

; multiply x, spare, spare
%macro multiply 3
    op      psubw, %1, %1, decrement
    op      pmulhuw, %2, %1, high_factor
    op      pmullw, %1, %1, factor
    op      psubw, %3, ceiling, %2
    op      paddusw, %2, %1, %3
    op      paddw, %1, %1, %3
    op      pcmpeqw, %2, %2, %1
    op      psubw, %1, %1, %2
%endmacro
