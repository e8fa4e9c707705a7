@ The kernels for ARM boards, as the body of an `asm_thumb` function. tables.pyi describes the buffers.
@
@ Everything is ARMv6-M, which every Cortex-M runs. Nothing is loaded relative to pc, because frozen
@ code is aligned to two bytes only. After a change, run tests/firmware/test_thumb.py with
@ UPDATE_GOLDEN=1 to assemble thumb.json, which is what the exporter reads.
@
@ The exporter lays pieces end to end, each falling into the next, and fills in the lower-case names:
@
@     forward = enter, a layer..., argmax
@     update  = damp..., update
@     layer   = start, round, [leftovers, round], [relu | sign]
@     round   = a source, [tally], sums, [more_sums], again
@
@ A source lists the inputs that are not zero, as pairs of a row of weights and a level, on the stack.
@ The sums then have ten registers to themselves. `again` goes back until the source runs dry.

    .syntax unified
    .cpu cortex-m0
    .thumb

    .equ PAIRS, 48                  @ in the list, which ends at a row of -1
    .equ RESUME, 8 * PAIRS + 8      @ where `again` goes
    .equ ROW, RESUME + 4            @ the next input's weights, its level and its scale
    .equ LEVEL, ROW + 4
    .equ SCALE, LEVEL + 4
    .equ END, SCALE + 4             @ of this layer's input levels
    .equ TOTAL, END + 4             @ their sum
    .equ CLIPPED, TOTAL + 4
    .equ OUTPUT, CLIPPED + 4        @ the first of those that `more_sums` is at
    .equ COLUMN, OUTPUT + 4         @ and its offset in a row
    .equ FRAME, COLUMN + 4
    .equ WEIGHTS, FRAME             @ the arguments
    .equ READING, FRAME + 4
    .equ LEVELS, FRAME + 8
    .equ WORK, FRAME + 12

.macro piece name
    .section .text.\name, "ax"
.endm

.macro load8 register, name
    movs \register, #:lower0_7:\name
.endm

.macro load16 register, name
    movs \register, #:lower8_15:\name
    lsls \register, #8
    adds \register, #:lower0_7:\name
.endm

.macro load24 register, name
    movs \register, #:upper0_7:\name
    lsls \register, #8
    adds \register, #:lower8_15:\name
    lsls \register, #8
    adds \register, #:lower0_7:\name
.endm

@ Entering and leaving. MicroPython has saved r4 to r7 and lr.

piece enter
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r0-r7}
    sub sp, #FRAME
    load16 r0, scales
    adds r0, r3
    str r0, [sp, #SCALE]
    movs r0, #0
    str r0, [sp, #CLIPPED]

piece argmax
    ldr r3, [sp, #WORK]
    ldr r1, [sp, #CLIPPED]
    load16 r0, clipped
    str r1, [r3, r0]
    load16 r4, sum_bytes
    subs r4, #4
1:  ldr r2, [r3, r4]                @ downwards, so that a tie goes to the lowest index
    lsrs r0, r4, #2
2:  subs r4, #4
    bmi 3f
    ldr r1, [r3, r4]
    cmp r1, r2
    blt 2b
    b 1b
3:  add sp, #FRAME + 16
    pop {r4-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7

@ Starting a layer: its sums begin as its biases.

.macro start name, buffer
piece start_\name
    ldr r1, [sp, #\buffer]
    load24 r0, weights
    adds r0, r1
    str r0, [sp, #ROW]
    ldr r1, [sp, #LEVELS]
    load16 r0, levels
    adds r0, r1
    str r0, [sp, #LEVEL]
    load16 r1, inputs
    adds r0, r1
    str r0, [sp, #END]
    ldr r3, [sp, #WORK]
    load24 r2, biases
    adds r2, r3
    load16 r0, sum_bytes
1:  subs r0, #4
    ldr r1, [r2, r0]
    str r1, [r3, r0]
    bne 1b
    str r0, [sp, #TOTAL]
.endm

    start head, WEIGHTS
    start hidden, LEVELS

piece again
    ldr r0, [sp, #LEVEL]
    ldr r1, [sp, #END]
    cmp r0, r1
    beq 1f
    ldr r0, [sp, #RESUME]
    mov pc, r0
1:

@ Sources. r0 is the row, r4 the reading, r5 the level, r6 the list and r10 the size of a row.

.macro resume_here
    mov r0, pc                      @ which reads as the address after the store
    str r0, [sp, #RESUME]
    load16 r1, row_bytes
    mov r10, r1
    ldr r0, [sp, #ROW]
    ldr r5, [sp, #LEVEL]
    mov r6, sp
.endm

.macro stop_when_list_could_fill    @ sets r9 to the level at which to stop
    ldr r1, [sp, #END]
    movs r2, r5
    adds r2, #PAIRS
    cmp r2, r1
    bls 1f
    movs r2, r1
1:  mov r9, r2
.endm

.macro list_level                   @ the one in r1, plus 128; then back to 1 for the next
    subs r1, #128
    beq 8f
    stm r6!, {r0, r1}
8:  add r0, r10
    adds r5, #1
    cmp r5, r9
    bne 1b
    str r0, [sp, #ROW]
.endm

.macro end_list
    str r5, [sp, #LEVEL]
    movs r0, #0
    mvns r0, r0
    str r0, [r6]
.endm

.macro count_clipped spare, pushed=0
    ldr \spare, [sp, #CLIPPED + \pushed]
    adds \spare, #1
    str \spare, [sp, #CLIPPED + \pushed]
.endm

piece from_levels
    resume_here
    stop_when_list_could_fill
1:  ldrb r1, [r5]
    list_level
    end_list

@ The input stage. `dark` is for stages in which a reading of 0 is always level 0.
.macro stage name, float, dark
piece from_\name
    resume_here
    stop_when_list_could_fill
    ldr r4, [sp, #READING]
    ldr r7, [sp, #SCALE]
    load8 r1, shift
    mov r8, r1
    load8 r1, scale_bytes
    mov r12, r1
  .if \float
    movs r1, #1
    lsls r1, #23
    mov lr, r1
  .endif
    b 1f

  .if \float
4:  movs r2, #255                   @ too large for any range
    lsls r2, #24
    lsls r3, r1, #1
    cmp r3, r2
    bls 5f
    movs r1, #0                     @ NaN counts as positive
5:  lsrs r2, #7
    b 3f
  .endif
6:  adds r1, r2                     @ out of range
    cmp r1, r2
    bgt 5f
    movs r3, #0
5:  movs r1, r3
    count_clipped r2
    b 2f
  .if \dark
9:  movs r1, #128
    strb r1, [r5]
    add r7, r12
    b 8f
  .endif

1:  ldm r4!, {r1}
  .if \dark
    cmp r1, #0
    beq 9b
  .endif
  .if \float
    lsls r2, r1, #1
    lsrs r2, #24
    ldr r3, [r7, #12]
    subs r3, r2
    bmi 4b
    lsls r2, r1, #9
    lsrs r2, #9
    add r2, lr                      @ the mantissa, with its leading one
    lsrs r2, r3
3:  asrs r1, #31
    eors r2, r1
    subs r1, r2, r1
  .endif
    ldr r2, [r7]
    ldr r3, [r7, #4]
    subs r1, r2
    cmp r1, r3
    bhi 6b
2:  ldr r2, [r7, #8]
    add r7, r12
    muls r1, r2
    mov r2, r8
    lsrs r1, r2
    adds r1, #:lower0_7:lowest_level
    strb r1, [r5]
    list_level
    str r4, [sp, #READING]
    str r7, [sp, #SCALE]
    end_list
.endm

    stage integers, float=0, dark=0
    stage floats, float=1, dark=0
    stage dark_integers, float=0, dark=1
    stage dark_floats, float=1, dark=1

@ A dark stage of integers with one scale, which passes over zeros four at a time.
@ It needs 16 readings or more, in whole fours.

.macro pixel value, at
    cmp \value, #0
    beq .Ldone\at
    cmp \value, r11
    bhi .Lclip\at
.Lscale\at:
    muls \value, r7
    lsrs \value, #24
    stm r6!, {r0, \value}
    adds \value, #128
    strb \value, [r5, #\at]
.Ldone\at:
.endm

.macro clip_pixel value, at
.Lclip\at:
    push {r0}
    count_clipped r0, pushed=4
    pop {r0}
    cmp \value, #0
    blt .Ldone\at
    mov \value, r11
    b .Lscale\at
.endm

piece from_image
    ldr r0, [sp, #LEVEL]            @ every level starts at zero
    ldr r5, [sp, #END]
    subs r5, #16
    movs r1, #128
    lsls r2, r1, #8
    orrs r1, r2
    lsls r2, r1, #16
    orrs r1, r2
    movs r2, r1
    movs r3, r1
    movs r4, r1
1:  stm r0!, {r1-r4}
    cmp r0, r5
    blo 1b
    stm r5!, {r1-r4}

    @ A four's first level is at r12 + (r4 >> 2) once r4 is past it, and its row at r8 + r10 * level.
    resume_here
    muls r1, r5
    subs r1, r0, r1
    mov r8, r1
    ldr r4, [sp, #READING]
    lsrs r1, r4, #2
    subs r1, r5, r1
    subs r1, #4
    mov r12, r1
    ldr r1, [sp, #END]
    subs r1, r5
    lsls r1, #2
    adds r1, r4
    mov r9, r1
    add r1, sp, #8 * (PAIRS - 4)
    mov lr, r1
    ldr r2, [sp, #SCALE]
    ldr r1, [r2, #4]
    mov r11, r1
    ldr r7, [r2, #8]
    load8 r1, shift_to_top          @ so that the level is the product's top byte
    lsls r7, r1
    b 2f

    clip_pixel r1, 0
    clip_pixel r2, 1
    clip_pixel r3, 2
    clip_pixel r1, 3

1:  lsrs r5, r4, #2
    add r5, r12
    mov r0, r10
    muls r0, r5
    add r0, r8
    pixel r1, 0
    add r0, r10
    pixel r2, 1
    add r0, r10
    pixel r3, 2
    add r0, r10
    subs r4, #4
    ldm r4!, {r1}
    pixel r1, 3
    cmp r6, lr
    bhi 4f
    cmp r4, r9
    beq 4f
2:  ldm r4!, {r1, r2, r3, r5}
    orrs r5, r1
    orrs r5, r2
    orrs r5, r3
    bne 1b
    cmp r4, r9
    bne 2b

4:  str r4, [sp, #READING]
    lsrs r5, r4, #2
    add r5, r12
    adds r5, #4
    mov r0, r10
    muls r0, r5
    add r0, r8
    str r0, [sp, #ROW]
    end_list

@ Extends the layer's inputs by those that `from_image` could not take, for another source.
piece leftovers
    ldr r0, [sp, #END]
    adds r0, #:lower0_7:leftovers
    str r0, [sp, #END]

@ Sums. r0 and r1 are a pair from the list at r3.

.macro each_sum action, width, size
    .set output, 0
  .irp sum, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr
    .if output < \width
    \action \sum, \size
    .endif
    .set output, output + 1
  .endr
.endm

.macro fetch sum, size
  .if output < 4
    ldr \sum, [r0, #4 * output]
  .else
    ldr r1, [r0, #4 * output]
    mov \sum, r1
  .endif
.endm

.macro accumulate sum, size
  .if \size == 1
    ldrb r2, [r0, #output]
  .else
    ldrh r2, [r0, #2 * output]
  .endif
    muls r2, r1
    add \sum, r2
.endm

.macro store sum, size
  .if output < 4
    str \sum, [r0, #4 * output]
  .else
    mov r1, \sum
    str r1, [r0, #4 * output]
  .endif
.endm

.macro sums name, size
  .irp width, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
piece sums_\name\()_\width          @ a layer's first outputs
    ldr r0, [sp, #WORK]
    each_sum fetch, \width, \size
    mov r3, sp
    b 2f
1:  each_sum accumulate, \width, \size
2:  ldm r3!, {r0, r1}
    adds r2, r0, #1
    bne 1b
    ldr r0, [sp, #WORK]
    each_sum store, \width, \size
  .endr

piece more_sums_\name               @ the others, ten at a time
    load8 r1, first_outputs
    lsls r1, #2
    ldr r0, [sp, #WORK]
    adds r0, r1
3:  str r0, [sp, #OUTPUT]
    lsrs r1, #3 - \size
    str r1, [sp, #COLUMN]
    each_sum fetch, 10, \size
    mov r3, sp
    b 2f
1:  each_sum accumulate, 10, \size
2:  ldm r3!, {r0, r1}
    ldr r2, [sp, #COLUMN]
    adds r0, r2
    bcc 1b                          @ only the row of -1 carries
    ldr r0, [sp, #OUTPUT]
    each_sum store, 10, \size
    adds r0, #40
    ldr r1, [sp, #WORK]
    subs r1, r0, r1
    load16 r2, sum_bytes
    cmp r1, r2
    bne 3b
.endm

    sums head, 2
    sums hidden, 1

@ Hidden layers. Their weights are stored plus 128, which adds 128 times the total to each sum.

piece tally
    ldr r2, [sp, #TOTAL]
    mov r3, sp
    b 2f
1:  adds r2, r1
2:  ldm r3!, {r0, r1}
    adds r0, #1
    bne 1b
    str r2, [sp, #TOTAL]

.macro activation name
piece \name
    ldr r2, [sp, #TOTAL]
    lsls r2, #7
    ldr r3, [sp, #WORK]
    load16 r4, sum_bytes
    adds r4, r3
    ldr r5, [sp, #END]
    load8 r6, layer_shift
1:  ldm r3!, {r1}
    subs r1, r2
  .ifc \name, relu
    asrs r1, r6
    cmp r1, #127
    bls 2f
    mvns r1, r1                     @ 0 if it was negative, else 127
    asrs r1, #31
    lsrs r1, #25
2:  adds r1, #128
  .else
    asrs r1, #31
    lsls r1, #1
    adds r1, #129
  .endif
    strb r1, [r5]
    adds r5, #1
    cmp r3, r4
    bne 1b
.endm

    activation relu
    activation sign

@ update(weights, levels, k << 16 | rival, rate), since `asm_thumb` takes four arguments at most.

.macro move_weight operation, column
    ldrh r6, [r0, \column]
    \operation r6, r5
    cmp r6, r7
    bls 3f
    asrs r6, #31                    @ 0 if it was negative, else the top
    mvns r6, r6
    ands r6, r7
3:  strh r6, [r0, \column]
.endm

@ Copies the levels at `source` to `levels`, less most of what they have along a direction.
piece damp
    push {r0-r3}
    load24 r0, source
    adds r0, r1
    load24 r2, direction
    adds r2, r1
    load24 r3, levels
    adds r1, r3
    load16 r7, inputs
    movs r3, #32
    subs r4, r7, #1
1:  ldrb r5, [r0, r4]
    ldrb r6, [r2, r4]
    subs r5, #128
    subs r6, #128
    muls r5, r6
    adds r3, r5
    subs r4, #1
    bpl 1b
    asrs r3, #6
    subs r7, #1
2:  ldrb r6, [r2, r7]
    subs r6, #128
    muls r6, r3
    adds r6, #128
    asrs r6, #8
    ldrb r5, [r0, r7]
    subs r5, r6
    bgt 3f
    movs r5, #1
3:  cmp r5, #255
    ble 4f
    movs r5, #255
4:  strb r5, [r1, r7]
    subs r7, #1
    bpl 2b
    pop {r0-r3}

piece update
    lsrs r4, r2, #16
    lsls r4, #1
    uxth r2, r2
    lsls r2, #1
    load16 r5, levels
    adds r1, r5
    load16 r5, inputs
    adds r5, r1
    mov r12, r5
    load16 r5, row_bytes
    mov lr, r5
    load16 r7, top_weight
1:  ldrb r5, [r1]
    subs r5, #128
    beq 2f
    muls r5, r3
    adds r5, #128
    asrs r5, #8
    move_weight adds, r4
    move_weight subs, r2
2:  add r0, lr
    adds r1, #1
    cmp r1, r12
    bne 1b
    movs r0, #0                     @ a large result would become an integer on the heap
