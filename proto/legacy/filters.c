/* The drop_frames and keep_frames that pprof gives each kind of legacy profile. */
#include "proto/legacy/parser.h"

#define ALLOCATORS                                                                                \
    "calloc|cfree|malloc|free|memalign|do_memalign|(__)?posix_memalign|pvalloc|valloc|realloc|"   \
    "tcmalloc::.*|tc_calloc|tc_cfree|tc_malloc|tc_free|tc_memalign|tc_posix_memalign|tc_pvalloc|" \
    "tc_valloc|tc_realloc|tc_new|tc_delete|tc_newarray|tc_deletearray|tc_new_nothrow|"            \
    "tc_newarray_nothrow|malloc_zone_malloc|malloc_zone_calloc|malloc_zone_valloc|"               \
    "malloc_zone_realloc|malloc_zone_memalign|malloc_zone_free|runtime\\..*|BaseArena::.*|"       \
    "(::)?do_malloc_no_errno|(::)?do_malloc_pages|(::)?do_malloc|DoSampledAllocation|"            \
    "MallocedMemBlock::MallocedMemBlock|_M_allocate|__builtin_(vec_)?delete|"                     \
    "__builtin_(vec_)?new|__gnu_cxx::new_allocator::allocate|__libc_malloc|"                      \
    "__malloc_alloc_template::allocate|allocate|cpp_alloc|operator new(\\[\\])?|"                 \
    "simple_alloc::allocate"

/* The further entry points that jeprof hides. */
#define JEMALLOC "|(void\\* )?newImpl|aligned_alloc|[mrxd]allocx|sdallocx(_noflags)?"

static const char go_callers[] = "runtime\\.panic|runtime\\.reflectcall|runtime\\.call[0-9]*";

static const char unlockers[] =
    "RecordLockProfileData|(base::)?RecordLockProfileData.*|(base::)?SubmitMutexProfileData.*|"
    "(base::)?SubmitSpinLockProfileData.*|(base::Mutex::)?AwaitCommon.*|(base::Mutex::)?Unlock.*|"
    "(base::Mutex::)?UnlockSlow.*|(base::Mutex::)?ReaderUnlock.*|(base::MutexLock::)?~MutexLock.*|"
    "(Mutex::)?AwaitCommon.*|(Mutex::)?Unlock.*|(Mutex::)?UnlockSlow.*|(Mutex::)?ReaderUnlock.*|"
    "(MutexLock::)?~MutexLock.*|(SpinLock::)?Unlock.*|(SpinLock::)?SlowUnlock.*|"
    "(SpinLockHolder::)?~SpinLockHolder.*";

static const char signal_handlers[] = "ProfileData::Add|ProfileData::prof_handler|"
                                      "CpuProfiler::prof_handler|__pthread_sighandler|__restore";

void pl_set_frame_filters(pl_legacy_parser *p)
{
    const char *drop = signal_handlers;
    const char *keep = "";
    switch (p->legacy->kind) {
    case PL_LEGACY_HEAP:
    case PL_LEGACY_JAVA_HEAP:
    case PL_LEGACY_JEMALLOC:
        drop = p->legacy->kind == PL_LEGACY_JEMALLOC ? ALLOCATORS JEMALLOC : ALLOCATORS;
        keep = go_callers;
        break;
    case PL_LEGACY_CONTENTION:
    case PL_LEGACY_JAVA_CONTENTION:
        drop = unlockers;
        break;
    default:
        break;
    }
    p->data->profiles.drop_frames[0] = pl_legacy_string(p, pl_str_of(drop));
    p->data->profiles.keep_frames[0] = pl_legacy_string(p, pl_str_of(keep));
}
