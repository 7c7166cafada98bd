// Packs a strided device array. It is PTX, which the driver compiles, so that building needs no CUDA Toolkit.
// A thread moves one word at a time, and neighbouring threads write neighbouring words. A division for each axis of
// each word bounds it.
#pragma once

#include <cstddef>

#include "show/copy_plan.hpp"

namespace warpglass::client {

struct GatherArguments {
    static constexpr int max_axes = protocol::max_rank + 1;

    GatherArguments(const CopyPlan& plan, std::uint64_t slot)
        : to(slot), from(reinterpret_cast<std::uintptr_t>(plan.source)), axes(plan.axes + 1) {
        // The word is the largest that every address is aligned to.
        std::uint64_t offsets = to | from | plan.run_bytes | 16;
        for (int axis = 0; axis < plan.axes; ++axis) {
            lengths[axis + 1] = plan.lengths[axis];
            strides[axis + 1] = plan.strides[axis];
            offsets |= plan.strides[axis];
        }
        word_bytes = static_cast<std::uint32_t>(offsets & -offsets);
        words = plan.bytes / word_bytes;
        lengths[0] = plan.run_bytes / word_bytes;
        strides[0] = word_bytes;
    }

    std::uint64_t to, from;
    std::uint64_t words;
    std::uint32_t word_bytes;  // 1, 2, 4, 8 or 16
    std::uint32_t axes;        // the fastest first
    std::uint64_t lengths[max_axes]{};
    std::int64_t strides[max_axes]{};
};

static_assert(offsetof(GatherArguments, words) == 16 && offsetof(GatherArguments, word_bytes) == 24 &&
              offsetof(GatherArguments, axes) == 28 && offsetof(GatherArguments, lengths) == 32 &&
              offsetof(GatherArguments, strides) == 104 && sizeof(GatherArguments) == 176);

inline constexpr const char* gather_name = "warpglass_gather";
inline constexpr const char* gather_ptx = R"ptx(
.version 7.0
.target sm_52
.address_size 64

.visible .entry warpglass_gather(.param .align 8 .b8 arguments[176])
{
    .reg .pred %p;
    .reg .b16 %small;
    .reg .b32 %word, %axes, %axis, %block, %blocks, %thread, %threads, %medium;
    .reg .b64 %to, %from, %words, %index, %step, %first, %entry, %rest, %quotient, %length, %stride;
    .reg .b64 %source, %target, %wide, %low, %high;

    ld.param.u64 %to, [arguments];
    ld.param.u64 %from, [arguments+8];
    ld.param.u64 %words, [arguments+16];
    ld.param.u32 %word, [arguments+24];
    ld.param.u32 %axes, [arguments+28];
    mov.b64 %first, arguments;
    mov.u32 %block, %ctaid.x;
    mov.u32 %blocks, %nctaid.x;
    mov.u32 %thread, %tid.x;
    mov.u32 %threads, %ntid.x;
    cvt.u64.u32 %index, %thread;
    mad.wide.u32 %index, %block, %threads, %index;
    mul.wide.u32 %step, %blocks, %threads;
    cvt.u64.u32 %wide, %word;

next_word:
    setp.ge.u64 %p, %index, %words;
    @%p bra done;
    mov.b64 %rest, %index;
    mov.b64 %source, %from;
    mov.b64 %entry, %first;
    mov.u32 %axis, 0;

next_axis:
    setp.ge.u32 %p, %axis, %axes;
    @%p bra move_word;
    ld.param.u64 %length, [%entry+32];
    ld.param.u64 %stride, [%entry+104];
    div.u64 %quotient, %rest, %length;
    mul.lo.u64 %low, %quotient, %length;
    sub.u64 %low, %rest, %low;
    mad.lo.u64 %source, %low, %stride, %source;
    mov.b64 %rest, %quotient;
    add.u64 %entry, %entry, 8;
    add.u32 %axis, %axis, 1;
    bra next_axis;

move_word:
    mad.lo.u64 %target, %index, %wide, %to;
    setp.eq.u32 %p, %word, 1;
    @%p ld.u8 %small, [%source];
    @%p st.u8 [%target], %small;
    setp.eq.u32 %p, %word, 2;
    @%p ld.u16 %small, [%source];
    @%p st.u16 [%target], %small;
    setp.eq.u32 %p, %word, 4;
    @%p ld.u32 %medium, [%source];
    @%p st.u32 [%target], %medium;
    setp.eq.u32 %p, %word, 8;
    @%p ld.u64 %low, [%source];
    @%p st.u64 [%target], %low;
    setp.eq.u32 %p, %word, 16;
    @%p ld.v2.u64 {%low, %high}, [%source];
    @%p st.v2.u64 [%target], {%low, %high};
    add.u64 %index, %index, %step;
    bra next_word;

done:
    ret;
}
)ptx";

}  // namespace warpglass::client
