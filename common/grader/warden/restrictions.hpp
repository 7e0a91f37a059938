// What a process gives up before it runs a student's code. None of it can be taken back, and its
// children inherit all of it. Each function throws std::system_error if the kernel refuses.
#pragma once

#include <sys/types.h>

#include <span>

namespace clinic::warden {

// Throws, with errno, unless the call named `what` succeeded.
void require(bool succeeded, const char* what);

// Becomes this user, in the group of the same number and no other.
void become(uid_t user);

// With Landlock. Does nothing on a kernel that lacks it.
void restrict_files(const char* writable, std::span<char* const> readable);

// Shared pages can be held without counting as any process's. So each shared mapping stops for the
// tracer, with its size, shifted down by this, as the event's message.
inline constexpr unsigned kSharedUnitBits = 16;

// With seccomp: leaves what compilers and ordinary programs need. That is no sockets, links, pipes
// with names, folders or changes of mode, and no way to leave the warden's sight.
void restrict_system_calls();

}  // namespace clinic::warden
