; CAST5 on AVX2, 64 blocks at a time; see two_passes.inc.
;
; The half that a round reads stays in m5 to m12, and the other in LEFT. The context (core/ciphers/cast5/contexts.hpp)
; has the rounds after the boxes, in the order of use, so one function serves both directions. A round is Km, Kr and
; its type, 1 to 3. Type 0 ends the list.

%include "two_passes.inc"

%define box_for(byte) (3 - byte)
%assign BOXES       ROOM_END

%define KM          0
%define KR          4
%define TYPE        8
%define ROUND_SIZE  12

%define key         m2
%define left_shift  m3
%define right_shift m4
%define word_bits   m14

section .rodata
thirty_two: dd 32

; each_vector MACRO, ARGUMENTS...: with D for the half in a register.
%macro each_vector 1-2+
    %assign V 0
    %rep VECTORS
        %assign %%register 5 + V
        %xdefine D m%[%%register]
        %1      %2
        %assign V V + 1
    %endrep
%endmacro

%macro load 0
    load_pair m0, D
    move    vector(LEFT), m0
%endmacro

; The RFC's I = (Km OPERATION D) <<< Kr.
%macro start_round 1
    %1      m0, key, D
    vpsrlvd m1, m0, right_shift
    vpsllvd m0, m0, left_shift
    vpor    m0, m0, m1
    move    vector(INDICES), m0
%endmacro

%macro cross 0
    move    m0, vector(LEFT)
    move    vector(LEFT), D
    vpxor   D, m0, vector(RESULTS)
%endmacro

%macro store 0
    move    m0, vector(LEFT)
    store_pair D, m0
%endmacro

%macro most_of_round 4
    each_vector start_round, %1
    look_up %2, %3, %4
%endmacro

two_pass_function cast5_avx2
    broadcast128 byte_order, [big_endian]
    vpbroadcastd word_bits, [thirty_two]
    each_vector load
    lea     subkeys, [context + BOXES + 4 * BOX_SIZE]
.round:
    vpbroadcastd key, [subkeys + KM]
    vpbroadcastd left_shift, [subkeys + KR]
    vpsubd  right_shift, word_bits, left_shift
    cmp     dword [subkeys + TYPE], 2
    jb      .type_1
    je      .type_2
    most_of_round vpsubd, add, xor, sub
    jmp     .cross
.type_1:
    most_of_round vpaddd, xor, sub, add
    jmp     .cross
.type_2:
    most_of_round vpxor, sub, add, xor
.cross:
    each_vector cross
    add     subkeys, ROUND_SIZE
    cmp     dword [subkeys + TYPE], 0
    jne     .round
    each_vector store
end_two_pass_function
