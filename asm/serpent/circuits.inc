; Serpent's S-boxes and their inverses, as circuits of three-input gates on x0 to x3. Each is under the command
; that finds it again (asm/des/search). Where that gives an output's complement, the truth tables here put it right.

; des-circuit-search 38f1a65bed42709c 3 1 40000 0.2 0
%macro s_box_0 0
    gate    t0, 0xa9, x0, x3, x1
    gate    t1, 0xc3, x2, t0, x3
    gate    t2, 0x2b, x0, x1, x3
    gate    t3, 0xd2, t0, t2, t1
    gate    t4, 0x96, x3, x0, t3
    gate    t5, 0x69, t4, t2, t1
    gate    t6, 0x56, t5, t4, t0
    outputs t5, t4, t6, t1
%endmacro

; des-circuit-search fc27905a1be86d34 3 1 40000 0.2 0
%macro s_box_1 0
    gate    t0, 0x4b, x2, x1, x0
    gate    t1, 0xd8, x0, x1, x3
    gate    t2, 0x1e, x0, t0, t1
    gate    t3, 0x96, x3, t2, x1
    gate    t4, 0x69, t3, t0, t1
    gate    t5, 0x76, t2, t0, x3
    gate    t6, 0x8d, t1, t0, t3
    outputs t6, t3, t5, t4
%endmacro

; des-circuit-search 86793cafd1e40b52 3 1 40000 0.2 0
%macro s_box_2 0
    gate    t0, 0x96, x2, x1, x0
    gate    t1, 0x93, x0, x3, x2
    gate    t2, 0x63, x1, t0, t1
    gate    t3, 0x69, t1, x2, x1
    gate    t4, 0x3a, t3, x1, x2
    gate    t5, 0x1d, t4, t0, t1
    gate    t6, 0x9a, t2, t4, t1
    outputs t3, t6, t5, t2
%endmacro

; des-circuit-search 0fb8c963d124a75e 3 3 40000 0.2 0
%macro s_box_3 0
    gate    t0, 0x4b, x2, x1, x3
    gate    t1, 0xcb, t0, x1, x0
    gate    t2, 0x79, x3, t0, x0
    gate    t3, 0x6a, t2, t0, x1
    gate    t4, 0x2e, t1, t3, x0
    gate    t5, 0x96, t1, x0, x3
    gate    t6, 0x93, t4, t0, t5
    gate    t7, 0x9c, t5, t2, x0
    outputs t4, t7, t5, t6
%endmacro

; des-circuit-search 1f83c0b6254a9e7d 3 1 40000 0.2 0
%macro s_box_4 0
    gate    t0, 0x69, x0, x3, x1
    gate    t1, 0x2d, x2, t0, x1
    gate    t2, 0xb4, t1, x3, x0
    gate    t3, 0x36, x1, t0, t2
    gate    t4, 0x61, x3, x2, t0
    gate    t5, 0xd8, t0, t4, t1
    gate    t6, 0x36, x3, t4, x1
    outputs t2, t6, t5, t3
%endmacro

; des-circuit-search f52b4a9c03e8d671 3 1 40000 0.2 0
%macro s_box_5 0
    gate    t0, 0x66, x2, x0, x1
    gate    t1, 0x95, t0, x0, x2
    gate    t2, 0xb8, t1, x3, t0
    gate    t3, 0x68, x1, x2, x3
    gate    t4, 0x1e, t1, x3, t0
    gate    t5, 0x4e, t1, x1, t4
    gate    t6, 0x98, t2, t3, t5
    gate    t7, 0x69, t5, x0, x3
    outputs t4, t2, t7, t6
%endmacro

; des-circuit-search 72c5846be91fd3a0 3 2 40000 0.2 0
%macro s_box_6 0
    gate    t0, 0x95, x3, x0, x2
    gate    t1, 0x3c, x1, t0, x0
    gate    t2, 0x8b, x0, t1, x3
    gate    t3, 0xd1, x2, t2, x0
    gate    t4, 0x69, x3, t3, t1
    gate    t5, 0x69, t0, t2, t4
    gate    t6, 0x59, t5, t4, t0
    outputs t5, t1, t4, t6
%endmacro

; des-circuit-search 1df0e82b74ca9356 3 1 40000 0.2 0
%macro s_box_7 0
    gate    t0, 0xd9, x1, x0, x3
    gate    t1, 0xb6, x2, x1, x0
    gate    t2, 0x6b, t0, x3, t1
    gate    t3, 0x3a, x2, x3, t0
    gate    t4, 0xca, x0, t3, x2
    gate    t5, 0x79, x1, t0, t4
    gate    t6, 0xe1, t0, t2, x2
    gate    t7, 0x97, x1, t1, t3
    outputs t7, t6, t5, t2
%endmacro

; des-circuit-search d3b0a65c1e47f982 3 1 40000 0.2 0
%macro inverse_0 0
    gate    t0, 0x2e, x0, x3, x1
    gate    t1, 0x1c, x1, x3, x0
    gate    t2, 0xa9, t0, x2, t1
    gate    t3, 0xe1, x2, x1, x0
    gate    t4, 0x69, t2, t3, t0
    gate    t5, 0x66, t1, t3, x3
    gate    t6, 0x1e, t3, t2, t4
    outputs t2, t6, t5, t4
%endmacro

; des-circuit-search 582ef6c3b4791da0 3 1 40000 0.2 0
%macro inverse_1 0
    gate    t0, 0xa6, x1, x3, x0
    gate    t1, 0x69, x3, t0, x1
    gate    t2, 0x6c, t1, x3, x2
    gate    t3, 0x66, t2, x2, t0
    gate    t4, 0xe1, t1, t2, t3
    gate    t5, 0x63, t4, t0, t2
    gate    t6, 0xb8, t1, t3, t2
    outputs t6, t4, t5, t3
%endmacro

; des-circuit-search c9f4be12036d58a7 3 1 40000 0.2 0
%macro inverse_2 0
    gate    t0, 0x2e, x2, x3, x1
    gate    t1, 0x47, x3, t0, x0
    gate    t2, 0x69, x1, x2, t1
    gate    t3, 0x69, t2, t0, x0
    gate    t4, 0x99, x0, t3, x3
    gate    t5, 0x6a, t2, t0, t4
    gate    t6, 0x93, t3, t0, t5
    outputs t5, t2, t3, t6
%endmacro

; des-circuit-search 09a7be6d35c248f1 3 1 40000 0.2 0
%macro inverse_3 0
    gate    t0, 0x6b, x3, x2, x1
    gate    t1, 0xc7, x1, x0, t0
    gate    t2, 0x63, x2, t1, x3
    gate    t3, 0x5b, x3, t2, x0
    gate    t4, 0xc9, x1, t3, x2
    gate    t5, 0x81, t3, t2, x1
    gate    t6, 0x69, t5, x1, t0
    gate    t7, 0x95, t3, x0, t0
    outputs t7, t6, t4, t2
%endmacro

; des-circuit-search 5083a97e2cb64fd1 3 2 40000 0.2 0
%macro inverse_4 0
    gate    t0, 0x36, x0, x2, x1
    gate    t1, 0xe5, t0, x0, x3
    gate    t2, 0x99, x0, x1, t1
    gate    t3, 0x93, x3, x0, t2
    gate    t4, 0x69, x3, t0, t3
    gate    t5, 0x39, t3, t0, t2
    gate    t6, 0xc6, t5, t3, t4
    outputs t5, t2, t6, t4
%endmacro

; des-circuit-search 8f2941deb6537ca0 3 1 40000 0.2 0
%macro inverse_5 0
    gate    t0, 0x36, x0, x1, x2
    gate    t1, 0x9c, t0, x3, x2
    gate    t2, 0x93, t1, t0, x0
    gate    t3, 0x9c, x0, x2, x1
    gate    t4, 0xac, x3, t3, t0
    gate    t5, 0x16, t2, t1, x0
    gate    t6, 0xd1, x2, t5, x2
    gate    t7, 0xc6, t6, t1, x0
    outputs t6, t7, t4, t2
%endmacro

; des-circuit-search fa1d536049e72c8b 3 1 40000 0.2 0
%macro inverse_6 0
    gate    t0, 0xc5, x3, x0, x2
    gate    t1, 0x71, x3, x2, x0
    gate    t2, 0x78, t0, x1, t1
    gate    t3, 0x2d, x3, x0, x2
    gate    t4, 0xe1, t0, x1, t1
    gate    t5, 0x87, t3, t4, t2
    gate    t6, 0x66, t5, t3, x1
    outputs t4, t6, t5, t2
%endmacro

; des-circuit-search 306d9ef85cb7a142 3 1 40000 0.2 0
%macro inverse_7 0
    gate    t0, 0x72, x2, x0, x3
    gate    t1, 0x56, x3, x0, x2
    gate    t2, 0xc9, t0, t1, x1
    gate    t3, 0x2a, x0, x3, t2
    gate    t4, 0x96, x1, t3, t0
    gate    t5, 0x7c, t3, t2, t0
    gate    t6, 0x96, t4, t5, x3
    gate    t7, 0xa6, t4, t6, t0
    outputs t2, t4, t6, t7
%endmacro
